import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { namespaceOwner, validator } from '@/lib/model/examples/builders';
import type { ObjectMeta } from '@/lib/model/snapshot/objects';
import { ownerBlocksPruning } from './owner-blocks-pruning';

const owned = (metadata: Partial<ObjectMeta>) =>
  validator({}, { ownerReferences: [namespaceOwner()], ...metadata });
const trackedAs = (object: string) => ({
  annotations: { 'argocd.argoproj.io/tracking-id': `store:${object}` },
});
const OWN_ID = trackedAs(
  'admissionregistration.k8s.io/ValidatingWebhookConfiguration:shop-system/shop',
);
const CHART_LABEL = { labels: { 'app.kubernetes.io/instance': 'store' } };

describeCheck(ownerBlocksPruning, {
  'a tracking id': {
    given: [owned(OWN_ID)],
    finds: [
      {
        severity: 'warning',
        message: 'Argo CD application store',
        revertedBy: 'self-heal',
        risk: 'orphaned Fail webhook',
      },
    ],
  },
  'no owner': { given: [validator({}, OWN_ID)], finds: [] },
  'a tracking id copied from another object': {
    given: [owned(trackedAs('apps/Deployment:shop-system/shop'))],
    finds: [],
  },
  'the instance label alone, which charts set too': { given: [owned(CHART_LABEL)], finds: [] },
  'the instance label and the field manager': {
    given: [owned({ ...CHART_LABEL, managedFields: [{ manager: 'argocd-controller' }] })],
    finds: [{ message: 'Argo CD application store' }],
  },
});
