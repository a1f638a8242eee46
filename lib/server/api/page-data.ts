// The routes under /api/views. They serve the dashboard's pages, and change with them.
import { own } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import type { ClusterState } from '@/lib/server/cluster-state';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { unknownInputs } from '@/lib/model/snapshot/snapshot';
import { trafficOf, type Traffic } from '@/lib/questions/traffic/traffic';
import { changesView, type ChangesView } from '@/lib/present/views/changes';
import { differencesView, type Difference } from '@/lib/present/views/fleet';
import { typesFor } from '@/lib/present/views/matrix-filter';
import { VIEWS, VIEWS_WITHOUT_CLUSTER } from '@/lib/present/views/views';
import { clusterFor, loadedAnalysis, queryOf } from './requests';

export type PageData = { [Name in keyof typeof VIEWS]: ReturnType<(typeof VIEWS)[Name]> } & {
  changes: ChangesView;
  differences: readonly Difference[];
  traffic: Traffic;
};

export async function pageData(
  clusters: readonly ClusterState[],
  request: Request,
): Promise<object> {
  const name = new URL(request.url).pathname.split('/').at(-1) ?? '';
  const query = queryOf(request);
  if (name === 'differences') return differencesView(clusters.map((each) => each.analysis()));

  const cluster = clusterFor(clusters, request);
  if (name === 'changes') return changesView(cluster.analysis().snapshot, cluster.timeline());
  if (name === 'traffic') {
    return trafficOf(await cluster.metrics(), {
      webhook: query.name ?? '',
      type: typesFor(query)[0] ?? 'validating',
    });
  }

  const view = own(VIEWS, name);
  if (!view) throw new UserError(`There is no view "${name}".`, 'not-found');
  // With one type of configuration readable, a page can show the other as unknown.
  const seesNothing =
    unknownInputs(cluster.analysis().snapshot, CONFIGURATION_INPUTS).length ===
    CONFIGURATION_INPUTS.length;
  return view(
    loadedAnalysis(
      cluster,
      seesNothing && !VIEWS_WITHOUT_CLUSTER.includes(name) ? CONFIGURATION_INPUTS : [],
    ),
    query,
  );
}
