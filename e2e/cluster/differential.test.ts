// Random webhooks and requests on a real API server, set against the simulator and the matrix.
// For a longer run: SEED=7 REQUESTS=5000 npx vitest run e2e/cluster/differential.test.ts
import { expect, onTestFinished, test } from 'vitest';
import { coverageFaults, simulatorFaults } from '@/e2e/differential/compare';
import { generateRounds } from '@/e2e/differential/generate';
import { install, observe, readSnapshot } from '@/e2e/differential/observe';
import { createWorld } from '@/e2e/differential/world';
import { startBackend } from '@/e2e/support/backend';
import { startControlPlane } from '@/e2e/support/control-plane';
import { explain } from '@/lib/questions/simulator/explain';

const SEED = Number(process.env.SEED ?? 1);
const REQUESTS = Number(process.env.REQUESTS ?? 600);

test(
  `agrees with the API server on ${REQUESTS} requests from seed ${SEED}`,
  { timeout: 180_000 + REQUESTS * 200 },
  async () => {
    const plane = await startControlPlane({ audit: false });
    onTestFinished(() => plane.stop());
    const backend = await startBackend();
    onTestFinished(() => backend.stop());
    await createWorld(plane);

    const totals = { requests: 0, verdicts: 0, calls: 0, converted: 0, refusals: 0, undecided: 0 };
    const reached = new Set<string>();
    const disagreements = [];
    for (const { configurations, requests } of generateRounds(SEED, REQUESTS)) {
      await install(plane, backend, configurations);
      const snapshot = await readSnapshot(plane);
      for (const planned of requests) {
        backend.reviews.length = 0;
        const observed = await observe(plane, backend, planned);
        const explanation = explain(snapshot, observed.request);
        const faults = [
          ...simulatorFaults(snapshot, explanation, observed),
          ...coverageFaults(snapshot, observed),
        ];
        if (faults.length > 0) disagreements.push({ faults, ...explanation.request });

        totals.requests += 1;
        totals.verdicts += snapshot.webhooks.length;
        totals.calls += observed.calls.length;
        totals.converted += explanation.called.filter(
          ({ reason }) => reason === 'equivalent',
        ).length;
        totals.refusals += Number(observed.refusal !== undefined);
        totals.undecided += explanation.undecided.length;
        if (observed.calls.length > 0) reached.add(planned.subresource || planned.target.resource);
      }
    }
    console.info({ seed: SEED, ...totals, disagreements: disagreements.length });

    expect(disagreements.slice(0, 5)).toEqual([]);
    expect(totals.undecided / totals.calls).toBeLessThan(0.02);
    expect(totals.converted).toBeGreaterThan(0);
    expect(totals.refusals).toBeGreaterThan(0);
    expect([...reached]).toEqual(
      expect.arrayContaining(['exec', 'eviction', 'scale', 'status', 'namespaces', 'events']),
    );
  },
);
