import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { namespaceOwner, validator } from '@/lib/model/examples/builders';
import type { ObjectMeta } from '@/lib/model/snapshot/objects';
import { unmanagedConfiguration } from './unmanaged-configuration';

const bare = (metadata: Partial<ObjectMeta>) => validator({}, { labels: {}, ...metadata });

describeCheck(unmanagedConfiguration, {
  'only kubectl': {
    given: [
      bare({ managedFields: [{ manager: 'kubectl-create' }, { manager: 'before-first-apply' }] }),
    ],
    finds: [{ severity: 'info' }],
  },
  'a controller': { given: [bare({ managedFields: [{ manager: 'shop-operator' }] })], finds: [] },
  'an owner': { given: [bare({ ownerReferences: [namespaceOwner()] })], finds: [] },
  'an installer': { given: [bare({ labels: { 'olm.owner': 'shop.v1' } })], finds: [] },
  "a project's own managed-by label": {
    given: [bare({ labels: { 'webhook.kyverno.io/managed-by': 'kyverno' } })],
    finds: [],
  },
});
