import { expect, it } from 'vitest';
import { NO_CONFIG } from '@/lib/model/config/config';
import { clientConfig, endpointSlice, validator } from '@/lib/model/examples/builders';
import { EXPIRED_CA, VALID_CA } from '@/lib/model/examples/certificates';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { analyse } from '@/lib/analysis/report/analysis';
import type { Capture } from '@/lib/model/snapshot/capture';
import type { Input } from '@/lib/model/snapshot/inputs';
import { MAX_ENTRIES, record, type Timeline } from './timeline';

const START = '2026-01-01T00:00:00.000Z';

/** What is recorded as a cluster passes through these states, a second apart. */
function timelineOf(...captures: Capture[]) {
  const analyses = captures.map((capture) =>
    analyse(capture, { config: NO_CONFIG, target: { context: 'example' } }),
  );
  let timeline: Timeline = { since: START, entries: [], dropped: 0 };
  analyses.slice(1).forEach((after, index) => {
    const now = new Date(Date.parse(START) + index * 1000);
    timeline = record(timeline, { before: analyses[index], after }, now);
  });
  return timeline;
}

function withPolicy(matchPolicy: 'Exact' | 'Equivalent', manager = 'kubectl') {
  const fieldsV1 = {
    'f:webhooks': { 'k:{"name":"widget.shop.acme.dev"}': { 'f:matchPolicy': {} } },
  };
  return exampleCapture([validator({ matchPolicy }, { managedFields: [{ manager, fieldsV1 }] })]);
}

function withInputs(capture: Capture, state: Partial<Input>) {
  return { ...capture, inputs: capture.inputs.map((input) => ({ ...input, ...state })) };
}

it('says who changed what, and what that did to coverage and findings', () => {
  expect(timelineOf(withPolicy('Equivalent'), withPolicy('Exact', 'helm')).entries).toMatchObject([
    {
      objects: [{ manager: 'helm', fields: [{ field: 'matchPolicy', to: 'Exact' }] }],
      news: [
        { kind: 'lost', text: expect.stringMatching(/^v1beta1 widgets.* no longer validated/) },
      ],
      newFindings: [{ id: 'match-policy-exact:validating:shop:widget.shop.acme.dev' }],
    },
  ]);
});

it('records a backend that loses its endpoints', () => {
  const down = exampleCapture([validator(), endpointSlice({ ready: 0 })]);
  expect(timelineOf(exampleCapture([validator()]), down).entries).toMatchObject([
    { objects: [{ kind: 'Service', fields: [{ from: '2', to: '0' }] }] },
  ]);
});

it('shows a caBundle as a fingerprint', () => {
  const [before, after] = [VALID_CA, EXPIRED_CA].map((caBundle) =>
    exampleCapture([validator({ clientConfig: clientConfig({ caBundle }) })]),
  );
  const fingerprint = expect.stringMatching(/^sha256:\w{12}$/);
  expect(timelineOf(before, after).entries).toMatchObject([
    { objects: [{ fields: [{ from: fingerprint, to: fingerprint }] }] },
  ]);
});

it('takes neither the first load nor an unchanged state for a change', () => {
  const loading = withInputs({ ...exampleCapture([]), objects: [] }, { state: 'loading' });
  expect(timelineOf(loading, withPolicy('Exact'), withPolicy('Exact')).entries).toEqual([]);
});

it('keeps a change and its undo apart, and folds a fight', () => {
  const round = [withPolicy('Equivalent', 'argocd'), withPolicy('Exact', 'operator')];
  expect(timelineOf(...round, round[0]).entries).toHaveLength(2);
  expect(timelineOf(...Array(50).fill(round).flat()).entries).toMatchObject([
    { repeats: { count: 98, managers: ['argocd', 'operator'] } },
    { objects: [{ manager: 'operator' }] },
  ]);
});

it('marks a gap, and what changed during it', () => {
  const stale = withInputs(withPolicy('Equivalent'), { state: 'stale', staleSince: START });
  expect(timelineOf(withPolicy('Equivalent'), stale, withPolicy('Exact')).entries).toMatchObject([
    { kind: 'change', duringGap: true },
    { kind: 'gap', from: START, until: '2026-01-01T00:00:01.000Z' },
  ]);
});

it('drops the oldest entries, and counts them', () => {
  const renamed = Array.from({ length: MAX_ENTRIES + 6 }, (_, index) =>
    exampleCapture([validator({}, { name: `shop-${index}` })]),
  );
  const { entries, dropped } = timelineOf(...renamed);
  expect([entries.length, dropped]).toEqual([MAX_ENTRIES, 5]);
});
