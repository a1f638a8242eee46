import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, namespace, namespaceOwner, validator } from '@/lib/model/examples/builders';
import type { OwnerReference } from '@/lib/model/snapshot/objects';
import { ownerInvalid } from './owner-invalid';

const ownedBy = (...ownerReferences: OwnerReference[]) => validator({}, { ownerReferences });
const DEPLOYMENT = namespaceOwner('shop-webhook', { apiVersion: 'apps/v1', kind: 'Deployment' });
const UNKNOWN = namespaceOwner('main', { apiVersion: 'gone.acme.dev/v1', kind: 'Store' });

describeCheck(ownerInvalid, {
  'a live Namespace': { given: [ownedBy(namespaceOwner())], finds: [] },
  'a namespaced kind, even in manifests': {
    given: [ownedBy(DEPLOYMENT)],
    complete: false,
    finds: [{ severity: 'warning', message: 'will never delete', run: 'uid-of-shop-webhook' }],
  },
  'an unknown kind': {
    given: [ownedBy(UNKNOWN)],
    finds: [{ message: 'keeps this configuration for now' }],
  },
  'an unknown kind in manifests': {
    given: [ownedBy(UNKNOWN)],
    complete: false,
    finds: [],
    notEvaluated: 'Partial manifests',
  },
  'a missing owner': {
    given: [ownedBy(namespaceOwner('gone'))],
    finds: [{ message: 'does not exist. The garbage collector will delete' }],
  },
  'a missing owner beside a live one': {
    given: [ownedBy(namespaceOwner('gone'), namespaceOwner())],
    finds: [{ message: 'drops this reference' }],
  },
  'a missing owner beside an unknown kind': {
    given: [ownedBy(namespaceOwner('gone'), UNKNOWN)],
    finds: [{ message: 'cannot resolve another' }],
  },
  'another uid': {
    given: [ownedBy(namespaceOwner('shop-system', { uid: 'old' }))],
    finds: [{ message: 'a different uid' }],
  },
  'a terminating owner': {
    given: [
      ownedBy(namespaceOwner()),
      namespace('shop-system', { deletionTimestamp: '2025-12-31T00:00:00Z' }),
    ],
    finds: [{ message: 'once the owner is gone', withheld: 'orphaned webhook' }],
  },
  'a kind that is not read': {
    given: [
      ownedBy(namespaceOwner('main', { apiVersion: 'shop.acme.dev/v1', kind: 'Widget' })),
      crd({ scope: 'Cluster' }),
    ],
    finds: [],
    notEvaluated: 'does not read that kind',
  },
  'a kind that is forbidden': {
    given: [ownedBy(namespaceOwner())],
    forbidden: ['namespaces'],
    finds: [],
    notEvaluated: 'resources: [namespaces]',
  },
});
