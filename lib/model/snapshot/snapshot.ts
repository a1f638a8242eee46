import { memoize } from '@/lib/base/memoize';
import type { Capture, ClusterInfo, Origin, Pending } from './capture';
import { isKnown, type Input, type InputState } from './input-state';
import { REQUIRED_INPUTS, type InputName } from './inputs';
import type {
  ConfigurationObject,
  CrdObject,
  FailurePolicy,
  KubeObject,
  LabelSelector,
  MatchCondition,
  MatchPolicy,
  Mutation,
  NamespaceObject,
  ObjectLists,
  Operation,
  ParamKind,
  ParamRef,
  PolicyObject,
  RuleManifest,
  TypeWarning,
  Validation,
  Variable,
  WebhookManifest,
} from './objects';
import type { Traffic } from './traffic';

export type WebhookType = 'mutating' | 'validating';
export const WEBHOOK_TYPES: readonly WebhookType[] = ['mutating', 'validating'];

export interface WebhookRef {
  readonly type: WebhookType;
  readonly configuration: string;
  readonly webhook: string;
}

export interface Rule extends RuleManifest {
  readonly scope: NonNullable<RuleManifest['scope']>;
}

export interface ServiceRef {
  readonly namespace: string;
  readonly name: string;
  readonly port: number;
}

/** Stands for a caBundle that was removed from a dump. It is not base64, so no cluster holds it. */
export const REDACTED_CA_BUNDLE = '<redacted>';

/** Where the API server sends a review. It has a `service` or a `url`. */
export interface Backend {
  readonly service?: ServiceRef;
  readonly url?: string;
  readonly path: string;
  readonly caBundle: string;
}

/** The part of matching that webhooks, policies and bindings have in common. */
export interface Criteria {
  readonly rules: readonly Rule[];
  readonly excludeRules?: readonly Rule[];
  readonly matchPolicy: MatchPolicy;
  readonly namespaceSelector: LabelSelector;
  readonly objectSelector: LabelSelector;
}

export interface Webhook extends WebhookRef, Criteria {
  readonly matchConditions: readonly MatchCondition[];
  readonly failurePolicy: FailurePolicy;
  readonly sideEffects: NonNullable<WebhookManifest['sideEffects']>;
  readonly timeoutSeconds: number;
  readonly reinvocationPolicy?: WebhookManifest['reinvocationPolicy'];
  readonly backend: Backend;
}

export interface Configuration {
  readonly type: WebhookType;
  readonly name: string;
  readonly webhooks: readonly Webhook[];
  readonly object: ConfigurationObject;
}

export interface PolicyBinding extends Criteria {
  readonly name: string;
  /** Deny, Warn or Audit. Empty for a mutating policy. */
  readonly actions: readonly string[];
  readonly paramRef?: ParamRef;
}

/** What a policy evaluates. Long expressions are shortened. */
export interface PolicyLogic {
  readonly variables: readonly Variable[];
  readonly validations: readonly Validation[];
  /** Their keys. */
  readonly auditAnnotations: readonly string[];
  readonly mutations: readonly Mutation[];
}

export interface Policy extends Criteria {
  readonly type: WebhookType;
  readonly name: string;
  readonly matchConditions: readonly MatchCondition[];
  readonly failurePolicy: FailurePolicy;
  readonly bindings: readonly PolicyBinding[];
  readonly typeWarnings: readonly TypeWarning[];
  readonly paramKind?: ParamKind;
  /** Unset if an older release stored the policy. Then `paramKind` and `paramRef` are not recorded either. */
  readonly logic?: PolicyLogic;
}

export interface Subresource {
  /** Empty for the resource itself. */
  readonly name: string;
  /** The kind of the object in the request: `Scale` for `scale`. */
  readonly kind: string;
  readonly operations: readonly Operation[];
}

export interface ApiVersion {
  readonly name: string;
  readonly served: boolean;
  readonly storage: boolean;
  readonly deprecated: boolean;
  readonly subresources: readonly Subresource[];
}

export interface ApiResource {
  /** `plural.group`, or the plural alone in the core group. */
  readonly name: string;
  readonly group: string;
  readonly plural: string;
  readonly singular: string;
  readonly kind: string;
  readonly shortNames: readonly string[];
  readonly namespaced: boolean;
  /** `unknown`: custom or aggregated, which cannot be told without the CRDs. */
  readonly origin: 'built-in' | 'custom' | 'aggregated' | 'unknown';
  /** For a CRD in `spec.versions` order, which decides the version that a webhook is sent. */
  readonly versions: readonly ApiVersion[];
  /** The CRD's conversion webhook. */
  readonly conversion?: Backend;
}

