import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { REQUIREMENT_DEFAULTS } from '@/lib/model/config/config';
import { namespace, outside, validator } from '@/lib/model/examples/builders';
import { requirementUnmet } from './requirement-unmet';

const requiring = (resource) => ({
  requirements: [{ ...REQUIREMENT_DEFAULTS, name: 'shop', resources: [resource] }],
});

describeCheck(requirementUnmet, {
  'a namespace that the guard leaves out': {
    given: [namespace('sandbox'), validator({ namespaceSelector: outside('sandbox') })],
    config: requiring('widgets'),
    finds: [{ severity: 'warning', message: 'in sandbox can pass unchecked', withheld: 'refuse' }],
  },
  'a misspelt resource': {
    given: [validator()],
    config: requiring('widgts'),
    finds: [],
    notEvaluated:
      'Requirement shop: The cluster has no resource "widgts". Did you mean "widgets.shop.acme.dev"?',
  },
  'partial manifests, with no requirement': { given: [validator()], complete: false, finds: [] },
});
