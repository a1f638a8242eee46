import { UserError } from '@/lib/base/errors';
import { listOf } from '@/lib/base/words';
import type { Query } from '@/lib/model/links/links';
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { ClusterState } from '@/lib/server/cluster-state';
import { requireInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS, type InputName } from '@/lib/model/snapshot/inputs';
import { parseJson } from '@/lib/sources/files/parse-json';
import { tooLarge } from '@/lib/sources/files/limits';
import { decode, readUpTo } from '@/lib/sources/files/read-text';

const NAME = 'The request';

/** etcd stores no object above 1.5 MB, and an update has two. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;

export function queryOf(request: Request): Query {
  return Object.fromEntries(new URL(request.url).searchParams);
}

/** With no `cluster` parameter: the first. An unknown id is an error, never another cluster. */
export function clusterFor(clusters: readonly ClusterState[], request: Request): ClusterState {
  const id = queryOf(request).cluster;
  const cluster = id ? clusters.find((each) => each.id === id) : clusters[0];
  if (cluster) return cluster;
  const ids = clusters.map((each) => each.id);
  const message = `This Hookscope does not watch "${id}". It watches ${listOf(ids, 10)}.`;
  throw new UserError(message, 'unknown-cluster');
}

export function loadedAnalysis(
  cluster: ClusterState,
  needed: readonly InputName[] = CONFIGURATION_INPUTS,
): Analysis {
  const analysis = cluster.analysis();
  requireInputs(analysis.snapshot, needed);
  return analysis;
}

export async function readBytes(request: Request, maxBytes: number): Promise<Uint8Array> {
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge(NAME, maxBytes);
  return readUpTo(maxBytes, NAME, (request.body ?? []) as AsyncIterable<Uint8Array>);
}

export async function readBody(request: Request, maxBytes = MAX_BODY_BYTES): Promise<unknown> {
  const text = decode(NAME, await readBytes(request, maxBytes));
  const [document, ...more] = parseJson(NAME, text);
  if (!document || more.length > 0) throw new UserError('The body must be one JSON object.');
  return document.value;
}
