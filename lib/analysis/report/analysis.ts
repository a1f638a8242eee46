import type { CheckContext } from '@/lib/analysis/checks/check';
import { kubectlFor, type KubectlTarget } from '@/lib/analysis/fixes/kubectl';
import { memoize } from '@/lib/base/memoize';
import { timeText } from '@/lib/base/time';
import type { Config } from '@/lib/model/config/config';
import { configIn } from '@/lib/model/config/in-cluster';
import { inCluster } from '@/lib/model/links/links';
import { buildSnapshot } from '@/lib/model/snapshot/build';
import type { Capture } from '@/lib/model/snapshot/capture';
import type { Input } from '@/lib/model/snapshot/inputs';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

export interface Settings {
  readonly config: Config;
  /** Why the latest `hookscope.yaml` was refused, while `config` is an earlier one. */
  readonly configError?: string;
  readonly target: KubectlTarget;
  /** Makes the links in documents absolute. */
  readonly publicUrl?: string;
}

/** When a finding was first seen. */
export interface Onset {
  readonly from: string;
  /** It was firing already when its check could first look, so it began at some time before. */
  readonly beganUnseen?: true;
}

/** One capture, ready to be asked about. Answers are computed on demand, and kept with it. */
export interface Analysis extends CheckContext {
  readonly capture: Capture;
  readonly settings: Settings;
  /** Only a server, which has a history, knows this. */
  readonly onsetOf?: (finding: { id: string; check: string }) => Onset | undefined;
  /** The open incident that any of these findings belongs to. Likewise only on a server. */
  readonly ongoing?: (findings: readonly string[]) => (Onset & { id: string }) | undefined;
}

const kubectlIn = memoize(({ target }: Settings) => kubectlFor(target));

/** With an analysis of much the same objects as `previous`, only what differs is worked out again. */
export function analyse(capture: Capture, settings: Settings, previous?: Analysis): Analysis {
  return {
    capture,
    settings,
    snapshot: buildSnapshot(capture, previous?.snapshot),
    config: configIn(settings.config, capture.cluster.id),
    kubectl: kubectlIn(settings),
  };
}

/** A page of this cluster, as a document links to it. */
export function linkTo({ settings, snapshot }: Analysis, page: string): string {
  return (settings.publicUrl ?? '') + inCluster(page, snapshot.cluster.id);
}

/** When the first of some failures was, by Hookscope's clock, which the history follows. */
export function onsetOfFailures({ cluster }: Snapshot, { first }: { first: string }): Onset {
  return { from: timeText(Date.parse(first) - 1000 * (cluster.clockOffsetSeconds ?? 0)) };
}

/** What every JSON document starts with: which cluster, when, and how much of it was seen. */
export interface Envelope {
  readonly schemaVersion: 1;
  readonly cluster: Snapshot['cluster'] & { readonly complete: boolean };
  readonly inputs: readonly Input[];
}

export function envelopeOf({ cluster, complete, inputs }: Snapshot): Envelope {
  return { schemaVersion: 1, cluster: { ...cluster, complete }, inputs };
}
