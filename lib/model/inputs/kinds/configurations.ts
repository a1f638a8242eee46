import type { InputKind } from '@/lib/model/inputs/input-kind';
import type {
  ClientConfig,
  FailurePolicy,
  KubeObject,
  LabelSelector,
  MatchCondition,
  MatchPolicy,
  RuleManifest,
} from '@/lib/model/inputs/kubernetes';

export interface WebhookManifest {
  readonly name: string;
  readonly clientConfig: ClientConfig;
  readonly rules?: readonly RuleManifest[];
  readonly matchPolicy?: MatchPolicy;
  readonly failurePolicy?: FailurePolicy;
  readonly namespaceSelector?: LabelSelector;
  readonly objectSelector?: LabelSelector;
  readonly matchConditions?: readonly MatchCondition[];
  readonly sideEffects?: 'None' | 'NoneOnDryRun' | 'Some' | 'Unknown';
  readonly timeoutSeconds?: number;
  readonly admissionReviewVersions?: readonly string[];
  readonly reinvocationPolicy?: 'Never' | 'IfNeeded';
}

export interface ConfigurationObject extends KubeObject<
  'MutatingWebhookConfiguration' | 'ValidatingWebhookConfiguration'
> {
  readonly webhooks?: readonly WebhookManifest[];
}

function configurations(kind: ConfigurationObject['kind']): InputKind<ConfigurationObject> {
  return {
    group: 'admissionregistration.k8s.io',
    kind,
    namespaced: false,
    required: true,
    chartValue: 'always',
    scope: 'whole-cluster',
    trim: ({ metadata, webhooks }) => ({ metadata, webhooks }),
    shape({ fields, list, oneOf, text, texts, int, header, ...kit }) {
      const webhook = fields({
        name: text,
        clientConfig: kit.clientConfig,
        rules: list(fields(kit.rule)).optional(),
        ...kit.matching,
        failurePolicy: oneOf(['Fail', 'Ignore']).optional(),
        matchConditions: kit.matchConditions.optional(),
        sideEffects: oneOf(['None', 'NoneOnDryRun', 'Some', 'Unknown']).optional(),
        timeoutSeconds: int.optional(),
        admissionReviewVersions: texts.optional(),
        ...(kind === 'MutatingWebhookConfiguration' && {
          reinvocationPolicy: oneOf(['Never', 'IfNeeded']).optional(),
        }),
      });
      return fields({ ...header, webhooks: list(webhook).optional() });
    },
  };
}

export const mutatingwebhookconfigurations = configurations('MutatingWebhookConfiguration');
export const validatingwebhookconfigurations = configurations('ValidatingWebhookConfiguration');
