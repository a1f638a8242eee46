import { isWebhook } from '@/lib/analysis/calls/callee';
import {
  countedCallsOf,
  isNotable,
  MIN_CALLS,
  windowBefore,
} from '@/lib/analysis/calls/counted-calls';
import { callStateOf } from '@/lib/analysis/calls/state';
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type { Check, CheckContext, Observation } from '@/lib/analysis/checks/check';
import { aboutWebhooks, fieldOf, narrowedTo, webhookNames } from '@/lib/analysis/checks/subjects';
import { webhookCells, isCall } from '@/lib/analysis/coverage/coverage';
import { chainTaking, waitFor } from '@/lib/analysis/coverage/slow-chains';
import { everydayFirst } from '@/lib/analysis/outcome/affected';
import { groupBy, unique, uniqueBy } from '@/lib/base/collections';
import { listOf, sentences } from '@/lib/base/words';
import { validator } from '@/lib/model/examples/builders';
import { counters } from '@/lib/model/examples/counters';
import { callsSlowerThan, leastMeanPast, totalOf } from '@/lib/model/snapshot/call-counts';
import { webhookKey, type Snapshot, type Webhook } from '@/lib/model/snapshot/snapshot';
import { LATENCY_BOUNDS, type CallCounts } from '@/lib/model/snapshot/traffic';
import { aboutCallees } from './failures';

const SLOW_SECONDS = 1;
const SLOW_CHAIN_SECONDS = 2;

/** The highest of the histogram's bounds that one call in twenty goes past. */
function boundExceeded(total: CallCounts): number {
  return (
    LATENCY_BOUNDS.findLast((bound) => isNotable(callsSlowerThan(total, bound), total.calls)) ?? 0
  );
}

/** Of the webhooks that answer, and that were called often enough to tell. */
function meanSecondsOf(snapshot: Snapshot): Map<Webhook, number> {
  return new Map(
    [...countedCallsOf(snapshot)].flatMap(([callee, { readAt, intervals }]) => {
      const { calls, totalSeconds = 0 } = totalOf(windowBefore(readAt, intervals));
      const counts =
        isWebhook(callee) && calls >= MIN_CALLS && !callStateOf(snapshot, callee).outage;
      return counts ? [[callee, totalSeconds / calls] as const] : [];
    }),
  );
}

/** Chains that are slow only as a whole: a webhook that is so slow alone has its own finding. */
function* slowChains(context: CheckContext): Iterable<Observation> {
  const means = meanSecondsOf(context.snapshot);
  const meanOf = (webhook: Webhook): number => means.get(webhook) ?? 0;
  const isLink = (webhook: Webhook): boolean =>
    means.has(webhook) && meanOf(webhook) < SLOW_CHAIN_SECONDS;
  if (waitFor([...means.keys()].filter(isLink), meanOf) < SLOW_CHAIN_SECONDS) return;

  const chains = webhookCells(context.snapshot).flatMap((cell) => {
    const called = cell.webhooks.filter(isCall).map(({ webhook }) => webhook);
    const chain = chainTaking(SLOW_CHAIN_SECONDS, called.filter(isLink), cell, meanOf);
    return chain ? { resource: cell.target.api.name, chain } : [];
  });
  // By resource, so that the id stays while the times, and with them the chain, vary.
  const slowestFirst = chains.sort((a, b) => waitFor(b.chain, meanOf) - waitFor(a.chain, meanOf));
  const byChain = groupBy(
    uniqueBy(slowestFirst, ({ resource }) => resource),
    ({ chain }) => chain.map(webhookKey).join(),
  );
  for (const group of byChain.values()) {
    const [{ chain }] = group;
    const resources = everydayFirst(group.map(({ resource }) => resource));
    const slowest = webhookNames(chain.toSorted((a, b) => meanOf(b) - meanOf(a)));
    yield {
      ...narrowedTo(aboutWebhooks(context, resources[0] ?? '', chain), resources),
      severity: 'info',
      message: `A write to ${listOf(resources, 3)} that meets ${slowest} waits ${waitFor(chain, meanOf).toFixed(1)} s for them on average.`,
      evidence: chain.map((webhook) => ({
        field: `mean time of ${webhook.webhook}`,
        value: `${meanOf(webhook).toFixed(2)} s`,
      })),
      fix: {
        summary: 'Mutating webhooks run in turn. Speed up the slowest, or narrow their rules.',
      },
    };
  }
}

