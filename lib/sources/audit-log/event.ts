// Reads an Event of audit.k8s.io. Each provider's wrapper is first turned into one.
import { memoizeByText } from '@/lib/base/memoize';
import type { AuditEntry } from '@/lib/model/audit-log/entry';
import { resourceName } from '@/lib/model/snapshot/snapshot';
import { admissionIn, MAX_MESSAGE } from './annotations';
import { fieldsOf, itemsOf, textOf, type Fields } from './fields';

/** A deletion and an eviction carry the option in their body. */
function isDryRun({ requestURI }: Fields, sent: Fields): boolean {
  const options = sent.kind === 'Eviction' ? fieldsOf(sent.deleteOptions) : sent;
  const isInBody = sent.kind === 'Eviction' || sent.kind === 'DeleteOptions';
  return (
    (typeof requestURI === 'string' && /[?&]dryRun=[^&]/.test(requestURI)) ||
    (isInBody && itemsOf(options.dryRun).length > 0)
  );
}

function ownerIn(metadata: Fields): AuditEntry['owner'] {
  const owner = itemsOf(metadata.ownerReferences)
    .map(fieldsOf)
    .find(({ controller }) => controller === true);
  return owner && { kind: textOf(owner.kind) ?? '', name: textOf(owner.name) ?? '' };
}

const clientOf = memoizeByText(1000, (userAgent) => userAgent.split(/[ /]/)[0] ?? '');

/** Undefined unless it is an audit Event. */
export function entryOf(event: Fields): AuditEntry | undefined {
  const [id, verb] = [textOf(event.auditID, 64), textOf(event.verb)];
  const time = Date.parse(textOf(event.requestReceivedTimestamp) ?? '');
  if (!id || !verb || Number.isNaN(time)) return undefined;

  const target = fieldsOf(event.objectRef);
  const status = fieldsOf(event.responseStatus);
  const annotations = fieldsOf(event.annotations);
  const { mutators, failedOpenValidators, audited } = admissionIn(annotations);
  const sent = fieldsOf(event.requestObject);
  const metadata = fieldsOf(sent.metadata);
  const group = textOf(target.apiGroup) ?? '';
  const plural = textOf(target.resource);
  return {
    id,
    time,
    verb,
    user: textOf(fieldsOf(event.impersonatedUser ?? event.user).username) ?? '',
    client: clientOf(textOf(event.userAgent) ?? ''),
    resource: plural ? resourceName(plural, group) : '',
    group,
    version: textOf(target.apiVersion) ?? '',
    subresource: textOf(target.subresource),
    namespace: textOf(target.namespace),
    name: textOf(target.name) ?? textOf(fieldsOf(fieldsOf(event.responseObject).metadata).name),
    kind: textOf(sent.kind),
    generateName: textOf(metadata.generateName),
    owner: ownerIn(metadata),
    dryRun: isDryRun(event, sent),
    code: event.stage === 'RequestReceived' ? undefined : Number(status.code) || undefined,
    error: textOf(status.message, MAX_MESSAGE),
    mutators,
    failedOpenValidators,
    audited,
    isDeprecated: annotations['k8s.io/deprecated'] === 'true',
    isTruncated: annotations['audit.k8s.io/truncated'] === 'true',
  };
}
