import { expect } from 'vitest';
import { ACCEPTING_EXACT, describeView, EXACT, EXACT_ID } from './fixtures/cases';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { checksView, checkView } from './checks';

const id = 'match-policy-exact';

describeView(
  'a line in the list of checks',
  checksView,
  {
    'is quiet on a healthy cluster': { shows: { severities: [], evaluated: 'fully' } },
    'has a severity for each finding': { given: [EXACT], shows: { severities: { length: 1 } } },
    'counts an accepted finding apart': {
      given: [EXACT],
      config: ACCEPTING_EXACT,
      shows: { severities: [], accepted: ['warning'] },
    },
    'says that the check did not run': {
      forbidden: CONFIGURATION_INPUTS,
      shows: { evaluated: 'not' },
    },
  },
  (lines) => lines.find((line) => line.id === id),
);

describeView("a check's page", checkView, {
  'lists its findings and its example': {
    given: [EXACT],
    query: { id },
    shows: {
      findings: [{ id: EXACT_ID }],
      example: { faulty: expect.stringContaining('matchPolicy: Exact') },
    },
  },
  "leaves out other checks' findings": {
    given: [EXACT],
    query: { id: 'service-missing' },
    shows: { findings: [] },
  },
  "links to the team's runbook": {
    config: { runbooks: { webhooks: {}, checks: { [id]: 'https://wiki.example.com/exact' } } },
    query: { id },
    shows: { teamRunbook: 'https://wiki.example.com/exact' },
  },
  'opens when the cluster cannot be read': {
    forbidden: CONFIGURATION_INPUTS,
    query: { id },
    shows: { id, notEvaluated: [expect.stringContaining('webhookconfigurations')] },
  },
  'suggests an id for a mistyped one': {
    query: { id: 'match-policy-exakt' },
    shows: { missing: 'No such check', suggestions: [{ label: id }, { label: 'All checks' }] },
  },
});
