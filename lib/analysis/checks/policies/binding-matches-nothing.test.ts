import { binding, crd, namespace, policy, rule } from '@/lib/model/examples/builders';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { bindingMatchesNothing } from './binding-matches-nothing';

const selecting = (...matchExpressions) => [
  namespace('web', { labels: { tier: 'front' } }),
  namespace('db', { labels: { backup: 'daily' } }),
  policy('limit', { matchConstraints: { resourceRules: [rule()] } }),
  binding('limit', { matchResources: { namespaceSelector: { matchExpressions } } }),
];
const tierIn = (...values) => ({ key: 'tier', operator: 'In', values });

describeCheck(bindingMatchesNothing, {
  'another value': {
    given: selecting(tierIn('back')),
    finds: [{ severity: 'info', message: 'tier=back' }],
  },
  'one of two values': { given: selecting(tierIn('back', 'front')), finds: [] },
  'labels of two different namespaces': {
    given: selecting(tierIn('front'), { key: 'backup', operator: 'Exists' }),
    finds: [{ severity: 'info' }],
  },
  'a label that is absent': {
    given: selecting({ key: 'tier', operator: 'DoesNotExist' }),
    finds: [],
  },
  'a key that every JavaScript object has': {
    given: selecting({ key: 'constructor', operator: 'Exists' }),
    finds: [{ severity: 'info' }],
  },
  'no selector': { given: selecting(), finds: [] },
  'only cluster-scoped objects': {
    given: [...selecting(tierIn('back')), crd({ scope: 'Cluster' })],
    finds: [],
  },
});