export const callsSlow: Check = {
  id: 'calls-slow',
  family: 'observed',
  title: 'Calls to a webhook are slow',
  flag: 'Slow calls',
  inputs: ['discovery'],
  needsRuntimeState: true,
  needsCounters: true,
  runbook: {
    severity: 'Info. Warning when the slow calls take over half of `timeoutSeconds` on average.',
    meaning:
      "In the last 5 minutes, one call in twenty took over 1 s, or over half the webhook's timeout. The API server's histogram has bounds at 0.5, 1, 2.5, 10 and 25 s, so the finding gives the bound that was passed, and from the histogram's sum the least that those calls took on average. It also reports a chain whose mean times add up to 2 s or more for one write.",
    impact:
      'Every matching write waits that long. A little more load turns the slow calls into timeouts.',
    diagnosis:
      "Look at the CPU limits of the backend's pods, and at what its handler calls in turn.",
    mitigation:
      'Give the backend more CPU or more replicas, or narrow the rules so that it sees fewer requests.',
    ignoreWhen:
      'The handler does slow work by design, such as verifying an image, and the timeout allows for it.',
  },
  example: {
    given: [validator()],
    counters: [counters([{ calls: 40, seconds: 2 }])],
    faulty: [],
    fixed: [],
  },
  *run(context) {
    const { snapshot } = context;
    const slow = unique(countedCallsOf(snapshot).values()).flatMap((counted) => {
      const webhooks = counted.callees.filter(isWebhook);
      const total = totalOf(windowBefore(counted.readAt, counted.intervals));
      const seconds = boundExceeded(total);
      const timeout = Math.max(...webhooks.map(({ timeoutSeconds }) => timeoutSeconds));
      // No bound lies between 2.5 s and the default timeout, so only the sum tells how near they come.
      const mean = seconds > 0 ? leastMeanPast(total, seconds) : 0;
      const isNearTimeout = mean >= timeout / 2;
      // Calls that time out are failures, and have their own finding.
      const isFailing = webhooks.some((webhook) => callStateOf(snapshot, webhook).outage);
      const isSlow =
        webhooks.length > 0 && !isFailing && (seconds >= SLOW_SECONDS || isNearTimeout);
      return isSlow ? [{ webhooks, seconds, mean, timeout, isNearTimeout }] : [];
    });
    const keyOf = ({ webhooks }: (typeof slow)[number]): string =>
      unique(webhooks.map(({ backend }) => backendKey(backend))).join('+');
    for (const [key, group] of groupBy(slow, keyOf)) {
      const [{ seconds, mean, timeout, isNearTimeout }] = group.sort(
        (a, b) => b.mean / b.timeout - a.mean / a.timeout,
      );
      const webhooks = group.flatMap((each) => each.webhooks);
      yield {
        ...aboutCallees(context, key, webhooks),
        severity: isNearTimeout ? 'warning' : 'info',
        isNearTimeout: isNearTimeout || undefined,
        message: sentences(
          `At least one call in twenty to ${webhookNames(webhooks)} takes over ${seconds} s, and the timeout is ${timeout} s.`,
          Math.floor(mean) > seconds &&
            `Those calls take at least ${Math.floor(mean)} s on average.`,
          group.some((each) => each.webhooks.length > 1) &&
            'Webhooks with the same name share these counters, so it may be only one of them.',
        ),
        evidence: group.flatMap((each) =>
          each.webhooks.map((webhook) => ({
            field: fieldOf(webhook, 'timeoutSeconds'),
            value: `${webhook.timeoutSeconds}, with calls of over ${each.seconds} s`,
          })),
        ),
        fix: { summary: 'Give the backend more CPU or more replicas, or narrow the rules.' },
      };
    }
    yield* slowChains(context);
  },
};
