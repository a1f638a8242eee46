import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { endpointSlice, namespace, podRule, rule, validator } from '@/lib/model/examples/builders';
import type { WebhookManifest } from '@/lib/model/snapshot/objects';
import { blocksSystemNamespace } from './blocks-system-namespace';

const onPods = (overrides: Partial<WebhookManifest> = {}) =>
  validator({ rules: [podRule()], ...overrides });

describeCheck(blocksSystemNamespace, {
  pods: { given: [onPods()], finds: [{ severity: 'warning', run: '"values":["kube-system"]' }] },
  'while it is down': {
    given: [onPods(), endpointSlice({ ready: 0 })],
    finds: [{ severity: 'critical' }],
  },
  'updates of a pod controller': {
    given: [
      onPods({
        rules: [rule({ apiGroups: ['apps'], resources: ['daemonsets'], operations: ['UPDATE'] })],
      }),
    ],
    finds: [{ message: 'daemonsets in kube-system' }],
  },
  deletions: { given: [onPods({ rules: [podRule({ operations: ['DELETE'] })] })], finds: [] },
  'failing open': { given: [onPods({ failurePolicy: 'Ignore' })], finds: [] },
  'pods must opt in': {
    given: [onPods({ objectSelector: { matchLabels: { inject: 'true' } } })],
    finds: [],
  },
  'the real namespace has the opt-out label': {
    given: [
      onPods({
        namespaceSelector: { matchExpressions: [{ key: 'skip', operator: 'DoesNotExist' }] },
      }),
      namespace('kube-system', { labels: { skip: 'yes' } }),
    ],
    finds: [],
  },
  'a condition excludes it': {
    given: [
      onPods({
        matchConditions: [{ name: 'not-system', expression: "request.namespace != 'kube-system'" }],
      }),
    ],
    finds: [],
  },
});
