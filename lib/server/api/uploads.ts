// The routes that compare files with a cluster. What is sent is never stored or logged.
import type { Analysis } from '@/lib/analysis/report/analysis';
import { UserError } from '@/lib/base/errors';
import { listOf } from '@/lib/base/words';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { comparisonView, type ComparisonView } from '@/lib/present/views/comparison';
import { against, proposing, type Comparison } from '@/lib/questions/diff/compare';
import { diff, type Diff } from '@/lib/questions/diff/diff';
import type { ClusterState } from '@/lib/server/cluster-state';
import { MAX_UPLOAD_BYTES } from '@/lib/sources/files/limits';
import { parseUploads, type Upload } from '@/lib/sources/files/read-manifests';
import { loadedAnalysis, queryOf, readBytes } from './requests';

/** The body is one file, or a form of several. */
async function readUploads(request: Request): Promise<Upload[]> {
  const bytes = await readBytes(request, MAX_UPLOAD_BYTES);
  const type = request.headers.get('content-type') ?? '';
  if (!type.startsWith('multipart/form-data')) {
    return [{ name: queryOf(request).name ?? 'upload', bytes }];
  }
  const form = await new Response(bytes as BodyInit, { headers: { 'content-type': type } })
    .formData()
    .catch(() => {
      throw new UserError('The body is not the multipart form that its Content-Type announces.');
    });
  return Promise.all(
    [...form].map(async ([field, value]) =>
      typeof value === 'string'
        ? { name: field, bytes: Buffer.from(value) }
        : { name: value.name, bytes: new Uint8Array(await value.arrayBuffer()) },
    ),
  );
}

/** A snapshot is compared with now. Manifests are laid over now. */
async function compareUploads(
  cluster: ClusterState,
  request: Request,
): Promise<{ comparison: Comparison; caption: string; current: Analysis }> {
  const uploads = await readUploads(request);
  const { capture, isSnapshot, notes } = parseUploads(uploads, { now: new Date() });
  const current = loadedAnalysis(cluster, REQUIRED_INPUTS);
  const comparison = (isSnapshot ? against : proposing)(current, capture);
  const { id, observedAt } = capture.cluster;
  return {
    current,
    comparison: { ...comparison, notes: [...(comparison.notes ?? []), ...notes] },
    caption: isSnapshot
      ? `What has changed since the snapshot of ${id} at ${observedAt}`
      : `What would change if you applied ${listOf(uploads.map(({ name }) => name))}`,
  };
}

export async function answerDiff(cluster: ClusterState, request: Request): Promise<Diff> {
  return diff((await compareUploads(cluster, request)).comparison);
}

export async function answerUpload(
  cluster: ClusterState,
  request: Request,
): Promise<ComparisonView> {
  const { comparison, caption, current } = await compareUploads(cluster, request);
  return comparisonView(comparison, caption, current);
}
