import { infoOn } from '@/lib/analysis/errors/causes';
import { healthOf, isDown } from '@/lib/analysis/health/backend';
import { derived } from '@/lib/base/derived';
import type { ApiResource, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { callFailuresOf, isFailingNow } from './call-failures';
import { backendOfCallee, convertedResources, nameOfCallee, type Callee } from './callee';
import { impliedFailuresOf } from './same-connection';

/** Whether all calls fail, or only some. */
export type Share = 'all' | 'some';

function shareOf(snapshot: Snapshot, callee: Callee): Share | undefined {
  if (isDown(snapshot, { backend: backendOfCallee(callee) })) return 'all';
  if (impliedFailuresOf(snapshot).has(callee)) return 'all';
  const failure = callFailuresOf(snapshot).get(callee);
  if (!failure || !isFailingNow(failure)) return undefined;
  return failure.isPartial ? 'some' : 'all';
}

function failingAmong<Each extends Callee>(
  snapshot: Snapshot,
  callees: readonly Each[],
): ReadonlyMap<Each, Share> {
  return new Map(
    callees.flatMap((callee) => {
      const share = shareOf(snapshot, callee);
      return share ? [[callee, share] as const] : [];
    }),
  );
}

/** Those whose calls fail now: their backend is down, or calls to them or their address fail. */
export const failingWebhooks = derived((snapshot: Snapshot) =>
  failingAmong(snapshot, snapshot.webhooks),
);

export const failingConversions = derived((snapshot: Snapshot): ReadonlyMap<ApiResource, Share> =>
  failingAmong(snapshot, convertedResources(snapshot)),
);

/** Why a failing webhook's calls fail, in a sentence. */
export function describeFailing(snapshot: Snapshot, webhook: Webhook): string {
  const { state, message } = healthOf(snapshot, webhook.backend);
  if (state === 'down') return message;
  const failure = callFailuresOf(snapshot).get(webhook) ?? impliedFailuresOf(snapshot).get(webhook);
  const [report] = failure?.reports ?? [];
  if (!failure || !report) return "The API server's counters show that its calls fail.";
  const calls =
    failure.callee === webhook
      ? 'Its calls'
      : `It shares its address with ${nameOfCallee(failure.callee)}, whose calls`;
  return `${calls} fail: ${infoOn(report).meaning}`;
}
