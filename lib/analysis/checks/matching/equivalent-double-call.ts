import { canAllSelect } from '@/lib/analysis/admission/labels';
import { matchRules } from '@/lib/analysis/admission/rules';
import type { Check, CheckContext } from '@/lib/analysis/checks/check';
import { aboutWebhooks, fieldOf } from '@/lib/analysis/checks/subjects';
import {
  webhookCells,
  callsOf,
  isCall,
  type WebhookCell,
  type WebhookEntry,
} from '@/lib/analysis/coverage/coverage';
import { areSiblings } from '@/lib/analysis/coverage/siblings';
import { setField } from '@/lib/analysis/fixes/commands';
import type { Fix } from '@/lib/analysis/fixes/fix';
import { whoRevertsField } from '@/lib/analysis/fixes/remedies';
import { groupBy, unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { rule, validating, webhook } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import type { ConfigurationObject, MatchPolicy } from '@/lib/model/snapshot/objects';
import { backendName, type Webhook } from '@/lib/model/snapshot/snapshot';

/** Each was written for a version that the other does not name, and both can see one request. */
function arePerVersion(
  a: WebhookEntry,
  b: WebhookEntry,
  { target, operation }: WebhookCell,
): boolean {
  const namesVersionOf = (one: WebhookEntry, other: WebhookEntry): boolean =>
    matchRules(one.webhook.rules, { ...target, ...other.verdict.match?.sent }, operation)
      ?.converted === false;
  return (
    areSiblings(a.webhook, b.webhook) &&
    !namesVersionOf(a, b) &&
    !namesVersionOf(b, a) &&
    canAllSelect([a.webhook.namespaceSelector, b.webhook.namespaceSelector]) &&
    canAllSelect([a.webhook.objectSelector, b.webhook.objectSelector])
  );
}

function doubledIn(cell: WebhookCell): { cell: WebhookCell; webhook: Webhook }[] {
  const calls = cell.webhooks.filter(isCall);
  return calls
    .filter(({ verdict }) => verdict.match?.converted)
    .flatMap((call) =>
      calls
        .filter((other) => other !== call && arePerVersion(call, other, cell))
        .flatMap((other) => [call, other]),
    )
    .map((entry) => ({ cell, webhook: entry.webhook }));
}

function fixFor({ snapshot, kubectl }: CheckContext, webhooks: readonly Webhook[]): Fix {
  const summary =
    'Set matchPolicy to Exact on each, or keep one Equivalent webhook and remove the rest.';
  const equivalent = webhooks.filter(({ matchPolicy }) => matchPolicy === 'Equivalent');
  const leftUncovered = equivalent
    .flatMap((each) => callsOf(snapshot, each))
    .filter(
      ({ cell }) =>
        !cell.webhooks.some(
          (entry) =>
            webhooks.includes(entry.webhook) && isCall(entry) && !entry.verdict.match?.converted,
        ),
    );
  if (leftUncovered.length > 0) {
    const versions = listOf(
      leftUncovered.map(({ cell }) => `${cell.target.api.name} ${cell.target.version}`),
    );
    return { summary, withheld: `Under Exact, none of them would cover ${versions}.` };
  }
  return {
    summary,
    commands: equivalent.map((each) => setField(kubectl, each, 'matchPolicy', 'Exact')),
    risk: 'A version that is added later will need a webhook of its own.',
    revertedBy: unique(
      equivalent.map((each) => whoRevertsField(snapshot, each, 'matchPolicy')),
    ).join(' '),
  };
}

function onePerVersion(matchPolicy: MatchPolicy): ConfigurationObject {
  return validating(
    ['v1beta1', 'v1'].map((version) =>
      webhook({
        name: `widget-${version}.shop.acme.dev`,
        matchPolicy,
        rules: [rule({ apiVersions: [version] })],
      }),
    ),
  );
}

export const equivalentDoubleCall: Check = {
  id: 'equivalent-double-call',
  family: 'matching',
  title: 'Webhooks for different versions all get the same request',
  flag: 'Called once per version',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Warning.',
    meaning:
      'One backend has a webhook for each version of a resource, but they are `Equivalent`. The API server converts every request and calls all of them.',
    impact:
      'Each write is judged by the rules of every version. An old validator can refuse a valid new object, and a mutation through an old version can drop new fields.',
    diagnosis:
      'Open the resource in the matrix: one cell lists several webhooks of the same backend, each sent another version.',
    mitigation: 'Keep one `Equivalent` webhook for the storage version, or make each `Exact`.',
    ignoreWhen:
      'The webhooks check different things, and only happen to be written for different versions.',
  },
  example: { faulty: [onePerVersion('Equivalent')], fixed: [onePerVersion('Exact')] },
  *run(context) {
    const doubled = webhookCells(context.snapshot).flatMap(doubledIn);
    const keyOf = ({ cell, webhook }: (typeof doubled)[number]): string =>
      `${webhook.type}:${cell.target.api.name}:${backendName(webhook.backend).replace('/', ':')}`;
    for (const [key, entries] of groupBy(doubled, keyOf)) {
      const webhooks = unique(entries.map((entry) => entry.webhook));
      const resource = entries[0].cell.target.api.name;
      yield {
        ...aboutWebhooks(context, key, webhooks),
        resources: [resource],
        severity: 'warning',
        message: `${listOf(webhooks.map((each) => each.webhook))} are written for different versions of ${resource}, but under Equivalent one write reaches several of them.`,
        evidence: webhooks.map((each) => ({
          field: fieldOf(each, 'matchPolicy'),
          value: each.matchPolicy,
        })),
        fix: fixFor(context, webhooks),
      };
    }
  },
};
