// The three things that someone who has just taken over a cluster should know of its webhooks.
import { isWebhook } from '@/lib/analysis/calls/callee';
import { namedResources } from '@/lib/analysis/checks/subjects';
import { namespacesOf } from '@/lib/analysis/coverage/blast-radius';
import { webhookGuard } from '@/lib/analysis/admission/guards';
import { cellsIn, isCall } from '@/lib/analysis/coverage/coverage';
import { inNamespaces, namespaceCount, objectLimitOf } from '@/lib/analysis/outcome/affected';
import { gatedNamespaces } from '@/lib/analysis/outcome/pod-gates';
import { applicationOf, applicationsOf } from '@/lib/analysis/calls/application';
import { unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { listOf } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import { lookup } from '@/lib/model/snapshot/lookup';
import {
  backendName,
  backendsOf,
  type ApiResource,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import { describeSeconds } from '@/lib/questions/traffic/measures';
import { meanSecondsOf } from '@/lib/questions/traffic/traffic';
import { coldStartOf } from '@/lib/questions/what-if/cold-start';
import { waitFor } from '@/lib/analysis/coverage/slow-chains';
import { podsOf } from './guard-rows';

export interface Risk {
  readonly title: string;
  readonly text: string;
  /** Unset where nothing was found, or nothing is known. */
  readonly href?: string;
}

/** Fewest pods first, and then widest reach. */
function biggestRisk(snapshot: Snapshot): Omit<Risk, 'title'> {
  const gates = applicationsOf(snapshot).flatMap(({ id, name, callees }) => {
    const webhooks = callees.filter(isWebhook);
    const namespaces = gatedNamespaces(snapshot, webhooks);
    return namespaces.length > 0 ? { id, name, namespaces, pods: podsOf(snapshot, webhooks) } : [];
  });
  const isFragile = ({ pods }: (typeof gates)[number]): number =>
    Number(pods && pods.ready <= 1) || 0;
  const [gate] = gates.sort(
    (a, b) => isFragile(b) - isFragile(a) || b.namespaces.length - a.namespaces.length,
  );
  if (!gate) {
    const isKnown = namespaceCount(snapshot) !== undefined;
    return {
      text: isKnown
        ? 'No webhook can stop every pod of a namespace'
        : 'The namespaces are not known',
    };
  }
  const { id, name, namespaces, pods } = gate;
  const who =
    pods?.ready === 1 ? `One ${name} pod` : `${name}${pods?.ready === 0 ? ', which is down,' : ''}`;
  return {
    text: `${who} gates pod creation${inNamespaces(namespaces, namespaceCount(snapshot))}`,
    href: links.application(id),
  };
}

function coldStart(snapshot: Snapshot): Omit<Risk, 'title'> {
  const backends = coldStartOf(snapshot);
  const { cycle } = backends.find((each) => each.cycle) ?? {};
  if (!cycle) {
    const isKnown = backends.every(({ unknown }) => !unknown);
    return {
      text: isKnown
        ? 'No backend waits in a cycle'
        : 'No cycle is seen, but some backends are not known',
    };
  }
  const names = unique(
    backendsOf(snapshot)
      .filter((backend) => cycle.includes(backendName(backend)))
      .map((backend) => applicationOf(snapshot, backend).name),
  );
  const text = `${listOf(names, 3)} ${names.length > 1 ? 'wait for each other' : 'waits for itself'}`;
  return { text, href: links.whatIf() };
}

/** The wait of a plain object: webhooks that take only labelled ones are left out. */
function slowestCreation(
  snapshot: Snapshot,
  api: ApiResource,
  means: ReadonlyMap<Webhook, number>,
): { api: ApiResource; namespace?: string; seconds: number }[] {
  const cell = cellsIn(snapshot, api).find(
    ({ operation, target }) => operation === 'CREATE' && !target.subresource,
  );
  const chain = (cell?.webhooks ?? [])
    .filter((entry) => isCall(entry) && means.has(entry.webhook) && !objectLimitOf(entry.webhook))
    .map(({ webhook }) => webhook);
  const secondsOf = (some: readonly Webhook[]): number =>
    waitFor(some, (each) => means.get(each) ?? 0);
  if (!api.namespaced) return [{ api, seconds: secondsOf(chain) }];
  const selected = chain.map((webhook) => namespacesOf(snapshot, webhookGuard(webhook)));
  const waits = snapshot.namespaces.map(({ metadata: { name } }) => ({
    api,
    namespace: name,
    seconds: secondsOf(chain.filter((_, index) => selected[index]?.has(name))),
  }));
  return waits.sort((a, b) => b.seconds - a.seconds).slice(0, 1);
}

/** The slowest write is sought among pods and the resources of this many of the slowest webhooks. */
const CANDIDATES = 5;

function slowestWrite(snapshot: Snapshot): Omit<Risk, 'title'> {
  const timed = snapshot.webhooks.flatMap((webhook) => {
    const seconds = meanSecondsOf(snapshot, webhook);
    return seconds ? [[webhook, seconds] as const] : [];
  });
  const resources = timed
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, CANDIDATES)
    .flatMap(([webhook]) => namedResources(snapshot, webhook).slice(0, CANDIDATES));
  const means = new Map(timed);
  const [slowest] = unique([lookup(snapshot).resources.get('pods') ?? [], resources].flat())
    .flatMap((api) => slowestCreation(snapshot, api, means))
    .sort((a, b) => b.seconds - a.seconds);
  if (!slowest?.seconds) return { text: 'No call has been timed' };
  const { api, namespace, seconds } = slowest;
  return {
    text: `Creating ${api.plural}${inNamespaces(namespace ? [namespace] : [])} takes ${describeSeconds(seconds)} in webhooks`,
    href:
      namespace && api.name === 'pods'
        ? links.namespace(namespace)
        : links.resource(api.name, undefined, namespace),
  };
}

export const risksOf = derived((snapshot: Snapshot): readonly Risk[] => [
  { title: 'Biggest risk', ...biggestRisk(snapshot) },
  { title: 'Cold start', ...coldStart(snapshot) },
  { title: 'Slowest write', ...slowestWrite(snapshot) },
]);
