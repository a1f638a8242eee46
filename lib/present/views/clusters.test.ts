import { describe, expect, it } from 'vitest';
import { clientConfig, validator } from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { clustersDocument } from './clusters';
import { ACCEPTING_EXACT, analysisOf, EXACT } from './fixtures/cases';

describe("a cluster's status", () => {
  const capture = exampleCapture([EXACT]);
  const withInputs = (state) => ({
    ...capture,
    inputs: capture.inputs.map((input) => ({ ...input, ...state })),
  });
  const statusOf = (given, config?) => clustersDocument([analysisOf(given, config)]).clusters[0];

  it.each([
    ['synced', { state: 'synced' }, 1],
    ['stale', { state: 'error', staleSince: '2026-01-01T00:00:00Z' }, 1],
    ['loading', { state: 'loading' }, undefined],
    ['forbidden', { state: 'forbidden' }, undefined],
  ])('is %s, with counts only of what was read', (state, input, webhooks) => {
    const status = statusOf(withInputs(input));
    expect([status.state, status.webhooks]).toEqual([state, webhooks]);
  });

  it('counts apart an accepted finding that is critical', () => {
    const down = exampleCapture([validator({ clientConfig: clientConfig({ app: 'gone' }) })]);
    const config = {
      accepted: [{ finding: 'orphaned-configuration:validating:shop', reason: 'Unused.' }],
    };
    expect(statusOf(down)).toMatchObject({ findings: { critical: 1 }, acceptedCritical: 0 });
    expect(statusOf(down, config)).toMatchObject({
      findings: { critical: 0 },
      acceptedCritical: 1,
    });
    expect(statusOf(capture, ACCEPTING_EXACT).acceptedCritical).toBe(0);
  });

  it('counts only findings that are not accepted', () => {
    const total = ({ findings }) => findings.critical + findings.warning + findings.info;
    expect([statusOf(capture), statusOf(capture, ACCEPTING_EXACT)].map(total)).toEqual([1, 0]);
  });
});
