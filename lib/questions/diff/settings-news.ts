// Changes that can leave a webhook or a policy in the same cells, and still alter what it protects.
import { describeSelector } from '@/lib/analysis/admission/labels';
import { listOf } from '@/lib/base/words';
import { lookup } from '@/lib/model/snapshot/lookup';
import {
  webhookKey,
  type Criteria,
  type Policy,
  type PolicyBinding,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import type { News } from './news';

function tellValue(field: string, name: string, was: string, is: string): News[] {
  if (was === is) return [];
  const text = `The ${field} of ${name} changed from ${was || 'none'} to ${is || 'none'}.`;
  return [{ kind: 'changed', text }];
}

function tellSelectors(name: string, earlier: Criteria, now: Criteria): News[] {
  return (['namespaceSelector', 'objectSelector'] as const).flatMap((field) =>
    tellValue(field, name, describeSelector(earlier[field]), describeSelector(now[field])),
  );
}

function conditionsOf({ matchConditions }: Webhook | Policy): string {
  const expressions = matchConditions.map(({ expression }) => `(${expression.trim()})`);
  return expressions.sort().join(' && ');
}

function tellGuard(name: string, earlier: Webhook | Policy, now: Webhook | Policy): News[] {
  const failure: News =
    now.failurePolicy === 'Ignore'
      ? { kind: 'lost', text: `Requests now pass when ${name} fails.` }
      : { kind: 'changed', text: `Requests are now refused when ${name} fails.` };
  return [
    ...(earlier.failurePolicy === now.failurePolicy ? [] : [failure]),
    ...tellSelectors(name, earlier, now),
    ...tellValue('matchConditions', name, conditionsOf(earlier), conditionsOf(now)),
  ];
}

function tellBinding(earlier: PolicyBinding, now: PolicyBinding): News[] {
  const name = `the binding ${now.name}`;
  const actionsOf = ({ actions }: PolicyBinding): string => listOf(actions.toSorted());
  const stopsDenying = earlier.actions.includes('Deny') && !now.actions.includes('Deny');
  return [
    ...tellValue('validationActions', name, actionsOf(earlier), actionsOf(now)).map((news): News =>
      stopsDenying ? { ...news, kind: 'lost' } : news,
    ),
    ...tellSelectors(name, earlier, now),
  ];
}

function tellPolicy(earlier: Policy, now: Policy): News[] {
  return [
    ...tellGuard(`the policy ${now.name}`, earlier, now),
    ...now.bindings.flatMap((binding) => {
      const previous = earlier.bindings.find(({ name }) => name === binding.name);
      return previous ? tellBinding(previous, binding) : [];
    }),
  ];
}

export function settingsNews(before: Snapshot, after: Snapshot): News[] {
  return [
    ...after.webhooks.flatMap((now) => {
      const earlier = lookup(before).webhooks.get(webhookKey(now));
      return earlier && earlier !== now ? tellGuard(now.webhook, earlier, now) : [];
    }),
    ...after.policies.flatMap((now) => {
      const earlier = before.policies.find(
        ({ type, name }) => type === now.type && name === now.name,
      );
      return earlier ? tellPolicy(earlier, now) : [];
    }),
  ];
}
