// A request stops at its first failed call, so an Event names one webhook of a broken backend.
// Where the connection itself fails, the backend's other webhooks are next.
import type { Cause } from '@/lib/analysis/errors/causes';
import { groupBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { backendUrl, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { callFailuresOf, isFailingNow, type CallFailure } from './call-failures';
import { backendOfCallee, convertedResources, webhooksByName, type Callee } from './callee';
import { countedIn, failuresIn } from './counted';

/** These end a call before its path is sent. A timeout may be one slow handler's. */
const CONNECTION_CAUSES: readonly Cause[] = [
  'connection-refused',
  'unreachable',
  'address-not-allowed',
  'headless-service',
  'plain-http',
  'tls-handshake-failed',
  'unknown-authority',
  'certificate-expired',
  'certificate-name-mismatch',
  'certificate-without-san',
  'client-certificate-required',
];

function connectionOf(callee: Callee): string {
  const backend = backendOfCallee(callee);
  return `${backendUrl(backend).split('/')[2]} ${backend.caBundle}`;
}

const calleesByConnection = derived((snapshot: Snapshot) =>
  groupBy(
    [...[...webhooksByName(snapshot).values()].flat(), ...convertedResources(snapshot)],
    connectionOf,
  ),
);

/** All that are called at the same host and port, and with the same caBundle. */
export function onSameConnection(snapshot: Snapshot, callee: Callee): readonly Callee[] {
  return calleesByConnection(snapshot).get(connectionOf(callee)) ?? [];
}

function hasSucceededSince(snapshot: Snapshot, callee: Callee, time: string): boolean {
  return (countedIn(snapshot).get(callee)?.intervals ?? []).some(
    (each) => Date.parse(each.from) >= Date.parse(time) && failuresIn(each) < each.calls,
  );
}

function isOfConnection(failure: CallFailure): boolean {
  const [report] = failure.reports;
  return (
    report !== undefined &&
    CONNECTION_CAUSES.includes(report.cause) &&
    isFailingNow(failure) &&
    !failure.isPartial
  );
}

/** The callees that are not seen to fail but must, each with the failure that shows it. */
export const impliedFailuresOf = derived((snapshot: Snapshot): ReadonlyMap<Callee, CallFailure> => {
  const seen = callFailuresOf(snapshot);
  const implied = new Map<Callee, CallFailure>();
  for (const failure of [...seen.values()].filter(isOfConnection)) {
    const others = onSameConnection(snapshot, failure.callee).filter((each) => !seen.has(each));
    if (others.some((each) => hasSucceededSince(snapshot, each, failure.first))) continue;
    for (const other of others) implied.set(other, failure);
  }
  return implied;
});
