import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  mutating,
  podRule,
  rule,
  validating,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import type { RuleManifest } from '@/lib/model/snapshot/objects';
import { subresourceBypass } from './subresource-bypass';

const forDeployments = (
  resources: string[],
  operations: RuleManifest['operations'] = ['UPDATE'],
) => [rule({ apiGroups: ['apps'], resources, operations })];

describeCheck(subresourceBypass, {
  'pods alone': {
    given: [validator({ rules: [podRule()] })],
    finds: [
      {
        severity: 'info',
        message: 'pods/ephemeralcontainers and pods/resize',
        withheld: 'may refuse',
      },
    ],
  },
  'pods with every subresource': {
    given: [validator({ rules: [podRule({ resources: ['pods/*'], operations: ['*'] })] })],
    finds: [],
  },
  'only the deletion of pods': {
    given: [validator({ rules: [podRule({ operations: ['DELETE'] })] })],
    finds: [],
  },
  'a mutator': { given: [mutating([webhook({ rules: [podRule()] })])], finds: [] },
  'updates without scale': {
    given: [validator({ rules: forDeployments(['deployments']) })],
    finds: [{ message: 'deployments.apps/scale' }],
  },
  'creation without scale': {
    given: [validator({ rules: forDeployments(['deployments'], ['CREATE']) })],
    finds: [],
  },
  'a sibling sees scale': {
    given: [
      validating([
        webhook({ rules: forDeployments(['deployments']) }),
        webhook({ name: 'scale.shop.acme.dev', rules: forDeployments(['deployments/scale']) }),
      ]),
    ],
    finds: [],
  },
});
