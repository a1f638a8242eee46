// The routes that take a body. What is sent is used for the one answer, and never stored or logged.
import * as z from 'zod';
import { MAX_ERROR_BYTES } from '@/lib/analysis/errors/limit';
import { parseWith } from '@/lib/base/validation';
import { explain, type Explanation } from '@/lib/questions/simulator/explain';
import { explainManifest, type Unexplained } from '@/lib/questions/simulator/inputs';
import { requestShape, userInfoShape } from '@/lib/questions/simulator/request';
import { triage, type Triage } from '@/lib/questions/triage/triage';
import type { ClusterState } from '@/lib/server/cluster-state';
import { parseDocuments } from '@/lib/sources/files/documents';
import { loadedAnalysis, readBody } from './requests';

const explainBody = z.object({ request: requestShape });
const triageBody = z.object({
  error: z.string(),
  namespace: z.string().optional(),
  candidate: z.string().optional(),
});
const manifestBody = z.object({
  manifest: z.string(),
  operation: z.string().optional(),
  namespace: z.string().optional(),
  userInfo: userInfoShape.optional(),
});

export async function answerExplain(cluster: ClusterState, request: Request): Promise<Explanation> {
  const body = parseWith(explainBody, await readBody(request), 'The request');
  return explain(loadedAnalysis(cluster).snapshot, body.request);
}

export async function answerManifest(
  cluster: ClusterState,
  request: Request,
): Promise<(Explanation | Unexplained)[]> {
  const { manifest, ...options } = parseWith(manifestBody, await readBody(request), 'The request');
  return explainManifest(
    loadedAnalysis(cluster).snapshot,
    'manifest',
    parseDocuments('manifest', manifest),
    options,
  );
}

export async function answerTriage(cluster: ClusterState, request: Request): Promise<Triage> {
  // The text grows when it is escaped as JSON.
  const body = await readBody(request, 3 * MAX_ERROR_BYTES);
  const { error, ...choices } = parseWith(triageBody, body, 'The request');
  return triage(loadedAnalysis(cluster), error, choices);
}
