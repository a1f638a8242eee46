import type { Condition, Labels, ManagedFieldsEntry, ObjectMeta } from './kubernetes';
import { withoutValues } from './redaction';

export const HELM_RESOURCE_POLICY = 'helm.sh/resource-policy';

/** The annotations and labels that tell what Helm, Argo CD or Flux would uninstall. */
const INSTALLER_ANNOTATION =
  /^(meta\.helm\.sh\/release-|helm\.sh\/resource-policy$|argocd\.argoproj\.io\/(tracking-id|sync-options)$|\w+\.toolkit\.fluxcd\.io\/)/;
const INSTALLER_LABEL =
  /^((argocd\.argoproj|app\.kubernetes)\.io\/instance$|\w+\.toolkit\.fluxcd\.io\/)/;

export const isInstallerAnnotation = (key: string): boolean => INSTALLER_ANNOTATION.test(key);

/** The field managers that wrote Helm's resource policy, if the object tells. */
export function resourcePolicyManagersOf(metadata: ObjectMeta): readonly string[] | undefined {
  const writes = metadata.managedFields?.filter(
    ({ fieldsV1 }) => fieldsV1?.['f:metadata']?.['f:annotations']?.[`f:${HELM_RESOURCE_POLICY}`],
  );
  return unlessEmpty(writes?.map(({ manager = '' }) => manager)) ?? metadata.resourcePolicyManagers;
}

export function identityOf(metadata: ObjectMeta): ObjectMeta {
  const { name, namespace, uid, deletionTimestamp } = metadata;
  const annotations = onlyKeys(metadata.annotations, isInstallerAnnotation) ?? {};
  const labels = onlyKeys(metadata.labels, (key) => INSTALLER_LABEL.test(key)) ?? {};
  const resourcePolicyManagers = resourcePolicyManagersOf(metadata);
  return {
    name,
    namespace,
    uid,
    deletionTimestamp,
    ...(Object.keys(annotations).length > 0 && { annotations }),
    ...(Object.keys(labels).length > 0 && { labels }),
    ...(resourcePolicyManagers && { resourcePolicyManagers }),
  };
}

/** Of its fields, only the names of those directly under `spec`. */
function trimManager(entry: ManagedFieldsEntry): ManagedFieldsEntry {
  const { manager, operation, time, subresource, fieldsV1 } = entry;
  const spec = fieldsV1?.['f:spec'];
  const names = Object.fromEntries(Object.keys(spec ?? {}).map((field) => [field, {}]));
  const kept: ManagedFieldsEntry['fieldsV1'] = spec ? { 'f:spec': names } : {};
  return { manager, operation, time, subresource, fieldsV1: fieldsV1 && kept };
}

/** An object's identity, who installed it, and who wrote it when. */
export function provenanceOf(metadata: ObjectMeta): ObjectMeta {
  const { creationTimestamp, labels, ownerReferences, managedFields } = metadata;
  const annotations = onlyKeys(
    metadata.annotations,
    (key) => isInstallerAnnotation(key) || key.startsWith('hookscope.dev/'),
  );
  return Object.assign(identityOf(metadata), {
    creationTimestamp,
    labels,
    annotations: Object.keys(annotations ?? {}).length > 0 ? annotations : undefined,
    ownerReferences,
    managedFields: managedFields?.map(trimManager),
  });
}

export function onlyKeys(
  labels: Labels | undefined,
  wanted: (key: string) => boolean,
): Labels | undefined {
  return labels && Object.fromEntries(Object.entries(labels).filter(([key]) => wanted(key)));
}

/** How the API server words a call that failed, up to the name of the webhook or of the group. */
export const FAILED_CALL =
  /(?:failed calling (?:admission )?webhook|conversion webhook for)\W{0,4}[\w.-]{0,253}/i;

/** How its JSON Patch library words a mutator's patch that cannot be applied. */
export const FAILED_PATCH = String.raw`[a-z]{3,16} operation does not apply|error in [a-z]{3,7} for (?:path|from)|Unable to access invalid index|testing value \S{1,253} failed`;

/** Any way in which admission refuses a request. */
export const ADMISSION_ERROR = new RegExp(
  [
    FAILED_CALL.source,
    String.raw`admission webhook\W{0,4}[\w.-]{1,253}(?=\W{0,4}denied the request)`,
    String.raw`policy '[\w.-]{1,253}'(?=(?: with binding '[\w.-]{1,253}')? denied request)`,
    String.raw`\bPod(?= \\?"[\w.-]{0,253}\\?" is invalid)`,
    FAILED_PATCH,
  ].join('|'),
  'i',
);

/** Of each of a policy's lists of expressions, no more are kept. */
export const MAX_EXPRESSIONS = 100;

const MAX_NAME = 253;
const MAX_MESSAGE = 1500;
const [HEAD, MIDDLE, TAIL] = [200, 1000, 280];

/** A slice would keep the whole text in memory, and may end in half a character. */
export function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

/** For a field that should hold a name, but that the API server does not validate. */
export function shortName(text: string | undefined): string | undefined {
  return text && text.length > MAX_NAME ? copyOf(text.slice(0, MAX_NAME)) : text;
}

/** Shortens a message to its start, the admission error that it quotes, and its end, which has the cause. */
export function excerpt(text: string | undefined): string | undefined {
  if (!text || text.length <= MAX_MESSAGE) return text;
  const failure = text.search(ADMISSION_ERROR);
  const [head, rest] = failure > HEAD ? [[text.slice(0, HEAD)], text.slice(failure)] : [[], text];
  const body = rest.length > MIDDLE + TAIL ? [rest.slice(0, MIDDLE), rest.slice(-TAIL)] : [rest];
  return copyOf([...head, ...body].join(' ... '));
}

/** For the message of an Event, a condition or a status. */
export function trimMessage(message: string | undefined): string | undefined {
  const kept = message && withoutValues(message);
  return excerpt(kept && kept !== message ? copyOf(kept) : message);
}

/** The API server writes a time that is not set as null. */
export function trimCondition(condition: Condition): Condition {
  const { type, status, reason, message, lastTransitionTime } = condition;
  return {
    type,
    status,
    reason: shortName(reason),
    message: trimMessage(message),
    lastTransitionTime: lastTransitionTime ?? undefined,
  };
}

/** An empty list is left out, as the API server leaves it out. */
export function unlessEmpty<T>(items: readonly T[] | undefined): readonly T[] | undefined {
  return items?.length ? items : undefined;
}

/** Of `managedFields`, only when the object was last written. */
export function lastWriteOf({ managedFields = [] }: ObjectMeta): Pick<ObjectMeta, 'managedFields'> {
  const time = managedFields
    .flatMap((entry) => entry.time ?? [])
    .sort()
    .at(-1);
  return time ? { managedFields: [{ time }] } : {};
}
