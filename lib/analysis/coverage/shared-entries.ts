// Keeps one entry for all the cells that its guard cannot tell apart, and one list for all that no
// guard can. So work and memory grow with guards plus resources, and not with their product.
import { indexByRules, isCatchAll } from '@/lib/analysis/admission/candidates';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import {
  specificRulesOf,
  type CellRequests,
  type RequestClass,
} from '@/lib/analysis/admission/request-classes';
import { namesRequest } from '@/lib/analysis/admission/rules';
import { versionedResourcesOf } from '@/lib/analysis/admission/versioned-resource';
import { uniqueBy } from '@/lib/base/collections';
import { derived, memoizeByAll } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import type { Policy, Snapshot, Webhook, WebhookType } from '@/lib/model/snapshot/snapshot';

/** How either webhooks or policies become the entries of a cell. */
interface Matching<Subject, Entry> {
  subjectsOf(snapshot: Snapshot): readonly Subject[];
  match(snapshot: Snapshot, subject: Subject, request: AdmissionRequest): readonly Entry[];
  /** Settles what depends on the other entries of a cell. */
  finish(entries: readonly Entry[]): readonly Entry[];
}

export interface CellLists<Entry> {
  /** One request for each cell of the cluster. */
  readonly cells: readonly AdmissionRequest[];
  /** In the same order. */
  readonly lists: readonly (readonly Entry[])[];
}

interface EntryLists<Entry> {
  /** For any request. Nothing is kept. */
  forRequest(snapshot: Snapshot, request: AdmissionRequest, type?: WebhookType): readonly Entry[];
  forCells(snapshot: Snapshot, requests: CellRequests): CellLists<Entry>;
}

const cellsOf = derived((snapshot: Snapshot, requests: CellRequests): readonly AdmissionRequest[] =>
  snapshot.resources.flatMap((api) => versionedResourcesOf(snapshot, api)).flatMap(requests.at),
);

const NONE: readonly never[] = [];

/**
 * The request that is matched for each class. Each subject has its own, because its rules may name
 * the resource of another's example.
 */
const examplesOf = memoize<Webhook | Policy, WeakMap<RequestClass, AdmissionRequest>>(
  () => new WeakMap(),
);

/** The same array for the same requests. */
const asList = memoizeByAll((...requests: AdmissionRequest[]) => requests);

export function entryLists<Subject extends Webhook | Policy, Entry>({
  subjectsOf,
  match,
  finish,
}: Matching<Subject, Entry>): EntryLists<Entry> {
  const candidatesIn = derived((snapshot: Snapshot) => indexByRules(subjectsOf(snapshot)));
  // These are kept with their subject, so an edit or a what-if matches only what it changes.
  const matchOnce = derived(match);
  const classifierOf = derived((snapshot: Snapshot, subject: Subject, requests: CellRequests) =>
    requests.classifierFor([subject], snapshot.minorVersion),
  );

  /** A webhook is quicker to match again, and a fleet has too many to keep each result. */
  const ownEntries: typeof match = (snapshot, subject, request) =>
    ('bindings' in subject ? matchOnce : match)(snapshot, subject, request);

  function sharedEntries(
    snapshot: Snapshot,
    subject: Subject,
    requests: CellRequests,
    request: AdmissionRequest,
  ): readonly Entry[] {
    const examples = examplesOf(subject);
    const requestClass = classifierOf(snapshot, subject, requests)(request);
    const example = examples.get(requestClass) ?? request;
    examples.set(requestClass, example);
    return matchOnce(snapshot, subject, example);
  }

  const entriesByExample = derived(
    (snapshot: Snapshot, subject: Subject, requests: CellRequests, examples: AdmissionRequest[]) =>
      examples.map((example) =>
        namesRequest(subject.rules, example)
          ? sharedEntries(snapshot, subject, requests, example)
          : NONE,
      ),
  );

  const listOf = (entries: readonly Entry[]): readonly Entry[] =>
    entries.length > 0 ? finish(entries) : NONE;

  const candidatesFor = (snapshot: Snapshot, request: AdmissionRequest): Subject[] =>
    candidatesIn(snapshot)(request.target).filter(({ rules }) => namesRequest(rules, request));

  /** Gives the list of each of these cells, which only catch-alls reach. */
  function sharedLists(
    snapshot: Snapshot,
    requests: CellRequests,
    cells: readonly AdmissionRequest[],
  ): (request: AdmissionRequest) => readonly Entry[] {
    const catchAlls = subjectsOf(snapshot).filter(({ rules }) => rules.some(isCatchAll));
    if (catchAlls.length === 0) return () => NONE;
    const classify = requests.classifierFor(catchAlls, snapshot.minorVersion);
    const examples = asList(...uniqueBy(cells, classify));
    const entries = catchAlls.map((each) => entriesByExample(snapshot, each, requests, examples));
    const lists = new Map(
      examples.map((example, index) => [
        classify(example),
        // `concat` is many times faster than `flatMap`.
        listOf(([] as Entry[]).concat(...entries.map((ofSubject) => ofSubject[index] ?? NONE))),
      ]),
    );
    return (request) => lists.get(classify(request)) ?? NONE;
  }

  function forCells(snapshot: Snapshot, requests: CellRequests): CellLists<Entry> {
    const namersAt = memoize(indexByRules(subjectsOf(snapshot), specificRulesOf));
    const cells = cellsOf(snapshot, requests);
    const isUnnamed = ({ target }: AdmissionRequest): boolean => namersAt(target).length === 0;
    const sharedList = sharedLists(snapshot, requests, cells.filter(isUnnamed));

    function ownList(request: AdmissionRequest): readonly Entry[] {
      const namers = new Set(namersAt(request.target));
      const entries = candidatesFor(snapshot, request).flatMap((subject) =>
        namers.has(subject)
          ? ownEntries(snapshot, subject, request)
          : sharedEntries(snapshot, subject, requests, request),
      );
      return listOf(entries);
    }

    return { cells, lists: cells.map((each) => (isUnnamed(each) ? sharedList : ownList)(each)) };
  }

  return {
    forRequest(snapshot, request, type) {
      const candidates = candidatesFor(snapshot, request).filter(
        (subject) => !type || subject.type === type,
      );
      return listOf(candidates.flatMap((subject) => match(snapshot, subject, request)));
    },
    forCells: derived(forCells),
  };
}
