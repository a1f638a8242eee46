import type { ReactNode } from 'react';
import { Code } from '@/components/ui/Code';
import { asName, Facts } from '@/components/ui/Facts';
import { Section } from '@/components/ui/Page';
import type { PolicyDetails } from '@/lib/present/views/policy';

interface Expression {
  readonly name?: string;
  readonly expression?: string;
  readonly message?: string;
  readonly messageExpression?: string;
}

function Expressions({
  title,
  items,
  limit,
}: {
  title: string;
  items: readonly Expression[];
  limit: number;
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <Section title={title} level={3}>
      <ol aria-label={title} className="card divide-y divide-line">
        {items.map(({ name, expression = '', message, messageExpression }, index) => (
          <li key={index} className="space-y-2 p-3.5">
            {name && <p className="name font-semibold">{name}</p>}
            <Code label={name ?? `Expression ${index + 1}`}>{expression.trim()}</Code>
            {(message ?? messageExpression) && (
              <Facts
                items={{
                  message: message && <span className="wrap-anywhere">{message}</span>,
                  messageExpression: asName(messageExpression),
                }}
              />
            )}
          </li>
        ))}
      </ol>
      {items.length === limit && <p className="text-muted">Only the first {limit} are kept.</p>}
    </Section>
  );
}

/** A policy's CEL. */
export function PolicyLogic({ logic, maxExpressions }: PolicyDetails): ReactNode {
  if (!logic) {
    return (
      <p className="text-muted">
        Its expressions and parameters were not recorded: an older release stored it.
      </p>
    );
  }
  const { validations, mutations, variables, auditAnnotations } = logic;
  return (
    <>
      <Expressions title="Validations" limit={maxExpressions} items={validations} />
      <Expressions
        title="Mutations"
        limit={maxExpressions}
        items={mutations.map((each) => each.applyConfiguration ?? each.jsonPatch ?? {})}
      />
      <Expressions title="Variables" limit={maxExpressions} items={variables} />
      <Facts items={{ 'Audit annotations': auditAnnotations.join(', ') }} />
    </>
  );
}
