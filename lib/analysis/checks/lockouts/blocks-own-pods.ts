import { requirementsOf } from '@/lib/analysis/admission/labels';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import type { Check, CheckContext, Observation } from '@/lib/analysis/checks/check';
import { aboutWebhooks } from '@/lib/analysis/checks/subjects';
import { callsOf } from '@/lib/analysis/coverage/coverage';
import { healthOf } from '@/lib/analysis/health/backend';
import { unique } from '@/lib/base/collections';
import { mutating, outside, podRule, webhook } from '@/lib/model/examples/builders';
import { exclusionFix } from '@/lib/analysis/fixes/remedies';
import { podLabelsOf, serviceSelectorOf, workloadsBehind } from '@/lib/analysis/health/workloads';
import { lookup } from '@/lib/model/snapshot/lookup';
import { NAMESPACE_NAME_LABEL } from '@/lib/model/snapshot/objects';
import {
  backendName,
  webhookKey,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import {
  controllerUser,
  intercept,
  LOCKOUT_SEVERITY,
  lockoutSeverity,
  POD_CREATORS,
  probe,
  selectorEvidence,
} from './probes';

/** The pods come from the workload's template, because in a deadlock there are none to look at. */
export function backendPods(
  snapshot: Snapshot,
  { backend }: Pick<Webhook, 'backend'>,
): AdmissionRequest[] {
  const service = lookup(snapshot).services.get(backendName(backend));
  const selector = serviceSelectorOf(snapshot, backend);
  const hasNoPods = service ? !selector : snapshot.complete;
  if (!backend.service || hasNoPods) return [];

  const templates = workloadsBehind(snapshot, backend).map((workload) => ({
    labels: podLabelsOf(workload),
    kind: workload.kind,
  }));
  return (
    templates.length > 0 ? templates : [{ labels: selector, kind: 'Deployment' as const }]
  ).flatMap(({ labels, kind }) =>
    probe(snapshot, 'pods', {
      operation: 'CREATE',
      namespace: backend.service?.namespace,
      labels,
      userInfo: controllerUser(POD_CREATORS[kind]),
    }),
  );
}

const SCHEDULER = { username: 'system:kube-scheduler', groups: ['system:authenticated'] };

/** A Binding has none of its pod's labels, so no label opts the pod out of this. */
export function bindingOf(snapshot: Snapshot, { namespace }: AdmissionRequest): AdmissionRequest[] {
  return probe(snapshot, 'pods/binding', {
    operation: 'CREATE',
    namespace,
    labels: {},
    userInfo: SCHEDULER,
  });
}

/** The node that holds every replica, if they could run on another. */
function onlyNodeOf(snapshot: Snapshot, { backend }: Webhook): string | undefined {
  const [node, ...others] = unique(healthOf(snapshot, backend).endpoints.map((each) => each.node));
  const staysOnNode = workloadsBehind(snapshot, backend).some(({ kind }) => kind === 'DaemonSet');
  return others.length === 0 && snapshot.nodes.length > 1 && !staysOnNode ? node : undefined;
}

/** The requests that bring a backend back, and what it means if its own webhook gets them. */
function recoverySteps(
  snapshot: Snapshot,
  webhook: Webhook,
  pods: readonly AdmissionRequest[],
): { requests: readonly AdmissionRequest[]; message: string }[] {
  const ownPods = `the pods of its own backend, ${backendName(webhook.backend)}`;
  const node = onlyNodeOf(snapshot, webhook);
  const userInfo = controllerUser('node-controller');
  return [
    { requests: pods, message: `${ownPods}. Once they are all gone, none can start.` },
    {
      requests: pods.flatMap((pod) => bindingOf(snapshot, pod)),
      message: `the scheduling of ${ownPods}. Once they are all gone, new ones stay Pending.`,
    },
    {
      requests: node ? pods.map((pod) => ({ ...pod, operation: 'DELETE', userInfo })) : [],
      message: `the deletion of ${ownPods}, which all run on ${node}. If that node fails, they cannot be deleted, and so are not replaced.`,
    },
  ];
}

/** The labels, as `key=value`, that an object or its namespace must have one of to be selected. */
function optInLabels({ objectSelector, namespaceSelector }: Webhook): string[] | undefined {
  const optIn = [objectSelector, namespaceSelector]
    .flatMap(requirementsOf)
    .find(({ operator }) => operator === 'In');
  return optIn?.values?.map((value) => `${optIn.key}=${value}`);
}

function labelsAround(snapshot: Snapshot, { labels, namespace = '' }: AdmissionRequest): string[] {
  const namespaceLabels = lookup(snapshot).namespaces.get(namespace)?.metadata.labels;
  return [labels, namespaceLabels, { [NAMESPACE_NAME_LABEL]: namespace }]
    .flatMap((each) => Object.entries(each ?? {}))
    .map(([key, value]) => `${key}=${value}`);
}

/** Pairs that block each other: only enough to name each webhook, since ten could make 45 pairs. */
function* mutualBlocks(
  snapshot: Snapshot,
  webhooks: readonly Webhook[],
  podsOf: ReadonlyMap<Webhook, readonly AdmissionRequest[]>,
): Iterable<[Webhook, Webhook]> {
  const pods = (backed: Webhook): readonly AdmissionRequest[] => podsOf.get(backed) ?? [];
  const blocks = (a: Webhook, b: Webhook): boolean =>
    intercept(snapshot, a, pods(b)).intercepted.length > 0;

  // Most pod webhooks are opt-in. Dropping those that no backend opts into saves trying each pair.
  const present = new Set(webhooks.flatMap(pods).flatMap((pod) => labelsAround(snapshot, pod)));
  const candidates = webhooks.filter(
    (each) =>
      pods(each).length > 0 && (optInLabels(each)?.some((label) => present.has(label)) ?? true),
  );

  const paired = new Set<Webhook>();
  for (const a of candidates) {
    const b = !paired.has(a) && candidates.find((each) => blocks(a, each) && blocks(each, a));
    if (!b) continue;
    paired.add(a).add(b);
    yield [a, b];
  }
}

function deadlock(
  context: CheckContext,
  blocker: Webhook,
  blocked: Webhook,
  message: string,
): Observation {
  const webhooks = blocker === blocked ? [blocker] : [blocker, blocked];
  return {
    ...aboutWebhooks(context, webhooks.map(webhookKey).join('+'), webhooks),
    resources: ['pods'],
    severity: lockoutSeverity(context.snapshot, webhooks),
    message,
    evidence: webhooks.map(selectorEvidence),
    fix: exclusionFix(context, blocker, [blocked.backend.service?.namespace ?? '']),
  };
}

export const blocksOwnPods: Check = {
  id: 'blocks-own-pods',
  family: 'lockouts',
  title: 'A webhook blocks its own pods',
  flag: 'Blocks its own pods',
  inputs: ['discovery', 'namespaces', 'services', 'deployments', 'statefulsets', 'daemonsets'],
  runbook: {
    severity: LOCKOUT_SEVERITY,
    meaning:
      "A `Fail` webhook is called when its own backend's pods are created or bound to a node, or two backends are each called for the pods of the other. Being called for their deletion counts where one node holds every replica: after that node fails, the old pod must be deleted before it is replaced.",
    impact:
      'Once the last pod is gone, no new one can be created. A node upgrade or a scale to zero then stops all matching pods until someone edits the configuration.',
    diagnosis:
      "The Events of the backend's ReplicaSet or Pending pod say `failed calling webhook`. The finding comes from testing the selectors and conditions against the real namespace and the pod template.",
    mitigation:
      "Exclude the backend's namespace with a `namespaceSelector` on `kubernetes.io/metadata.name`. Webhook configurations are exempt from webhooks, so the patch works during the deadlock too.",
    ignoreWhen: 'Something else keeps the pods running, such as a kubelet with a static pod.',
  },
  example: {
    faulty: [
      mutating([webhook({ rules: [podRule()], namespaceSelector: outside('kube-system') })]),
    ],
    fixed: [
      mutating([
        webhook({ rules: [podRule()], namespaceSelector: outside('kube-system', 'shop-system') }),
      ]),
    ],
  },
  *run(context) {
    const { snapshot } = context;
    const gatekeepers = snapshot.webhooks.filter(
      (each) =>
        each.failurePolicy === 'Fail' &&
        callsOf(snapshot, each).some(({ cell }) => cell.target.api.name === 'pods'),
    );
    const podsOf = new Map(gatekeepers.map((each) => [each, backendPods(snapshot, each)]));

    const others: Webhook[] = [];
    for (const each of gatekeepers) {
      const steps = recoverySteps(snapshot, each, podsOf.get(each) ?? []).map(
        ({ requests, message }) => ({ message, ...intercept(snapshot, each, requests) }),
      );
      const blocked = steps.find(({ intercepted }) => intercepted.length > 0);
      if (blocked) {
        yield deadlock(context, each, each, `${each.webhook} must approve ${blocked.message}`);
      } else {
        others.push(each);
        yield* steps.flatMap(({ gap }) => gap ?? []);
      }
    }

    // One that blocks itself is reported already, and its pairs would only repeat that.
    for (const [a, b] of mutualBlocks(snapshot, others, podsOf)) {
      const message = `${a.webhook} and ${b.webhook} must each approve the pods of the other's backend. If both go down together, neither can start.`;
      yield deadlock(context, a, b, message);
    }
  },
};
