import { describeSelector, requirementsOf } from '@/lib/analysis/admission/labels';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { outside, validator } from '@/lib/model/examples/builders';

export const objectSelectorBypass: Check = {
  id: 'object-selector-bypass',
  family: 'matching',
  title: 'A label switches a validator off',
  flag: 'A label skips validation',
  inputs: [],
  runbook: {
    severity: 'Info.',
    meaning:
      "A validator's `objectSelector` skips objects that carry a certain label. Whoever writes an object chooses its labels.",
    impact: 'Anyone who may create the object can skip the validator by adding the label.',
    diagnosis:
      'List the objects that use the label, with `kubectl get RESOURCE --all-namespaces --selector LABEL`.',
    mitigation:
      'Exempt by `namespaceSelector`, or by a matchCondition on `request.userInfo`. Authors of objects control neither.',
    ignoreWhen:
      'The opt-out is intended, or the validator is a convenience and not a security control.',
  },
  example: {
    faulty: [
      validator({
        objectSelector: {
          matchExpressions: [{ key: 'shop.acme.dev/skip', operator: 'DoesNotExist' }],
        },
      }),
    ],
    fixed: [validator({ namespaceSelector: outside('sandbox') })],
  },
  *run(context) {
    for (const webhook of context.snapshot.webhooks) {
      // A selector that asks for a label is an opt-in, which promises nothing about other objects.
      const optOut = requirementsOf(webhook.objectSelector).find(
        ({ operator }) => operator === 'NotIn' || operator === 'DoesNotExist',
      );
      if (webhook.type !== 'validating' || webhook.rules.length === 0 || !optOut) continue;
      const label = optOut.values?.length ? `${optOut.key}=${optOut.values[0]}` : optOut.key;
      yield {
        ...aboutWebhook(context, webhook),
        severity: 'info',
        message: `Whoever creates an object can skip ${webhook.webhook} by labelling it ${label}.`,
        evidence: [
          {
            field: fieldOf(webhook, 'objectSelector'),
            value: describeSelector(webhook.objectSelector),
          },
        ],
        fix: {
          summary: 'If this validator enforces a policy, exempt by namespace or by user instead.',
          withheld:
            "Objects that rely on the opt-out, perhaps the backend's own pods, would be refused.",
        },
      };
    }
  },
};
