import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, namespace, validator } from '@/lib/model/examples/builders';
import { namespaceSelectorMatchesNothing } from './namespace-selector-matches-nothing';

const optIn = validator({ namespaceSelector: { matchLabels: { check: 'on' } } });

describeCheck(namespaceSelectorMatchesNothing, {
  'no namespace has the label': {
    given: [optIn],
    finds: [{ severity: 'info', message: 'check=on' }],
  },
  'one has another value': {
    given: [optIn, namespace('checkout', { labels: { check: 'off' } })],
    finds: [{ severity: 'info' }],
  },
  'one has it': { given: [optIn, namespace('checkout', { labels: { check: 'on' } })], finds: [] },
  'the resource is cluster-scoped': { given: [optIn, crd({ scope: 'Cluster' })], finds: [] },
});
