import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { mutating, validating, webhook } from '@/lib/model/examples/builders';
import type { LabelRequirement } from '@/lib/model/snapshot/objects';
import { objectSelectorBypass } from './object-selector-bypass';

const selecting = (requirement: LabelRequirement) =>
  webhook({ objectSelector: { matchExpressions: [requirement] } });

describeCheck(objectSelectorBypass, {
  DoesNotExist: {
    given: [validating([selecting({ key: 'skip', operator: 'DoesNotExist' })])],
    finds: [{ severity: 'info', message: 'labelling it skip.', withheld: 'would be refused' }],
  },
  NotIn: {
    given: [validating([selecting({ key: 'skip', operator: 'NotIn', values: ['yes'] })])],
    finds: [{ message: 'skip=yes' }],
  },
  'an opt-in': {
    given: [validating([selecting({ key: 'check', operator: 'Exists' })])],
    finds: [],
  },
  'a mutator': {
    given: [mutating([selecting({ key: 'skip', operator: 'DoesNotExist' })])],
    finds: [],
  },
});
