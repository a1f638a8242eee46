import { chainTaking, waitFor } from '@/lib/analysis/coverage/slow-chains';
import { groupBy, sumOf, unique } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/words';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhooks, fieldOf, narrowedTo, webhookNames } from '@/lib/analysis/checks/subjects';
import { webhookCells, isCall, type WebhookCell } from '@/lib/analysis/coverage/coverage';
import { mutating, validator, webhook } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import type { ConfigurationObject } from '@/lib/model/snapshot/objects';
import type { Webhook } from '@/lib/model/snapshot/snapshot';

const DEADLINE_SECONDS = 34;

const timeoutOf = ({ timeoutSeconds }: Webhook): number => timeoutSeconds;

function chainPastDeadline(webhooks: readonly Webhook[], cell: WebhookCell): Webhook[] | undefined {
  return chainTaking(DEADLINE_SECONDS, webhooks, cell, timeoutOf);
}

const mayReachDeadline = memoize(
  (entries: WebhookCell['webhooks']) =>
    sumOf(entries, ({ webhook }) => timeoutOf(webhook)) >= DEADLINE_SECONDS,
);

function slowChainIn(
  cell: WebhookCell,
): { cell: WebhookCell; chain: Webhook[]; failsOpen: boolean }[] {
  const called = cell.webhooks.filter(isCall).map((entry) => entry.webhook);
  const failingOpen = chainPastDeadline(
    called.filter(({ failurePolicy }) => failurePolicy === 'Ignore'),
    cell,
  );
  const chain = failingOpen ?? chainPastDeadline(called, cell);
  return chain ? [{ cell, chain, failsOpen: failingOpen !== undefined }] : [];
}

function pairWaiting(timeoutSeconds: number): ConfigurationObject[] {
  const settings = { failurePolicy: 'Ignore', timeoutSeconds } as const;
  return [mutating([webhook(settings)]), validator(settings)];
}

export const timeoutsAddUp: Check = {
  id: 'timeouts-add-up',
  family: 'lockouts',
  title: 'Timeouts add up to the deadline',
  flag: 'Timeouts add up',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Warning when the `Ignore` webhooks alone reach the deadline, else info.',
    meaning:
      'For one request, the timeouts of the mutating webhooks plus the slowest validating one reach the 34 s that the API server allows a write.',
    impact:
      'If those backends hang together, as they do when the network fails, the request ends with a 504 that names no webhook. `failurePolicy: Ignore` does not save it.',
    diagnosis:
      "Open the resource to see its chain. Each webhook's page shows how long its calls really take.",
    mitigation: 'Lower `timeoutSeconds`. Most webhooks answer within milliseconds.',
    ignoreWhen: 'The webhooks are `Fail`, so a hanging backend refuses the request anyway.',
  },
  example: { faulty: pairWaiting(30), fixed: pairWaiting(5) },
  *run(context) {
    const chains = webhookCells(context.snapshot)
      .filter(({ webhooks }) => mayReachDeadline(webhooks))
      .flatMap(slowChainIn);
    const byConfigurations = groupBy(chains, ({ chain }) =>
      unique(chain.map((each) => `${each.type}:${each.configuration}`)).join('+'),
    );
    for (const [key, group] of byConfigurations) {
      const { chain, failsOpen } = group.find((each) => each.failsOpen) ?? group[0];
      const webhooks = unique(group.flatMap((each) => each.chain));
      const resources = unique(group.map(({ cell }) => cell.target.api.name));
      const although = failsOpen ? ' although they all fail open' : '';
      yield {
        ...narrowedTo(aboutWebhooks(context, key, webhooks), resources),
        severity: failsOpen ? 'warning' : 'info',
        message: `A write to ${listOf(resources, 3)} can wait ${waitFor(chain, timeoutOf)} s for ${webhookNames(chain)}. It times out at ${DEADLINE_SECONDS} s${although}.`,
        evidence: webhooks.map((each) => ({
          field: fieldOf(each, 'timeoutSeconds'),
          value: String(each.timeoutSeconds),
        })),
        fix: {
          summary: `Lower timeoutSeconds until the chain stays under ${DEADLINE_SECONDS} s.`,
          withheld:
            'A timeout below what a webhook really needs makes its calls fail. See its observed traffic first.',
        },
      };
    }
  },
};
