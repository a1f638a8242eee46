// Random webhooks and requests on a real API server, set against the simulator and the matrix.
// For a longer run: SEED=7 REQUESTS=5000 npx vitest run e2e/cluster/differential.test.ts
import { expect, onTestFinished, test } from 'vitest';
import { coverageFaults, simulatorFaults } from '@/e2e/differential/compare';
import { generateRounds } from '@/e2e/differential/generate';
import {
  install,
  observe,
  readSnapshot,
  startBackends,
  webhookKeyAt,
} from '@/e2e/differential/observe';
import { createWorld } from '@/e2e/differential/world';
import { startControlPlane } from '@/e2e/support/control-plane';
import { unique } from '@/lib/base/collections';
import { crd, GROUP, rule } from '@/lib/model/examples/builders';
import { webhookKey } from '@/lib/model/snapshot/snapshot';
import { explain } from '@/lib/questions/simulator/explain';

const SEED = Number(process.env.SEED ?? 1);
const REQUESTS = Number(process.env.REQUESTS ?? 600);

test(
  `agrees with the API server on ${REQUESTS} requests from seed ${SEED}`,
  { timeout: 180_000 + REQUESTS * 200 },
  async () => {
    const plane = await startControlPlane({ audit: false });
    onTestFinished(() => plane.stop());
    const backends = await startBackends(plane);
    await createWorld(plane);

    const totals = { requests: 0, verdicts: 0, calls: 0, converted: 0, refusals: 0, undecided: 0 };
    const results = new Set<string>();
    const reached = new Set<string>();
    const disagreements = [];
    for (const { configurations, requests } of generateRounds(SEED, REQUESTS)) {
      await install(plane, backends, configurations);
      const snapshot = await readSnapshot(plane);
      for (const planned of requests) {
        backends.reviews.length = 0;
        const observed = await observe(plane, backends, planned);
        const explanation = explain(snapshot, observed.request);
        const faults = [
          ...simulatorFaults(snapshot, explanation, observed),
          ...coverageFaults(snapshot, observed),
        ];
        if (faults.length > 0) disagreements.push({ faults, ...explanation.request });

        results.add(explanation.outcome.result);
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
    expect([...results]).toEqual(expect.arrayContaining(['admitted', 'unchecked', 'refused']));
    expect([...reached]).toEqual(
      expect.arrayContaining(['exec', 'eviction', 'scale', 'status', 'namespaces', 'events']),
    );
  },
);

test('agrees with the API server while a conversion webhook is down', async () => {
  const plane = await startControlPlane({ audit: false });
  onTestFinished(() => plane.stop());
  const backends = await startBackends(plane);
  const collection = (version) => `/apis/${GROUP}/${version}/namespaces/default/widgets`;
  const widget = (version, name) => ({
    apiVersion: `${GROUP}/${version}`,
    kind: 'Widget',
    metadata: { name },
  });
  await plane.apply(crd({ conversion: backends.dead.clientConfig('/convert') }));
  await expect
    .poll(async () => (await plane.request('POST', collection('v1'), widget('v1', 'old'))).status)
    .toBe(201);

  const naming = (version, fields = {}) => ({
    rules: [rule({ apiVersions: [version], operations: ['*'] })],
    failurePolicy: 'Ignore',
    ...fields,
  });
  const never = { matchConditions: [{ name: 'never', expression: 'false' }] };
  const rounds = [
    { mutating: [naming('*')], validating: [naming('*')] },
    { mutating: [naming('*')], validating: [naming('*'), naming('v1')] },
    { mutating: [naming('*'), naming('v1beta1'), naming('*')], validating: [naming('*')] },
    { mutating: [naming('v1beta1', never)], validating: [naming('*')] },
  ];
  for (const round of rounds) {
    await install(
      plane,
      backends,
      Object.entries(round).map(([type, webhooks]) => ({ type, name: 'a', webhooks })),
    );
    const snapshot = await readSnapshot(plane);
    for (const version of ['v1', 'v1beta1']) {
      const sends = {
        CREATE: ['POST', `${collection(version)}?dryRun=All`, widget(version, 'new')],
        UPDATE: [
          'PATCH',
          `${collection(version)}/old?dryRun=All`,
          { spec: { size: 1 } },
          { 'content-type': 'application/merge-patch+json' },
        ],
        DELETE: ['DELETE', `${collection(version)}/old?dryRun=All`],
      };
      for (const [operation, send] of Object.entries(sends)) {
        backends.reviews.length = 0;
        const { status } = await plane.request(...send);
        const calls = backends.reviews
          .filter((review) => review.operation)
          .map(({ path }) => webhookKeyAt(path));
        const { outcome, called } = explain(snapshot, {
          group: GROUP,
          version,
          resource: 'widgets',
          operation,
          namespace: 'default',
        });

        expect
          .soft(
            { result: outcome.result, called: called.map(webhookKey).sort() },
            `${operation} ${version} in round ${rounds.indexOf(round)}`,
          )
          .toEqual({
            result: status < 300 ? 'admitted' : 'refused',
            called: unique(calls).sort(),
          });
      }
    }
  }
});
