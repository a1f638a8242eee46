import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  binding,
  mutating,
  podRule,
  policy,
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

const appsRules = (...resources) => ({ resourceRules: [rule({ apiGroups: ['apps'], resources })] });
const bound = (name, matchConstraints, spec) => [
  policy(name, { matchConstraints }),
  binding(name, spec),
];

describeCheck(subresourceBypass, {
  'a policy on Deployments': {
    given: bound('cap', appsRules('deployments')),
    finds: [{ severity: 'info', message: 'Policy cap does not see deployments.apps/scale' }],
  },
  'one that takes scale too': {
    given: bound('cap', appsRules('deployments', 'deployments/scale')),
    finds: [],
  },
  'one that only warns': {
    given: bound('cap', appsRules('deployments'), { validationActions: ['Warn'] }),
    finds: [],
  },
  'a second policy for scale': {
    given: [
      ...bound('cap', appsRules('deployments')),
      ...bound('scaling', appsRules('deployments/scale')),
    ],
    finds: [],
  },
  'a second policy for scale that only audits': {
    given: [
      ...bound('cap', appsRules('deployments')),
      ...bound('scaling', appsRules('deployments/scale'), { validationActions: ['Audit'] }),
    ],
    finds: [{ message: 'Policy cap' }],
  },
  'a binding that leaves scale out': {
    given: bound('cap', appsRules('deployments', 'deployments/scale'), {
      matchResources: appsRules('deployments'),
    }),
    finds: [{ message: 'Binding cap does not see' }],
  },
});

const EVERYTHING = {
  resourceRules: [rule({ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'] })],
};
const TEMPLATE = {
  apiVersion: 'templates.gatekeeper.sh/v1',
  kind: 'ConstraintTemplate',
  name: 'a',
  uid: '1',
};

function generated(name) {
  const [object, itsBinding] = bound(name, EVERYTHING);
  return [{ ...object, metadata: { name, ownerReferences: [TEMPLATE] } }, itsBinding];
}

describeCheck(subresourceBypass, {
  "an engine's wildcard policies": {
    given: ['a', 'b', 'c', 'd'].flatMap(generated),
    finds: [
      {
        id: 'subresource-bypass:application:gatekeeper',
        message: 'Policy a, policy b and 2 more do not see',
      },
    ],
  },
  'the first of them, which has the same id': {
    given: generated('a'),
    finds: [{ id: 'subresource-bypass:application:gatekeeper', message: 'Policy a does not see' }],
  },
  'wildcard policies that nothing ties together': {
    given: [...bound('a', EVERYTHING), ...bound('b', EVERYTHING)],
    finds: [{ id: 'subresource-bypass:validating:a' }, { id: 'subresource-bypass:validating:b' }],
  },
});
