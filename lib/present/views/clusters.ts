import type { Severity } from '@/lib/analysis/checks/severity';
import { envelopeOf, type Analysis, type Envelope } from '@/lib/analysis/report/analysis';
import { auditOf } from '@/lib/analysis/report/findings';
import { headlineOf, type Headline } from '@/lib/analysis/report/headline';
import { incidentsOf, type Incident } from '@/lib/analysis/report/incidents';
import { unique } from '@/lib/base/collections';
import { CONFIGURATION_INPUTS, isKnown, REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { unknownInputs, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { countBySeverity } from '@/lib/present/exports/wording';

export type ClusterStatus = Envelope['cluster'] & {
  /** The worst state among the inputs that an audit needs. */
  readonly state: 'synced' | 'loading' | 'stale' | 'forbidden' | 'error';
  readonly inputs: Envelope['inputs'];
  /** These are unset until the webhook configurations have loaded. */
  readonly webhooks?: number;
  readonly findings?: Readonly<Record<Severity, number>>;
  /** `findings` leaves these out. But what was accepted as a warning may now refuse requests. */
  readonly acceptedCritical?: number;
  readonly notEvaluated?: number;
  /** The verdict's state, and the worst of its incidents. */
  readonly verdict?: Headline['state'];
  readonly incident?: Pick<Incident, 'id' | 'title' | 'severity'>;
  readonly incidents?: number;
  /** What is wrong with `hookscope.yaml`. */
  readonly configError?: string;
};

export interface ClustersDocument {
  readonly schemaVersion: 1;
  readonly clusters: readonly ClusterStatus[];
  /** Why history is not being kept as was asked. */
  readonly historyProblem?: string;
}

function stateOf({ inputs }: Snapshot): ClusterStatus['state'] {
  const required = inputs.filter(({ resource }) => REQUIRED_INPUTS.includes(resource));
  if (required.every(isKnown) && required.some(({ staleSince }) => staleSince)) return 'stale';
  return (
    (['forbidden', 'error', 'loading'] as const).find((state) =>
      required.some((input) => input.state === state),
    ) ?? 'synced'
  );
}

export function clusterStatus(analysis: Analysis): ClusterStatus {
  const { snapshot, settings } = analysis;
  const status = {
    ...envelopeOf(snapshot).cluster,
    state: stateOf(snapshot),
    inputs: snapshot.inputs,
    configError:
      settings.configError && `The last good version stays in use. ${settings.configError}`,
  };
  if (unknownInputs(snapshot, CONFIGURATION_INPUTS).length > 0) return status;
  const { findings, notEvaluated } = auditOf(analysis);

  const incidents = incidentsOf(analysis);
  const [worst] = incidents;
  return {
    ...status,
    verdict: headlineOf(analysis).state,
    incident: worst && { id: worst.id, title: worst.title, severity: worst.severity },
    incidents: incidents.length,
    configError:
      status.configError ?? notEvaluated.find(({ misconfigured }) => misconfigured)?.reason,
    webhooks: snapshot.webhooks.length,
    findings: countBySeverity(findings),
    acceptedCritical: findings.filter((each) => each.severity === 'critical' && each.accepted)
      .length,
    notEvaluated: unique(notEvaluated.map(({ check }) => check)).length,
  };
}

export function clustersDocument(analyses: readonly Analysis[]): ClustersDocument {
  return { schemaVersion: 1, clusters: analyses.map(clusterStatus) };
}
