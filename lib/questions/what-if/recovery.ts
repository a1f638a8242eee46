// Whether the backends that a loss takes down would come back by themselves.
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import { failingShare, isBackendDown } from '@/lib/analysis/calls/state';
import { backendPods } from '@/lib/analysis/checks/lockouts/blocks-own-pods';
import { KUBELET } from '@/lib/analysis/checks/lockouts/intercepts-control-plane';
import { controllerUser, probe } from '@/lib/analysis/checks/lockouts/probes';
import { webhookNames } from '@/lib/analysis/checks/subjects';
import type { WebhookEntry } from '@/lib/analysis/coverage/coverage';
import { workloadsBehind } from '@/lib/analysis/health/workloads';
import { uniqueBy } from '@/lib/base/collections';
import { listOf, sentences } from '@/lib/base/words';
import { unreadInputs } from '@/lib/model/snapshot/input-messages';
import type { InputName } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import { backendName, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { lostPodTest } from './apply-losses';
import { blockersOf, startingRequests } from './cold-start';
import { drainsNodes } from './drain';
import type { BeforeAndAfter } from './harm';
import type { Loss } from './losses';
import { backendsInUse, readyPlacements } from './placement';

export interface Recovery {
  readonly backend: string;
  readonly comesBack: 'yes' | 'no' | 'unknown';
  readonly message: string;
}

type Outlook = Omit<Recovery, 'backend'>;

const no = (message: string): Outlook => ({ comesBack: 'no', message });
const unknown = (message: string): Outlook => ({ comesBack: 'unknown', message });

const WORKLOAD_INPUTS: readonly InputName[] = ['deployments', 'statefulsets', 'daemonsets'];

/** Why no controller would create new pods for it, if that is so. */
function whyNotReplaced({ before, after }: BeforeAndAfter, backend: Backend): Outlook | undefined {
  if (!lookup(after).services.has(backendName(backend))) return no('Its Service would be gone.');
  if (workloadsBehind(after, backend).length === 0) {
    if (workloadsBehind(before, backend).length > 0) return no('Its workload would be gone.');
    const unread = unreadInputs(after, WORKLOAD_INPUTS)?.reason;
    return unknown(sentences('No workload is known that would replace its pods.', unread));
  }
  const hasNoNodeLeft =
    before.nodes.length > 0 && after.nodes.every(({ spec }) => spec?.unschedulable);
  return hasNoNodeLeft ? no('No schedulable node would be left for its pods.') : undefined;
}

/**
 * Pods on a crashed node are replaced only once they have been marked for deletion. A pod that was
 * deleted is so marked already, but a StatefulSet or DaemonSet waits until its kubelet removes it.
 */
function oldPodDeletions(
  before: Snapshot,
  backend: Backend,
  losses: readonly Loss[],
): AdmissionRequest[] {
  const namespace = backend.service?.namespace;
  const isOnLostNode = lostPodTest(before, losses.filter(drainsNodes));
  const hasCrashed = readyPlacements(before, backend).every((pod) => isOnLostNode(namespace, pod));
  const isReplacedAtOnce = workloadsBehind(before, backend).some(
    ({ kind }) => kind === 'Deployment',
  );
  if (!hasCrashed && isReplacedAtOnce) return [];
  const userInfo = hasCrashed ? controllerUser('node-controller') : KUBELET;
  return backendPods(before, { backend }).flatMap(({ labels }) =>
    probe(before, 'pods', { operation: 'DELETE', namespace, labels, userInfo }),
  );
}

/** A backend recovers once the backends of all the webhooks that block its pods have. */
function recoveringBackends(
  candidates: ReadonlyMap<string, readonly WebhookEntry[]>,
  before: Snapshot,
): Set<string> {
  const recovered = new Set<string>();
  const recovers = ({ webhook }: WebhookEntry): boolean =>
    recovered.has(backendName(webhook.backend)) && !failingShare(before, webhook);
  for (let size = -1; size < recovered.size;) {
    size = recovered.size;
    for (const [name, blockers] of candidates) if (blockers.every(recovers)) recovered.add(name);
  }
  return recovered;
}

export function recoveriesOf(sides: BeforeAndAfter, losses: readonly Loss[]): Recovery[] {
  const { before, after } = sides;
  const failingFor = (requests: readonly AdmissionRequest[]): WebhookEntry[] =>
    blockersOf(after, requests).filter(({ webhook }) => failingShare(after, webhook));
  const goneDown = uniqueBy(
    backendsInUse(after).filter(
      (backend) => isBackendDown(after, backend) && !isBackendDown(before, backend),
    ),
    backendName,
  ).map((backend) => {
    const ofDeletion = failingFor(oldPodDeletions(before, backend, losses));
    return {
      name: backendName(backend),
      obstacle: whyNotReplaced(sides, backend),
      ofDeletion,
      blockers: [...ofDeletion, ...failingFor(startingRequests(after, backend))],
    };
  });
  const isCertain = ({ webhook, verdict }: WebhookEntry): boolean =>
    verdict.outcome === 'called' && failingShare(after, webhook) === 'all';

  const surely = recoveringBackends(
    new Map(
      goneDown.filter(({ obstacle }) => !obstacle).map(({ name, blockers }) => [name, blockers]),
    ),
    before,
  );
  const possibly = recoveringBackends(
    new Map(
      goneDown
        .filter(({ obstacle }) => obstacle?.comesBack !== 'no')
        .map(({ name, blockers }) => [name, blockers.filter(isCertain)]),
    ),
    before,
  );

  const outlookOf = ({
    name,
    obstacle,
    ofDeletion,
    blockers,
  }: (typeof goneDown)[number]): Outlook => {
    if (obstacle?.comesBack === 'no') return obstacle;
    const stillFailing = blockers.filter(
      ({ webhook }) => !surely.has(backendName(webhook.backend)) || failingShare(before, webhook),
    );
    const names = webhookNames(stillFailing.map(({ webhook }) => webhook));
    const what = stillFailing.every((entry) => ofDeletion.includes(entry))
      ? 'The deletion of its old pods'
      : 'Its new pods';
    if (!possibly.has(name)) {
      return no(`${what} must pass ${names}, whose calls would keep failing.`);
    }
    if (obstacle) return obstacle;
    if (!surely.has(name)) {
      return unknown(`${what} may have to pass ${names}, whose calls may keep failing.`);
    }
    const first = listOf(
      blockers.map(({ webhook }) => backendName(webhook.backend)),
      3,
    );
    return {
      comesBack: 'yes',
      message: first
        ? `Its pods can be replaced once ${first} is back.`
        : 'No failing webhook stands in the way of its new pods.',
    };
  };
  return goneDown.map((each) => ({ backend: each.name, ...outlookOf(each) }));
}
