import { groupBy, unique } from '@/lib/base/collections';
import { count, listOf } from '@/lib/base/words';
import {
  isCall,
  type Cell,
  type PolicyEntry,
  type Role,
  type WebhookEntry,
} from '@/lib/analysis/coverage/coverage';
import {
  isEnforced,
  isWeak,
  stateOfEntry,
  versionsWithoutConversion,
  type Lane,
} from '@/lib/analysis/coverage/lanes';
import { healthOf } from '@/lib/analysis/health/backend';
import { links } from '@/lib/model/links/links';
import { CONFIGURATION_INPUTS, POLICY_INPUTS } from '@/lib/model/snapshot/inputs';
import type { Operation } from '@/lib/model/snapshot/objects';
import { unknownInputs, type Snapshot, type WebhookType } from '@/lib/model/snapshot/snapshot';

/** A webhook or policy in a chain, with the reason for its part. */
export interface ChainLink extends Lane {
  readonly name: string;
  readonly href?: string;
  readonly type: WebhookType;
  readonly isPolicy: boolean;
  readonly reason: string;
}

/** The operations of an endpoint that meet the same chain. */
export interface Chain {
  readonly operations: readonly Operation[];
  readonly links: readonly ChainLink[];
}

export interface EndpointView {
  readonly version: string;
  readonly subresource: string;
  readonly alerts: readonly { readonly severity: 'critical' | 'warning'; readonly text: string }[];
  readonly chains: readonly Chain[];
  /** What an empty chain means, which depends on what could be read. */
  readonly whenEmpty: string;
}

function webhookLink(snapshot: Snapshot, cell: Cell, entry: WebhookEntry): ChainLink {
  const { webhook, verdict, role } = entry;
  const health = healthOf(snapshot, webhook.backend);
  const details = [
    verdict.message,
    role === 'conditional' &&
      verdict.match?.converted &&
      `It is sent ${verdict.match.sent.version}.`,
    role === 'skipped' &&
      verdict.reason === 'exact-version' &&
      'Another webhook of its backend covers this version.',
    isCall(entry) && health.state === 'down' && health.message,
    isCall(entry) && webhook.failurePolicy === 'Ignore' && 'It fails open.',
  ];
  return {
    name: webhook.webhook,
    href: links.webhook(webhook),
    type: webhook.type,
    isPolicy: false,
    state: stateOfEntry(snapshot, cell, entry),
    ...(isCall(entry) && isWeak(entry) && { weak: true }),
    reason: details.filter(Boolean).join(' '),
  };
}

const IDLE_POLICY_STATES: Partial<Record<Role, Lane['state']>> = {
  refused: 'refusing',
  unknown: 'unknown',
};

function policyLink(entry: PolicyEntry): ChainLink {
  const { policy, binding, verdict, role } = entry;
  const actions = binding.actions.length > 0 ? ` (${binding.actions.join(', ')})` : '';
  return {
    name: policy.name,
    type: policy.type,
    isPolicy: true,
    state: isCall(entry) ? 'policy' : (IDLE_POLICY_STATES[role] ?? 'none'),
    ...(!isEnforced(entry) && { weak: true }),
    reason: `${verdict.message} Bound by ${binding.name}${actions}.`,
  };
}

/** Within each type, the API server runs policies before webhooks. */
function linksOf(snapshot: Snapshot, cell: Cell): ChainLink[] {
  const all = [
    ...cell.policies.map(policyLink),
    ...cell.webhooks.map((entry) => webhookLink(snapshot, cell, entry)),
  ];
  return [
    ...all.filter(({ type }) => type === 'mutating'),
    ...all.filter(({ type }) => type === 'validating'),
  ];
}

function alertsOn(
  snapshot: Snapshot,
  { endpoint }: Cell,
  chains: readonly Chain[],
): EndpointView['alerts'] {
  const named = (state: Lane['state']): string[] =>
    unique(
      chains.flatMap((chain) =>
        chain.links.filter((link) => link.state === state).map(({ name }) => name),
      ),
    );
  const [refusing, failingOpen, bypassed] = [
    named('refusing'),
    named('failing-open'),
    named('bypassed'),
  ];
  const alerts = [
    versionsWithoutConversion(snapshot, endpoint).includes(endpoint.version) &&
      ({
        severity: 'critical',
        text: `Requests in ${endpoint.version} fail, because the conversion webhook is down.`,
      } as const),
    refusing.length > 0 &&
      ({
        severity: 'critical',
        text: `Requests that match ${listOf(refusing)} are being refused.`,
      } as const),
    failingOpen.length > 0 &&
      ({
        severity: 'warning',
        text: `Requests pass unchecked by ${listOf(failingOpen)}, whose backend is down.`,
      } as const),
    bypassed.length > 0 &&
      ({
        severity: 'warning',
        text: `Writes through ${endpoint.version} skip ${count(bypassed.length, 'webhook')} written for another version of the same objects.`,
      } as const),
  ];
  return alerts.filter((alert) => alert !== false);
}

function whenEmpty(snapshot: Snapshot): string {
  if (unknownInputs(snapshot, CONFIGURATION_INPUTS).length > 0) {
    return 'Unknown: some webhook configurations could not be read.';
  }
  if (unknownInputs(snapshot, POLICY_INPUTS).length > 0) {
    return 'No webhook. Admission policies could not be read.';
  }
  return snapshot.complete ? 'No webhook or policy.' : 'No webhook or policy in these manifests.';
}

/** `cells` are the operations of one endpoint. */
export function endpointView(snapshot: Snapshot, cells: readonly [Cell, ...Cell[]]): EndpointView {
  const each = cells.map((cell) => ({ operation: cell.operation, links: linksOf(snapshot, cell) }));
  const chains = [...groupBy(each, (chain) => JSON.stringify(chain.links)).values()].map(
    (alike) => ({
      operations: alike.map(({ operation }) => operation),
      links: alike[0].links,
    }),
  );
  const { version, subresource } = cells[0].endpoint;
  return {
    version,
    subresource,
    alerts: alertsOn(snapshot, cells[0], chains),
    chains,
    whenEmpty: whenEmpty(snapshot),
  };
}
