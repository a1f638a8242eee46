// Hookscope has no cloud client, so it prints each provider's own command.
import { shellQuote } from '@/lib/analysis/fixes/kubectl';
import { clusterProviderOf, type ClusterProvider } from '@/lib/analysis/ownership/providers';
import { timeText } from '@/lib/base/time';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

export interface ExportCommand {
  readonly platform: ClusterProvider | 'Self-managed';
  readonly note: string;
  readonly command: string;
}

/** In milliseconds. */
interface Range {
  readonly from: number;
  readonly to: number;
}

/** The providers' tools put these names into a kubeconfig's context. */
const EKS_CONTEXT = /^arn:aws[\w-]*:eks:(?<region>[\w-]+):\d+:cluster\/(?<name>[\w-]+)$/;
const GKE_CONTEXT = /^gke_(?<project>[\w:.-]+)_(?<location>[a-z0-9-]+)_(?<name>[a-z0-9-]+)$/;

function onEks({ from, to }: Range, context: string): string {
  const { region = '<REGION>', name = '<CLUSTER>' } = EKS_CONTEXT.exec(context)?.groups ?? {};
  const group = shellQuote(`/aws/eks/${name}/cluster`);
  return `aws logs filter-log-events --region ${shellQuote(region)} --output json --log-group-name ${group} --log-stream-name-prefix kube-apiserver-audit --start-time ${from} --end-time ${to}`;
}

function onGke({ from, to }: Range, context: string): string {
  const {
    project = '<PROJECT>',
    name = '<CLUSTER>',
    location,
  } = GKE_CONTEXT.exec(context)?.groups ?? {};
  const filter = [
    'protoPayload.serviceName="k8s.io"',
    `resource.labels.cluster_name="${name}"`,
    location && `resource.labels.location="${location}"`,
    `timestamp>="${timeText(from)}"`,
    `timestamp<="${timeText(to)}"`,
  ];
  const query = filter.filter(Boolean).join(' AND ');
  return `gcloud logging read ${shellQuote(query)} --project ${shellQuote(project)} --format json`;
}

function onAks({ from, to }: Range): string {
  const query = `AKSAuditAdmin | where _ResourceId endswith "/<CLUSTER>" and RequestReceivedTime between (datetime(${timeText(from)}) .. datetime(${timeText(to)}))`;
  return `az monitor log-analytics query --workspace '<WORKSPACE-ID>' --analytics-query ${shellQuote(query)} --output json`;
}

function platformOf({ cluster, configurations }: Snapshot): ClusterProvider | undefined {
  const { id, serverVersion = '' } = cluster;
  if (serverVersion.includes('-eks') || EKS_CONTEXT.test(id)) return 'EKS';
  if (serverVersion.includes('-gke') || GKE_CONTEXT.test(id)) return 'GKE';
  return configurations.map(clusterProviderOf).find(Boolean);
}

/** The likeliest platform comes first. Words in angle brackets are for the reader to fill in. */
export function exportCommands(range: Range, snapshot?: Snapshot): ExportCommand[] {
  const context = snapshot?.cluster.id ?? '';
  const likely = snapshot && platformOf(snapshot);
  const commands: ExportCommand[] = [
    {
      platform: 'Self-managed',
      note: "On each control plane node. The path is the API server's --audit-log-path.",
      command: 'sudo cat /var/log/kubernetes/audit/audit*.log',
    },
    {
      platform: 'EKS',
      note: "The cluster's logging must include the type audit. Custom resources are logged without patches.",
      command: onEks(range, context),
    },
    {
      platform: 'GKE',
      note: 'Writes are always logged, and reads only with Data Access logs.',
      command: onGke(range, context),
    },
    {
      platform: 'AKS',
      note: 'A diagnostic setting must send kube-audit-admin to resource-specific tables. A query gives at most 500,000 rows or about 100 MB, so keep the time short.',
      command: onAks(range),
    },
    {
      platform: 'OpenShift',
      note: 'The default profile logs no patches.',
      command: `oc --context '<YOUR-CONTEXT>' adm node-logs --role master --path kube-apiserver/audit.log`,
    },
  ];
  return commands
    .map((each) => ({ ...each, command: `${each.command} > audit.json` }))
    .sort((a, b) => Number(b.platform === likely) - Number(a.platform === likely));
}
