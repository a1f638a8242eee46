// Kubernetes objects as they arrive, reduced to the fields that Hookscope reads.

export type Labels = Readonly<Record<string, string>>;
export type Operation = 'CREATE' | 'UPDATE' | 'DELETE' | 'CONNECT';
export const OPERATIONS: readonly Operation[] = ['CREATE', 'UPDATE', 'DELETE', 'CONNECT'];

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
}

export interface FieldSet {
  readonly [field: string]: FieldSet;
}

export interface ManagedFieldsEntry {
  readonly manager?: string;
  readonly operation?: string;
  readonly time?: string;
  readonly fieldsV1?: FieldSet;
}

export interface ObjectMeta {
  readonly name: string;
  readonly namespace?: string;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly generation?: number;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly ownerReferences?: readonly OwnerReference[];
  readonly managedFields?: readonly ManagedFieldsEntry[];
}

export interface KubeObject<Kind extends string = string> {
  readonly apiVersion: string;
  readonly kind: Kind;
  readonly metadata: ObjectMeta;
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly message?: string;
}

export interface LabelRequirement {
  readonly key: string;
  readonly operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  readonly values?: readonly string[];
}

export interface LabelSelector {
  readonly matchLabels?: Labels;
  readonly matchExpressions?: readonly LabelRequirement[];
}

export interface RuleManifest {
  readonly apiGroups: readonly string[];
  readonly apiVersions: readonly string[];
  readonly resources: readonly string[];
  readonly operations: readonly (Operation | '*')[];
  readonly scope?: 'Cluster' | 'Namespaced' | '*';
  /** Admission policies only. */
  readonly resourceNames?: readonly string[];
}

export interface ClientConfig {
  readonly url?: string;
  readonly service?: {
    readonly namespace: string;
    readonly name: string;
    readonly port?: number;
    readonly path?: string;
  };
  readonly caBundle?: string;
}

export interface MatchCondition {
  readonly name: string;
  readonly expression: string;
}

export type MatchPolicy = 'Exact' | 'Equivalent';
export type FailurePolicy = 'Fail' | 'Ignore';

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

export interface Schema {
  readonly type?: string;
  readonly pattern?: string;
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly items?: Schema;
  readonly additionalProperties?: Schema | boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
}

export interface CrdVersionManifest {
  readonly name: string;
  readonly served: boolean;
  readonly storage: boolean;
  readonly deprecated?: boolean;
  readonly subresources?: { readonly status?: object; readonly scale?: object };
  readonly schema?: { readonly openAPIV3Schema?: Schema };
}

/** Always in the v1 layout: `trimObject` converts v1beta1. */
export interface CrdObject extends KubeObject<'CustomResourceDefinition'> {
  readonly spec: {
    readonly group: string;
    readonly scope: 'Namespaced' | 'Cluster';
    readonly names: {
      readonly plural: string;
      readonly kind: string;
      readonly singular?: string;
      readonly shortNames?: readonly string[];
    };
    readonly versions: readonly CrdVersionManifest[];
    readonly preserveUnknownFields?: boolean;
    readonly conversion?: {
      readonly strategy?: 'None' | 'Webhook';
      readonly webhook?: { readonly clientConfig?: ClientConfig };
    };
  };
  readonly status?: {
    readonly storedVersions?: readonly string[];
    readonly conditions?: readonly Condition[];
  };
}

export interface ServiceObject extends KubeObject<'Service'> {
  readonly spec?: {
    readonly type?: string;
    readonly selector?: Labels;
    readonly ports?: readonly { readonly name?: string; readonly port: number }[];
  };
}

export interface EndpointSliceObject extends KubeObject<'EndpointSlice'> {
  readonly addressType?: string;
  readonly ports?: readonly { readonly name?: string; readonly port?: number }[];
  readonly endpoints?: readonly {
    readonly addresses: readonly string[];
    readonly conditions?: { readonly ready?: boolean };
    readonly targetRef?: { readonly name?: string };
    readonly nodeName?: string;
  }[];
}

export interface WorkloadObject extends KubeObject<'Deployment' | 'StatefulSet' | 'DaemonSet'> {
  readonly spec?: {
    readonly replicas?: number;
    readonly template?: { readonly metadata?: { readonly labels?: Labels } };
  };
}

export interface CertificateObject extends KubeObject<'Certificate'> {
  readonly spec?: { readonly dnsNames?: readonly string[] };
  readonly status?: { readonly conditions?: readonly Condition[] };
}

export interface ApiServiceObject extends KubeObject<'APIService'> {
  readonly spec?: { readonly group?: string; readonly service?: object };
}

export interface MatchResources {
  readonly matchPolicy?: MatchPolicy;
  readonly namespaceSelector?: LabelSelector;
  readonly objectSelector?: LabelSelector;
  readonly resourceRules?: readonly RuleManifest[];
  readonly excludeResourceRules?: readonly RuleManifest[];
}

export interface PolicyObject extends KubeObject<
  'ValidatingAdmissionPolicy' | 'MutatingAdmissionPolicy'
> {
  readonly spec?: {
    readonly failurePolicy?: FailurePolicy;
    readonly matchConstraints?: MatchResources;
    readonly matchConditions?: readonly MatchCondition[];
  };
}

export interface BindingObject extends KubeObject<
  'ValidatingAdmissionPolicyBinding' | 'MutatingAdmissionPolicyBinding'
> {
  readonly spec?: {
    readonly policyName?: string;
    readonly validationActions?: readonly string[];
    readonly matchResources?: MatchResources;
  };
}

export type ClusterObject =
  | ConfigurationObject
  | CrdObject
  | ServiceObject
  | EndpointSliceObject
  | WorkloadObject
  | CertificateObject
  | ApiServiceObject
  | PolicyObject
  | BindingObject
  | KubeObject<'Namespace' | 'ClusterRole' | 'ClusterRoleBinding'>;

export type Kind = ClusterObject['kind'];

export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';
export const SERVICE_NAME_LABEL = 'kubernetes.io/service-name';
export const INJECT_CA_FROM = 'cert-manager.io/inject-ca-from';
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Identifies an object within one cluster. */
export function objectKey({ kind, metadata }: Pick<KubeObject, 'kind' | 'metadata'>): string {
  return [kind, metadata.namespace, metadata.name].filter(Boolean).join('/');
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  return { group, version };
}

export function apiVersionOf({ group, version }: { group: string; version: string }): string {
  return group ? `${group}/${version}` : version;
}
