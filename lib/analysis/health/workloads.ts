import { selects } from '@/lib/analysis/admission/labels';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Labels, WorkloadObject } from '@/lib/model/snapshot/objects';
import { backendName, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';

export function podLabelsOf({ spec }: WorkloadObject): Labels {
  return spec?.template?.metadata?.labels ?? {};
}

export function serviceSelectorOf(snapshot: Snapshot, backend: Backend): Labels | undefined {
  const selector = lookup(snapshot).services.get(backendName(backend))?.spec?.selector;
  return selector && Object.keys(selector).length > 0 ? selector : undefined;
}

/** The workloads whose pods the backend's Service selects. */
export function workloadsBehind(snapshot: Snapshot, backend: Backend): WorkloadObject[] {
  const matchLabels = serviceSelectorOf(snapshot, backend);
  if (!matchLabels) return [];
  const nearby = lookup(snapshot).workloadsByNamespace.get(backend.service?.namespace) ?? [];
  return nearby.filter((workload) => selects({ matchLabels }, { labels: podLabelsOf(workload) }));
}
