import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, rule, validator } from '@/lib/model/examples/builders';
import type { WebhookManifest } from '@/lib/model/snapshot/objects';
import { matchConditionError } from './match-condition-error';

const onlyIf = (expression: string, overrides: Partial<WebhookManifest> = {}) =>
  validator({ matchConditions: [{ name: 'wanted', expression }], ...overrides });
const onDelete = { rules: [rule({ operations: ['DELETE'] })] };

describeCheck(matchConditionError, {
  'request.namespace of a cluster-scoped object': {
    given: [onlyIf("request.namespace != 'a'"), crd({ scope: 'Cluster' })],
    finds: [{ severity: 'warning', message: 'are refused', withheld: 'author knows' }],
  },
  'request.namespace of a namespaced object': {
    given: [onlyIf("request.namespace != 'a'")],
    finds: [],
  },
  'a guarded read': {
    given: [
      onlyIf("!has(request.namespace) || request.namespace != 'a'"),
      crd({ scope: 'Cluster' }),
    ],
    finds: [],
  },
  'object on DELETE, failing open': {
    given: [onlyIf("object.metadata.name != 'a'", { ...onDelete, failurePolicy: 'Ignore' })],
    finds: [{ severity: 'warning', message: 'skip it' }],
  },
  'oldObject on DELETE': { given: [onlyIf("oldObject.metadata.name != 'a'", onDelete)], finds: [] },
});
