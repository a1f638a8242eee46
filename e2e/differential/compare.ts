import { isDeepStrictEqual } from 'node:util';
import { cellsIn, isCall } from '@/lib/analysis/coverage/coverage';
import { callOf, type Call } from '@/lib/analysis/report/coverage-document';
import type { Explanation } from '@/lib/questions/simulator/explain';
import { toAdmissionRequest } from '@/lib/questions/simulator/request';
import { webhookKey, type Snapshot, type WebhookRef } from '@/lib/model/snapshot/snapshot';
import type { Observation } from './observe';

function callText(call: Call): string {
  return `${webhookKey(call)} ${call.sentVersion}`;
}

/** Validating webhooks run at once, so their order means nothing. */
function inOrder(calls: readonly string[]): string[] {
  const isMutating = (call: string): boolean => call.startsWith('mutating');
  return [...calls.filter(isMutating), ...calls.filter((call) => !isMutating(call)).sort()];
}

export function simulatorFaults(
  snapshot: Snapshot,
  { called, undecided, refused }: Explanation,
  { calls, refusal }: Observation,
): string[] {
  const isQuoted = (ref: WebhookRef): boolean =>
    snapshot.webhooks.some(
      (webhook) =>
        webhookKey(webhook) === webhookKey(ref) &&
        webhook.failurePolicy === 'Fail' &&
        webhook.matchConditions.some(({ expression }) => refusal?.includes(`'${expression}'`)),
    );
  const expected = inOrder(called.map(callText));
  const actual = inOrder(
    calls.filter((call) => !undecided.some((ref) => call.startsWith(`${webhookKey(ref)} `))),
  );
  // An undecided condition that turns out to fail cuts the chain short.
  if (undecided.some(isQuoted)) {
    const isStart = isDeepStrictEqual(actual, expected.slice(0, actual.length));
    return isStart ? [] : [`called ${actual.join()}, which does not begin ${expected.join()}`];
  }

  const [refuser] = refused;
  const faults = [];
  if (!isDeepStrictEqual(actual, expected)) {
    faults.push(`called [${actual.join()}], not [${expected.join()}]`);
  }
  if (refuser ? !isQuoted(refuser) : refusal) {
    faults.push(`refusal is ${refusal}, not ${refuser?.message}`);
  }
  return faults;
}

/** Holds the request's cell to it twice: as the whole cluster's, and as its namespace's. */
export function coverageFaults(snapshot: Snapshot, observed: Observation): string[] {
  const { endpoint, operation, namespace } = toAdmissionRequest(snapshot, observed.request);
  return [undefined, namespace].flatMap((chosen) => {
    const entries = cellsIn(snapshot, endpoint.api, chosen)
      .filter((cell) => cell.operation === operation && isDeepStrictEqual(cell.endpoint, endpoint))
      .flatMap((cell) => cell.webhooks)
      .map((entry) => ({ ...entry, call: callText(callOf(entry.webhook, entry.verdict)) }));
    const unlisted = observed.calls.filter(
      (call) => !entries.some((entry) => isCall(entry) && entry.call === call),
    );
    const promised = observed.refusal
      ? []
      : entries.filter(({ verdict }) => ['called', 'refused'].includes(verdict.outcome));
    const unkept = promised.filter(({ call }) => !observed.calls.includes(call));
    return [
      ...unlisted.map((call) => `the cell lacks ${call}`),
      ...unkept.map(({ call, role }) => `the cell wrongly has ${call} as ${role}`),
    ];
  });
}
