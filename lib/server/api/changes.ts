import type { Query } from '@/lib/model/links/links';
import { instant, oneOf, parseParameters, searchText } from '@/lib/present/views/parameters';
import { changesDocument } from '@/lib/questions/changes/changes-document';
import type { ClusterState } from '@/lib/server/cluster-state';

const PARAMETERS = {
  from: instant,
  to: instant,
  subject: searchText,
  format: oneOf('format', ['json', 'markdown']),
};
const LIMIT = 2000;

export function answerChanges(cluster: ClusterState, query: Query): object {
  const { format, ...search } = parseParameters(PARAMETERS, query);
  const document = changesDocument(cluster.id, cluster.history(), { ...search, limit: LIMIT });
  return document;
}
