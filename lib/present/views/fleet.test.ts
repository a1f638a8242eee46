import { describe, expect, it } from 'vitest';
import { clientConfig, validating, validator } from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { ACCEPTING_EXACT, analysisOf, describeView, EXACT } from './fixtures/cases';
import { EXPIRED_CA } from '@/lib/model/examples/certificates';
import { clustersDocument, differencesView } from './fleet';

function cluster(id: string, objects, options?) {
  const capture = exampleCapture(objects, options);
  return analysisOf({ ...capture, cluster: { ...capture.cluster, id } });
}
const beside = (objects, options?) => ({
  fleet: [cluster('prod', [validator()]), cluster('test', objects, options)],
});
const differs = (field: string, prod: string, test: string) => ({
  field,
  values: [
    { value: prod, clusters: ['prod'] },
    { value: test, clusters: ['test'] },
  ],
});

describeView('differences between clusters', differencesView, {
  'are none among copies': { context: beside([validator()]), shows: [] },
  'name a field and its values': {
    context: beside([EXACT]),
    shows: [differs('matchPolicy', 'Equivalent', 'Exact')],
  },
  'include a field that one lacks': {
    context: beside([validator({ objectSelector: { matchLabels: { a: 'b' } } })]),
    shows: [differs('objectSelector', '(none)', 'a=b')],
  },
  'include a webhook that one lacks': {
    context: beside([validating([])]),
    shows: [differs('webhook', 'present', 'missing')],
  },
  'leave out a configuration that one lacks': { context: beside([]), shows: [] },
  'leave out CA bundles': {
    context: beside([validator({ clientConfig: clientConfig({ caBundle: EXPIRED_CA }) })]),
    shows: [],
  },
  'leave out a cluster that could not be read': {
    context: beside([EXACT], { forbidden: ['mutatingwebhookconfigurations'] }),
    shows: [],
  },
});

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
