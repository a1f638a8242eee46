// A fix as a change to the files that the cluster is made from, where a kubectl patch would not last.
import { editsOf, type Edit, type PolicyEdit } from '@/lib/analysis/fixes/fix';
import type { Finding } from '@/lib/analysis/report/findings';
import { configurationFor, lookup } from '@/lib/model/snapshot/lookup';
import {
  configurationKind,
  webhookKey,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import { toYaml } from '@/lib/present/exports/yaml';

export interface SourceChange {
  readonly tool: 'kustomize' | 'kubebuilder' | 'hookscope';
  readonly title: string;
  readonly text: string;
}

type WebhookEdit = Extract<Edit, { action: 'patch' }>;

/** controller-runtime derives it from the group, version and kind. */
const KUBEBUILDER_PATH = /^\/(mutate|validate)-[a-z0-9-]*-v\d[a-z0-9]*-[a-z0-9]+$/;
const DEFAULT_TIMEOUT_SECONDS = 10;

/** Kustomize's strategic merge would move the webhook to the front, and mutators run in list order. */
function webhookPatch(
  snapshot: Snapshot,
  { type, configuration, webhook, set }: WebhookEdit,
): object {
  const { webhooks = [] } = lookup(snapshot).configurations.get(`${type}:${configuration}`) ?? {};
  const path = `/webhooks/${webhooks.findIndex((each) => each.webhook === webhook)}`;
  return {
    target: { kind: configurationKind(type), name: configuration },
    patch: toYaml([
      { op: 'test', path: `${path}/name`, value: webhook },
      ...Object.entries(set).map(([field, value]) => ({
        op: 'add',
        path: `${path}/${field}`,
        value,
      })),
    ]),
  };
}

function policyPatch({ kind, name, spec }: PolicyEdit): object {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  return { target: { kind, name }, patch: toYaml({ apiVersion, kind, metadata: { name }, spec }) };
}

/** The Kubebuilder marker that generates this webhook. Undefined if no single marker can. */
function markerOf(snapshot: Snapshot, webhook: Webhook): string | undefined {
  const [rule, another] = webhook.rules;
  if (!rule || another || !KUBEBUILDER_PATH.test(webhook.backend.path)) return undefined;
  const { admissionReviewVersions = ['v1'] } =
    configurationFor(snapshot, webhook).object.webhooks?.find(
      ({ name }) => name === webhook.webhook,
    ) ?? {};
  const settings = {
    path: webhook.backend.path,
    mutating: webhook.type === 'mutating',
    failurePolicy: webhook.failurePolicy.toLowerCase(),
    matchPolicy: webhook.matchPolicy,
    sideEffects: webhook.sideEffects,
    groups: rule.apiGroups.map((group) => group || '""').join(';'),
    resources: rule.resources.join(';'),
    verbs: rule.operations.join(';').toLowerCase(),
    versions: rule.apiVersions.join(';'),
    name: webhook.webhook,
    admissionReviewVersions: admissionReviewVersions.join(';'),
    ...(webhook.timeoutSeconds !== DEFAULT_TIMEOUT_SECONDS && {
      timeoutSeconds: webhook.timeoutSeconds,
    }),
    ...(webhook.reinvocationPolicy === 'IfNeeded' && { reinvocationPolicy: 'IfNeeded' }),
  };
  const text = Object.entries(settings).map(([key, value]) => `${key}=${value}`);
  // A line break in a file's value would end the comment, and the rest would be Go.
  return `// +kubebuilder:webhook:${text.join()}`.replace(/\s*[\r\n]\s*/g, ' ');
}

function markersFor(snapshot: Snapshot, edits: readonly Edit[]): string[] {
  return edits.flatMap((edit) => {
    // A marker has no selectors: Kubebuilder projects set those with Kustomize.
    if (edit.action !== 'patch' || edit.set.namespaceSelector) return [];
    const webhook = lookup(snapshot).webhooks.get(webhookKey(edit));
    return (webhook && markerOf(snapshot, { ...webhook, ...edit.set })) ?? [];
  });
}

export function sourceChangesFor(snapshot: Snapshot, finding: Finding): SourceChange[] {
  // The undo of a mitigation restores what the files already say.
  const commands = finding.check === 'mitigation-in-place' ? [] : (finding.fix.commands ?? []);
  const edits = commands.flatMap(editsOf);
  const patches = edits.flatMap((edit) => {
    if (edit.action === 'patch-spec') return policyPatch(edit);
    return edit.action === 'patch' ? webhookPatch(snapshot, edit) : [];
  });
  const changes: SourceChange[] = [
    {
      tool: 'kustomize',
      title: 'To fix it for good, add to kustomization.yaml',
      text: patches.length > 0 ? toYaml({ patches }) : '',
    },
    {
      tool: 'kubebuilder',
      title: "Or replace the webhook's marker, and run make manifests",
      text: markersFor(snapshot, edits).join('\n'),
    },
    {
      tool: 'hookscope',
      title: 'To live with it, add to hookscope.yaml',
      text:
        finding.accepted || finding.impact
          ? ''
          : toYaml({ accepted: [{ finding: finding.id, reason: 'Say why.' }] }),
    },
  ];
  return changes.filter(({ text }) => text);
}
