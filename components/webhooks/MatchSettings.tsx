import type { ReactNode } from 'react';
import { asName, Facts } from '@/components/ui/Facts';
import { sentences } from '@/lib/base/words';
import type { Rule, Webhook } from '@/lib/model/snapshot/snapshot';
import type { WebhookDetails } from '@/lib/present/views/webhooks';

type Props = Pick<
  WebhookDetails,
  'rules' | 'selectors' | 'matchConditions' | 'matchPolicy' | 'failurePolicy'
> &
  Partial<
    Pick<Webhook, 'excludeRules' | 'timeoutSeconds' | 'sideEffects' | 'reinvocationPolicy'>
  > & { readonly paramKind?: string };

function describeRule(rule: Rule): string {
  const { operations, resources, resourceNames = [], apiGroups, apiVersions, scope } = rule;
  const groups = apiGroups.map((group) => group || 'core').join(', ');
  return sentences(
    `${operations.join(', ')} ${resources.join(', ')} in ${groups} ${apiVersions.join(', ')}`,
    resourceNames.length > 0 && `named ${resourceNames.join(', ')}`,
    scope !== '*' && `(${scope})`,
  );
}

function Rules({ rules }: { rules: readonly Rule[] }): ReactNode {
  if (rules.length === 0) return 'None';
  return (
    <ol className="name list-inside list-decimal space-y-1 marker:text-muted">
      {rules.map((rule, index) => (
        <li key={index}>{describeRule(rule)}</li>
      ))}
    </ol>
  );
}

/** Of a webhook or a policy. */
export function MatchSettings(settings: Props): ReactNode {
  const { rules, excludeRules = [], selectors, matchConditions } = settings;
  return (
    <Facts
      items={{
        rules: <Rules rules={rules} />,
        excludeResourceRules: excludeRules.length > 0 && <Rules rules={excludeRules} />,
        matchPolicy: settings.matchPolicy,
        namespaceSelector: asName(selectors.namespace) || 'Every namespace',
        objectSelector: asName(selectors.object) || 'Every object',
        matchConditions:
          matchConditions.length > 0 &&
          matchConditions.map(({ name, expression }) => (
            <p key={name} className="name">
              <span className="text-muted">{name}:</span> {expression}
            </p>
          )),
        failurePolicy: settings.failurePolicy,
        paramKind: settings.paramKind,
        timeoutSeconds: settings.timeoutSeconds,
        sideEffects: settings.sideEffects,
        reinvocationPolicy: settings.reinvocationPolicy,
      }}
    />
  );
}
