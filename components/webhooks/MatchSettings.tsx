import type { ReactNode } from 'react';
import { Facts } from '@/components/ui/Facts';
import type { Rule } from '@/lib/model/snapshot/snapshot';
import type { WebhookDetails } from '@/lib/present/views/webhooks';

function describeRule({ operations, resources, apiGroups, apiVersions, scope }: Rule): string {
  const groups = apiGroups.map((group) => group || 'core').join(', ');
  return `${operations.join(', ')} ${resources.join(', ')} in ${groups} ${apiVersions.join(', ')}${scope === '*' ? '' : ` (${scope})`}`;
}

export function MatchSettings(webhook: WebhookDetails): ReactNode {
  const { rules, selectors, matchConditions } = webhook;
  return (
    <Facts
      items={{
        rules:
          rules.length === 0 ? (
            'None'
          ) : (
            <ol className="name list-inside list-decimal space-y-1 marker:text-muted">
              {rules.map((rule, index) => (
                <li key={index}>{describeRule(rule)}</li>
              ))}
            </ol>
          ),
        matchPolicy: webhook.matchPolicy,
        namespaceSelector: selectors.namespace ? (
          <span className="name">{selectors.namespace}</span>
        ) : (
          'Every namespace'
        ),
        objectSelector: selectors.object ? (
          <span className="name">{selectors.object}</span>
        ) : (
          'Every object'
        ),
        matchConditions:
          matchConditions.length > 0 &&
          matchConditions.map(({ name, expression }) => (
            <p key={name} className="name">
              <span className="text-muted">{name}:</span> {expression}
            </p>
          )),
        failurePolicy: webhook.failurePolicy,
        timeoutSeconds: String(webhook.timeoutSeconds),
        sideEffects: webhook.sideEffects,
        reinvocationPolicy: webhook.reinvocationPolicy,
      }}
    />
  );
}
