import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { namespaceOwner, validator } from '@/lib/model/examples/builders';
import { ownerNamespace } from './owner-namespace';

const ownerReferences = [namespaceOwner()];

describeCheck(ownerNamespace, {
  'a controlling Namespace': {
    given: [
      validator({}, { ownerReferences: [namespaceOwner('shop-system', { controller: true })] }),
    ],
    finds: [{ severity: 'warning', run: '"$patch":"delete"', risk: 'orphaned Fail webhook' }],
  },
  'a plain reference, failing open': {
    given: [validator({ failurePolicy: 'Ignore' }, { ownerReferences })],
    finds: [{ severity: 'info', risk: 'the configuration behind' }],
  },
  Knative: {
    given: [validator({}, { name: 'webhook.serving.knative.dev', ownerReferences })],
    finds: [{ summary: 'WEBHOOK_DISABLE_NAMESPACE_OWNERSHIP' }],
  },
  'a custom kind called Namespace': {
    given: [
      validator({}, { ownerReferences: [namespaceOwner('a', { apiVersion: 'shop.acme.dev/v1' })] }),
    ],
    finds: [],
  },
  'it gives way to owner-blocks-pruning': {
    given: [validator({}, { ownerReferences, labels: { 'argocd.argoproj.io/instance': 'shop' } })],
    finds: [],
  },
  'Knative before it had the setting': {
    given: [
      validator(
        {},
        {
          name: 'webhook.serving.knative.dev',
          labels: { 'app.kubernetes.io/version': '1.15.2' },
          ownerReferences: [namespaceOwner()],
        },
      ),
    ],
    finds: [{ summary: 'Upgrade to Knative 1.16', withheld: 'has no such setting' }],
  },
  Tekton: {
    given: [
      validator(
        {},
        {
          name: 'webhook.pipeline.tekton.dev',
          labels: { 'pipeline.tekton.dev/release': 'v1.3.0' },
          ownerReferences: [namespaceOwner()],
        },
      ),
    ],
    finds: [{ summary: 'tekton-pipelines-webhook', run: 'patch' }],
  },
});
