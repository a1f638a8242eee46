// Reads what `kubectl get events` prints, so that each message keeps its own namespace.
import { loadAll } from 'js-yaml';
import * as z from 'zod';

export interface PastedEvent {
  readonly message: string;
  /** Of the object that the Event is about. */
  readonly kind?: string;
  readonly namespace?: string;
}

const text = z.string().optional().catch(undefined);
const reference = z.object({ kind: text, namespace: text }).optional().catch(undefined);
const listShape = z.object({ items: z.array(z.unknown()) });

/** The core API has the first of each pair, and events.k8s.io the second. */
const eventShape = z.object({
  message: text,
  note: text,
  involvedObject: reference,
  regarding: reference,
});

/** People copy the prompt and the command along with its output. */
const COMMAND_LINE = /^.{0,200} get ev(?:ents?)?\b.*/;

const TABLE_HEADER = /^NAMESPACE +LAST SEEN +TYPE +REASON +OBJECT /m;
const TABLE_ROW =
  /^(?<namespace>[a-z0-9-]{1,63}) +\S{1,20}(?: \([^)\n]{1,40}\))? +(?:Normal|Warning) +\w{1,128} +(?<kind>\w{1,63})\//gm;

function documentsIn(pasted: string): unknown[] {
  try {
    // YAML includes JSON. kubectl writes no aliases, and they can expand without bound.
    return loadAll(pasted.replace(COMMAND_LINE, ''), { maxAliases: 0 });
  } catch {
    return [];
  }
}

function fromDocuments(pasted: string): PastedEvent[] {
  if (!/involvedObject|regarding/.test(pasted)) return [];
  return documentsIn(pasted)
    .flatMap((document) => listShape.safeParse(document).data?.items ?? [document])
    .map((item) => {
      const { message, note, involvedObject, regarding } = eventShape.safeParse(item).data ?? {};
      const about = involvedObject ?? regarding;
      // Another kind of object may hold an error in its status.
      return about
        ? { ...about, message: message ?? note ?? '' }
        : { message: JSON.stringify(item) };
    });
}

function fromTable(pasted: string): PastedEvent[] {
  const rows = [...pasted.matchAll(TABLE_ROW)];
  return [
    { message: pasted.slice(0, rows[0]?.index) },
    ...rows.map(({ groups, index }, position) => ({
      ...groups,
      message: pasted.slice(index, rows[position + 1]?.index),
    })),
  ];
}

/** Nothing if the text is not a list of Events, or was cut so that it does not parse. */
export function eventsIn(pasted: string): PastedEvent[] | undefined {
  const events = TABLE_HEADER.test(pasted) ? fromTable(pasted) : fromDocuments(pasted);
  return events.some(({ kind }) => kind) ? events : undefined;
}
