// What one logged request was, and what became of it.
import { isDenial, isFailedCall, type Cause } from '@/lib/analysis/errors/causes';
import { parseMessage, type ParsedError } from '@/lib/analysis/errors/parse';
import { isRecord, unique } from '@/lib/base/collections';
import { memoize, memoizeByText } from '@/lib/base/memoize';
import { oneLine } from '@/lib/base/words';
import type { AuditEntry, PatchOperation } from '@/lib/model/audit-log/entry';
import { withoutValues } from '@/lib/model/inputs/redaction';
import { copyOf } from '@/lib/model/inputs/trimming';
import type { Change, NamedObject } from './document';

const HIDDEN = '(hidden)';
const MAX_TEXT = 500;
/** Shorter values would hide parts of ordinary words. */
const MIN_HIDDEN = 4;
const MAX_HIDDEN = 2000;

const READS = ['get', 'list', 'watch'];
const STORING = ['create', 'update', 'patch'];
/** These pass admission, and change no stored object. */
const UNSTORED_SUBRESOURCES = ['attach', 'eviction', 'exec', 'portforward', 'proxy', 'token'];
const REVIEW = /reviews\.auth(entic|oriz)ation\.k8s\.io$/;

export function isRead({ verb }: AuditEntry): boolean {
  return READS.includes(verb);
}

/** A connection, such as an exec, is answered with 101. */
export function isAdmitted({ code = 0 }: AuditEntry): boolean {
  return code >= 100 && code < 300;
}

export function isStored(entry: AuditEntry): boolean {
  const { verb, resource, subresource = '', dryRun } = entry;
  return (
    isAdmitted(entry) &&
    !dryRun &&
    STORING.includes(verb) &&
    !UNSTORED_SUBRESOURCES.includes(subresource) &&
    !REVIEW.test(resource)
  );
}

export function hasFailedOpen({ mutators, failedOpenValidators }: AuditEntry): boolean {
  return failedOpenValidators.length > 0 || mutators.some(({ failedOpen }) => failedOpen);
}

export function objectOf(entry: AuditEntry): NamedObject {
  const { resource, subresource, name, owner, generateName } = entry;
  return {
    resource,
    subresource,
    // The log puts a Namespace into itself.
    namespace: resource === 'namespaces' ? undefined : entry.namespace,
    name,
    owner: owner && `${owner.kind}/${owner.name}`,
    generateName: name ? undefined : generateName,
  };
}

/** Most errors in a log are of these, and parsing is slow. */
const ROUTINE_ERROR = /^\S+ "[^"]*" (not found|already exists)$|^Operation cannot be fulfilled on /;

/** A later error in the text is only quoted by the first. */
const firstErrorIn = memoizeByText(1000, (text): ParsedError | undefined => parseMessage(text)[0]);

export function errorOf(entry: AuditEntry): ParsedError | undefined {
  const { error } = entry;
  return error && !isAdmitted(entry) && !ROUTINE_ERROR.test(error)
    ? firstErrorIn(error)
    : undefined;
}

const OTHER_FAILURES: readonly Cause[] = [
  'condition-error',
  'conversion-failed',
  'dry-run-unsupported',
  'patch-failed',
  'patch-not-allowed',
  'request-timeout',
];

/** Whether admission, and not the request, was at fault. */
export function isFailure({ mutators }: AuditEntry, { cause }: ParsedError): boolean {
  if (cause === 'mutation-made-invalid' || cause === 'immutable-field-mutated') {
    return mutators.some(({ mutated }) => mutated);
  }
  return isFailedCall(cause) || OTHER_FAILURES.includes(cause);
}

function shortened(text: string): string {
  return copyOf(text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}...` : text);
}

export function changeOf({ op, path, value }: PatchOperation, showsValues: boolean): Change {
  return showsValues && value !== undefined
    ? { op, path, value: shortened(JSON.stringify(value)) }
    : { op, path };
}

/** Each value in a patch, as it is and as Go would quote it. No recursion: it may be nested very deeply. */
const textsIn = memoize((patch: readonly PatchOperation[]): string[] => {
  const values = patch.map(({ value }) => value);
  for (const value of values) {
    if (isRecord(value) || Array.isArray(value)) {
      Object.values(value).forEach((each) => values.push(each));
    }
  }
  const texts = values
    .flatMap((value) =>
      typeof value === 'string' || typeof value === 'number' ? String(value) : [],
    )
    .filter(({ length }) => length >= MIN_HIDDEN);
  const quoted = texts.map((text) => JSON.stringify(text).slice(1, -1));
  // A message is cut short, so a long value is known by its start.
  return unique([...texts, ...quoted].map((text) => text.slice(0, MAX_TEXT)));
});

/** No value holds this, so a later one cannot match inside what hid an earlier one. */
const MARK = '\0';
const redacted = memoizeByText(1000, (text) =>
  shortened(oneLine(withoutValues(text.replaceAll(MARK, HIDDEN)))),
);

/** A validator sees the patched object, so its message may quote what a patch put there. */
export function shownMessage(entry: AuditEntry, message: string, showsValues: boolean): string {
  if (showsValues) return shortened(oneLine(message));
  const values = entry.mutators.flatMap(({ patch }) => (patch ? textsIn(patch) : []));
  if (values.length > MAX_HIDDEN) return HIDDEN;
  const quoted = values
    .filter((value) => message.includes(value))
    .sort((a, b) => b.length - a.length);
  return redacted(quoted.reduce((text, value) => text.replaceAll(value, MARK), message));
}

/** The denier's own words, as they were written: the parser's copy is unescaped and shortened. */
export function denialMessage(
  entry: AuditEntry,
  { cause }: ParsedError,
  showsValues: boolean,
): string | undefined {
  if (!isDenial(cause)) return undefined;
  const words = /denied (?:the )?request:?([^]*)/.exec(entry.error ?? '')?.[1] ?? '';
  return shownMessage(entry, words, showsValues);
}
