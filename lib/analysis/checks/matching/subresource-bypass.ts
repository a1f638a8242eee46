import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { namesRequest } from '@/lib/analysis/admission/rules';
import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { applicationOfCallee } from '@/lib/analysis/calls/application';
import { isPolicy } from '@/lib/analysis/calls/callee';
import type { Check } from '@/lib/analysis/checks/check';
import { narrowedTo } from '@/lib/analysis/checks/subjects';
import type { Cell } from '@/lib/analysis/coverage/coverage';
import { allUnseenSubresources } from '@/lib/analysis/coverage/subresources';
import type { Fix } from '@/lib/analysis/fixes/fix';
import { groupBy, unique } from '@/lib/base/collections';
import { capitalize, listOf } from '@/lib/base/words';
import { podRule, validator } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { aboutOwner, fieldIn, ruleOwnersOf, type RuleOwner } from './rule-owners';

const WEBHOOK_FIX: Fix = {
  summary: 'Add the subresources to its rules, once the handler understands them.',
  withheld: 'A handler that does not expect these requests may refuse them all.',
};

const POLICY_FIX: Fix = {
  summary:
    'Add the subresources to its rules once the expressions handle them, or give them a policy of their own.',
  withheld: 'An expression that does not expect these objects may fail, and refuse them all.',
};

/** A binding is to blame only for what its policy's rules do name. */
function unseenBy(snapshot: Snapshot, { subject, binding, guards }: RuleOwner): Cell[] {
  return guards
    .filter(({ enforces }) => enforces)
    .flatMap((guard) =>
      allUnseenSubresources(snapshot, guard).filter((side) => {
        const isBindings =
          Boolean(guard.binding?.rules.length) && namesRequest(subject.rules, side);
        return isBindings === (binding !== undefined);
      }),
    );
}

/** An engine generates hundreds of policies with one catch-all rule, which is one cause. */
function sharedKeyOf(snapshot: Snapshot, { subject, binding }: RuleOwner): string | undefined {
  if (!isPolicy(subject) || binding || !subject.rules.every(isCatchAll)) return undefined;
  const { id } = applicationOfCallee(snapshot, subject);
  return id === subject.name ? undefined : `application:${id.replace('/', ':')}`;
}

export const subresourceBypass: Check = {
  id: 'subresource-bypass',
  family: 'matching',
  title: 'Writes to a subresource skip a validator',
  flag: 'Subresource not validated',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Info.',
    meaning:
      'A validating webhook or an enforced policy sees a resource, but not a subresource that changes the same fields: `scale`, `pods/ephemeralcontainers` or `pods/resize`. The wildcard policies of one application, such as those that Gatekeeper generates, share one finding.',
    impact:
      '`kubectl scale`, an autoscaler or `kubectl debug` can make a change that the validator would refuse on the object itself.',
    diagnosis:
      'Expand the resource in the matrix, and compare the rows of its subresources with its own.',
    mitigation:
      'Make the handler or the expressions support the subresource, then add it to the rules. A `scale` request carries a `Scale` object, not the parent.',
    ignoreWhen: 'The validator does not care about replicas, containers or resource limits.',
  },
  example: {
    faulty: [validator({ failurePolicy: 'Ignore', rules: [podRule()] })],
    fixed: [
      validator({
        failurePolicy: 'Ignore',
        rules: [
          podRule(),
          podRule({
            resources: ['pods/ephemeralcontainers', 'pods/resize'],
            operations: ['UPDATE'],
          }),
        ],
      }),
    ],
  },
  *run(context) {
    const { snapshot } = context;
    const bypassed = ruleOwnersOf(snapshot)
      .filter(({ subject }) => subject.type === 'validating')
      .map((owner) => ({ owner, cells: unseenBy(snapshot, owner) }))
      .filter(({ cells }) => cells.length > 0);
    const groups = groupBy(bypassed, ({ owner }) => sharedKeyOf(snapshot, owner) ?? owner);
    for (const [key, group] of groups) {
      const [{ owner }] = group;
      const unseen = group.flatMap(({ cells }) => cells.map(({ target }) => target));
      const resources = unseen.map(({ api }) => api.name);
      const isWebhook = 'webhook' in owner.subject;
      const paths = listOf(unseen.map(resourcePath));
      const names = listOf(
        group.map((each) => each.owner.name),
        3,
      );
      yield {
        severity: 'info',
        ...narrowedTo(aboutOwner(context, owner), resources),
        ...(typeof key === 'string' && {
          key,
          subjects: group.flatMap((each) => aboutOwner(context, each.owner).subjects),
        }),
        message:
          group.length > 1
            ? `${capitalize(names)} do not see ${paths}, which can change what they validate.`
            : `${isWebhook ? names : capitalize(names)} does not see ${paths}, which can change what it validates.`,
        evidence: [
          {
            field: `${fieldIn(owner, 'rules')}[].resources`,
            value: unique(owner.criteria.rules.flatMap(({ resources }) => resources)).join(', '),
          },
        ],
        fix: isWebhook ? WEBHOOK_FIX : POLICY_FIX,
      };
    }
  },
};
