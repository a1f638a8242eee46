import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { mutating, webhook } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { groupsOf, labelIsOneOf, resourceWordsOf } from './rule-names';

const TYPE_WORDS = {
  mutating: { word: /^(mutat(e|ing|ion|or)|default(ing|er))$/, prefix: 'm' },
  validating: { word: /^validat(e|ing|ion|or)$/, prefix: 'v' },
};

/** The labels that the author chose, without the API group or domain at the end. */
function ownLabels(subject: Webhook): string[] {
  const group = groupsOf(subject).find((each) => subject.webhook.endsWith(`.${each}`));
  return subject.webhook.split('.').slice(0, -Math.max(2, group?.split('.').length ?? 0));
}

function typeContradiction(subject: Webhook, words: readonly string[]): string | undefined {
  const parts = ownLabels(subject).flatMap((label) => label.split('-'));
  const says = ({ word, prefix }: { word: RegExp; prefix: string }): boolean =>
    parts.some(
      (part) => word.test(part) || (part.startsWith(prefix) && words.includes(part.slice(1))),
    );
  const other = subject.type === 'mutating' ? 'validating' : 'mutating';
  if (!says(TYPE_WORDS[other]) || says(TYPE_WORDS[subject.type])) return undefined;
  return `is named like a ${other} webhook, but it is ${subject.type}`;
}

function kindContradiction(
  snapshot: Snapshot,
  subject: Webhook,
  words: readonly string[],
): string | undefined {
  const labels = ownLabels(subject);
  if (words.includes('*') || labels.some((label) => labelIsOneOf(label, words))) return undefined;
  // Built-in kinds such as namespace and service are everyday words, so only custom ones count.
  const { resourcesByKind, resourcesByPlural } = lookup(snapshot);
  const groups = groupsOf(subject);
  const named = labels
    .flatMap((label) => [label, label.replace(/^[mv]/, '')])
    .flatMap((word) =>
      [resourcesByKind, resourcesByPlural].flatMap((index) => index.get(word) ?? []),
    )
    .find(({ origin, group }) => origin === 'custom' && groups.includes(group));
  return named && `is named after ${named.kind}, which its rules do not cover`;
}

export const nameContradictsWebhook: Check = {
  id: 'name-contradicts-webhook',
  family: 'names',
  title: 'The name contradicts the webhook',
  flag: 'Name contradicts the webhook',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Info.',
    meaning:
      'The name says that the webhook validates while it mutates, or the reverse, or it names another kind than its rules do.',
    impact:
      'An error that quotes the name sends people to the wrong handler. If the webhook was copied from another, its path or rules may be wrong too.',
    diagnosis: 'Read the name, the path and the rules together, and decide which one is wrong.',
    mitigation: 'Correct the name or the rules at the source.',
    ignoreWhen: 'The name is historical, and the rules are right.',
  },
  example: {
    faulty: [mutating([webhook({ name: 'validate.widget.shop.acme.dev' })])],
    fixed: [mutating([webhook({ name: 'default.widget.shop.acme.dev' })])],
  },
  *run(context) {
    const { snapshot } = context;
    for (const subject of snapshot.webhooks) {
      const words = resourceWordsOf(snapshot, subject);
      const contradiction =
        typeContradiction(subject, words) ?? kindContradiction(snapshot, subject, words);
      if (!contradiction) continue;
      yield {
        ...aboutWebhook(context, subject),
        severity: 'info',
        message: `${subject.webhook} ${contradiction}.`,
        evidence: [{ field: fieldOf(subject, 'name'), value: subject.webhook }],
        fix: {
          summary: 'Correct the name, or the rules if they are what is wrong, at the source.',
        },
      };
    }
  },
};
