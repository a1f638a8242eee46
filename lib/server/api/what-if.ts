import { UserError } from '@/lib/base/errors';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { whatIf, type WhatIfDiff } from '@/lib/questions/what-if/what-if';
import type { ClusterState } from '@/lib/server/cluster-state';
import { MAX_UPLOAD_BYTES } from '@/lib/sources/files/limits';
import { loadedAnalysis, queryOf } from './requests';
import { receive } from './work/transfer';

export function asksWhatIf(request: Request): boolean {
  const { without, kubernetes } = queryOf(request);
  return request.method !== 'POST' || Boolean(without || kubernetes);
}

export async function answerWhatIf(cluster: ClusterState, request: Request): Promise<WhatIfDiff> {
  const { without, kubernetes } = queryOf(request);
  if (!without && !kubernetes) {
    throw new UserError(
      'Give the parameter without or kubernetes, or POST manifests or a snapshot.',
    );
  }
  await receive(request, MAX_UPLOAD_BYTES, (size) => {
    if (size > 0) throw new UserError('With the parameter without or kubernetes, send no body.');
  });
  const scenario = { without: without ? [without] : [], kubernetes: kubernetes || undefined };
  return whatIf(loadedAnalysis(cluster, REQUIRED_INPUTS), scenario);
}
