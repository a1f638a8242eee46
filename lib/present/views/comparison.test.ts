import { expect, it } from 'vitest';
import { validator } from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { analysisOf, describeView, EXACT, EXACT_ID, WEBHOOK, WIDGETS } from './fixtures/cases';
import { comparisonView, previewView } from './comparison';

const compare = (before, after) =>
  comparisonView(
    { before: analysisOf(exampleCapture(before)), after: analysisOf(exampleCapture(after)) },
    'An upgrade',
  );

it.each(
  Object.entries({
    'no change': {
      after: [validator()],
      shows: { effects: [], blocks: [], findings: { new: [], resolved: [] } },
    },
    'a version that is no longer covered': {
      after: [EXACT],
      shows: {
        effects: [{ kind: 'lost' }],
        findings: { new: [{ id: EXACT_ID }] },
        blocks: [{ rows: [{ name: WIDGETS }] }],
      },
    },
    'a setting that moves no cell': {
      after: [validator({ failurePolicy: 'Ignore' })],
      shows: { effects: [{ text: `Requests now pass when ${WEBHOOK} fails.` }], blocks: [] },
    },
  }),
)('a comparison shows %s', (_, { after, shows }) => {
  expect(compare([validator()], after)).toMatchObject(shows);
});

describeView('the preview of a fix', previewView, {
  'shows what it gains and resolves': {
    given: [EXACT],
    query: { finding: EXACT_ID },
    shows: { effects: [{ kind: 'gained' }], findings: { new: [], resolved: [{ id: EXACT_ID }] } },
  },
  'says that policies were not compared': {
    given: [EXACT],
    forbidden: ['validatingadmissionpolicies'],
    query: { finding: EXACT_ID },
    shows: { policiesCompared: false },
  },
  'needs a finding that is firing': { query: { finding: EXACT_ID }, refuses: 'is not firing now' },
});
