// Ways to let requests through while the cause of an outage remains.
import { selects } from '@/lib/analysis/admission/labels';
import type { CheckFinding } from '@/lib/analysis/checks/run';
import { namedResources, webhooksAmong } from '@/lib/analysis/checks/subjects';
import { failingWebhooks } from '@/lib/analysis/evidence/failing';
import { exclusionFix, type FixContext } from '@/lib/analysis/fixes/remedies';
import {
  deadlockedNamespace,
  deletionStep,
  failOpenStep,
  type Step,
} from '@/lib/analysis/fixes/way-out';
import { brokenInSameChain } from '@/lib/analysis/outcome/impact';
import { clusterProviderOf } from '@/lib/analysis/ownership/providers';
import { groupBy, unique, uniqueBy, type NonEmpty } from '@/lib/base/collections';
import { configurationFor, lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';

/** More commands than this are not read at night. */
const MAX_WEBHOOKS = 4;
const MAX_NAMESPACES = 10;

/** Those that Events blame and those that would refuse the same requests next. Failing that, all. */
function refusersOf(snapshot: Snapshot, { subjects, failures }: CheckFinding): Webhook[] {
  const webhooks = webhooksAmong(snapshot, subjects).filter(
    (webhook) =>
      webhook.failurePolicy === 'Fail' &&
      failingWebhooks(snapshot).has(webhook) &&
      !clusterProviderOf(configurationFor(snapshot, webhook)),
  );
  const blamed = webhooks.filter(({ webhook }) =>
    failures?.blocked.some((each) => each.webhook === webhook),
  );
  const blocked = failures?.resources.flatMap((name) => lookup(snapshot).resources.get(name) ?? []);
  const next = blamed.flatMap((webhook) =>
    (blocked ?? []).flatMap((resource) => brokenInSameChain(snapshot, webhook, resource)),
  );
  const inTheWay = unique([...blamed, ...next.filter((webhook) => webhooks.includes(webhook))]);
  const seesPods = (webhook: Webhook): number =>
    Number(namedResources(snapshot, webhook).some(({ name }) => name === 'pods'));
  return (blamed.length > 0 ? inTheWay : webhooks)
    .sort((a, b) => seesPods(b) - seesPods(a))
    .slice(0, MAX_WEBHOOKS);
}

function exclusionOf(context: FixContext, webhook: Webhook, { failures }: CheckFinding): Step[] {
  const { namespaces: known } = lookup(context.snapshot);
  const isSelected = (name: string): boolean => {
    const labels = known.get(name)?.metadata.labels;
    return labels !== undefined && selects(webhook.namespaceSelector, { labels }) === true;
  };
  const blocked = unique(
    [deadlockedNamespace(context.snapshot, webhook) ?? [], failures?.namespaces ?? []].flat(),
  ).filter(isSelected);
  if (blocked.length === 0) return [];
  const fix = exclusionFix(context, webhook, blocked.slice(0, MAX_NAMESPACES));
  return [{ action: 'exclude', title: 'Exclude the blocked namespaces', ...fix }];
}

function joined(steps: NonEmpty<Step>): Step {
  const all = (textOf: (step: Step) => string | undefined): string =>
    unique(steps.map(textOf)).join(' ');
  return {
    ...steps[0],
    summary: all(({ summary }) => summary),
    risk: all(({ risk }) => risk),
    revertedBy: all(({ revertedBy }) => revertedBy),
    commands: uniqueBy(
      steps.flatMap(({ commands = [] }) => commands),
      ({ run }) => run,
    ),
  };
}

/** In order of rising risk. Undefined unless webhooks are refusing requests. */
export function escapesFrom(context: FixContext, finding: CheckFinding): Step[] | undefined {
  if (finding.impact !== 'refused') return undefined;
  const webhooks = refusersOf(context.snapshot, finding);
  const steps = [
    ...webhooks.flatMap((webhook) => exclusionOf(context, webhook, finding)),
    ...webhooks.flatMap((webhook) => failOpenStep(context, webhook) ?? []),
    ...webhooks.map((webhook) => deletionStep(context, webhook)),
  ];
  return steps.length > 0
    ? [...groupBy(steps, ({ action }) => action).values()].map(joined)
    : undefined;
}
