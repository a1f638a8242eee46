import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exampleSnapshot } from '@/lib/model/examples/cluster';
import { endpointsOf } from './endpoints';
import { matchRules } from './rules';

const snapshot = exampleSnapshot([]);
const endpoints = snapshot.resources
  .filter(({ name }) => ['pods', 'services', 'secrets'].includes(name))
  .flatMap((api) => endpointsOf(snapshot, api));

const anyRule = fc.record({
  apiGroups: fc.constantFrom([''], ['apps']),
  apiVersions: fc.constant(['*']),
  operations: fc.constantFrom(['CREATE'], ['UPDATE']),
  resources: fc.subarray(['*', '*/status', 'pods', 'pods/*', 'services'], { minLength: 1 }),
  scope: fc.constant('*'),
});

test('among many rules, the match is the first rule that matches alone', () => {
  const manyRules = fc.array(anyRule, { minLength: 8, maxLength: 20 });
  fc.assert(
    fc.property(manyRules, fc.constantFrom(...endpoints), (rules, endpoint) => {
      const first = rules.findIndex((rule) => matchRules([rule], endpoint, 'CREATE'));
      expect(matchRules(rules, endpoint, 'CREATE')?.ruleIndex ?? -1).toBe(first);
    }),
    { numRuns: 1000 },
  );
});