/** One cluster at one moment, with Kubernetes' defaults applied. All analysis starts here. */
export interface Snapshot extends ObjectLists {
  readonly cluster: ClusterInfo;
  /** The release that the API server behaves as: 34 for Kubernetes 1.34. Manifests name none. */
  readonly minorVersion?: number;
  readonly complete: boolean;
  readonly inputs: readonly Input[];
  readonly configurations: readonly Configuration[];
  /** In call order: mutating first, then by configuration name, then as listed. */
  readonly webhooks: readonly Webhook[];
  readonly policies: readonly Policy[];
  readonly resources: readonly ApiResource[];
  /** Aggregated groups that exist but whose resources are not known. */
  readonly unlistedGroups: readonly string[];
  /** A dump has an Event of a refused request that could not be read. */
  readonly hasInvalidEvents: boolean;
  readonly crds: readonly CrdObject[];
  readonly namespaces: readonly NamespaceObject[];
  /** Those of them that files do not hold, but every cluster has. */
  readonly assumedNamespaces: readonly string[];
  /** The objects that could own a configuration. */
  readonly owners: readonly KubeObject[];
  readonly origins: Readonly<Record<string, Origin>>;
  readonly pending: readonly Pending[];
  readonly deleted: readonly string[];
  readonly rewritten: readonly string[];
  readonly recoveries?: Capture['recoveries'];
  readonly traffic?: Traffic;
}

export function refOf({ type, configuration, webhook }: WebhookRef): WebhookRef {
  return { type, configuration, webhook };
}

export function webhookKey({ type, configuration, webhook }: WebhookRef): string {
  return `${type}:${configuration}:${webhook}`;
}

export function configurationKind(type: WebhookType): ConfigurationObject['kind'] {
  return type === 'mutating' ? 'MutatingWebhookConfiguration' : 'ValidatingWebhookConfiguration';
}

export function policyKind(type: WebhookType): PolicyObject['kind'] {
  return type === 'mutating' ? 'MutatingAdmissionPolicy' : 'ValidatingAdmissionPolicy';
}

/** The type of a webhook configuration or an admission policy. */
export function typeOfKind(kind: string): WebhookType {
  return kind.startsWith('Mutating') ? 'mutating' : 'validating';
}

export function resourceName(plural: string, group: string): string {
  return group ? `${plural}.${group}` : plural;
}

/** Each resource of a rule in each of its groups, as written: wildcards are not expanded. */
export function resourceNamesOf({ apiGroups, resources }: Rule): string[] {
  return apiGroups.flatMap((group) => resources.map((resource) => resourceName(resource, group)));
}

/** Identifies the server: `namespace/name` of the Service, or the host of the URL. */
export function backendName({ service, url }: Backend): string {
  return service ? `${service.namespace}/${service.name}` : (url?.split('/')[2] ?? '');
}

/** The address as the API server prints it in an error, without the timeout. */
export function backendUrl({ service, url, path }: Backend): string {
  return service
    ? `https://${service.name}.${service.namespace}.svc:${service.port}${path}`
    : (url ?? '');
}

/** The API server adds `:443` to a Service's address, and drops a path's trailing slash. */
export function isAt(backend: Backend, url: string): boolean {
  const plain = (text: string): string => text.replace(/:443(?=\/|$)/, '').replace(/\/$/, '');
  return plain(backendUrl(backend)) === plain(url);
}

const unknownAmong = memoize((inputs: readonly Input[]) => inputs.filter((each) => !isKnown(each)));

/** Those of the named inputs that have not been read in full. */
export function unknownInputs(
  { inputs }: Pick<Snapshot, 'inputs'>,
  names: readonly InputName[],
): Input[] {
  return unknownAmong(inputs).filter(({ resource }) => names.includes(resource));
}

export function isTrouble(state: InputState): boolean {
  return state === 'stale' || state === 'forbidden' || state === 'error';
}

/** Whether an object that these inputs lack is really not in the cluster. */
export function provesAbsence(snapshot: Snapshot, ...names: InputName[]): boolean {
  return snapshot.complete && unknownInputs(snapshot, names).length === 0;
}

export function isPending({ pending }: Snapshot, kind: Pending['kind'], name: string): boolean {
  return pending.some((each) => each.kind === kind && each.name === name);
}

/** The backends of admission and conversion webhooks alike. */
export function backendsOf({ webhooks, resources }: Snapshot): Backend[] {
  return [
    ...webhooks.map(({ backend }) => backend),
    ...resources.flatMap(({ conversion }) => conversion ?? []),
  ];
}

/** Whether everything that an audit needs has been read. */
export function isWhole(state: Pick<Snapshot, 'inputs'>): boolean {
  return unknownInputs(state, REQUIRED_INPUTS).length === 0;
}

export function isLoading(
  { inputs }: Pick<Snapshot, 'inputs'>,
  names: readonly InputName[],
): boolean {
  return inputs.some(({ resource, state }) => state === 'loading' && names.includes(resource));
}

/** Each port of a Service has its own endpoints. */
export function portName(backend: Backend): string {
  return `${backendName(backend)}:${backend.service?.port}`;
}
