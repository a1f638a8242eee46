import type { ReactNode } from 'react';
import { Mark, STATE_LABELS } from '@/components/matrix/Mark';
import { AppLink, NameLink } from '@/components/ui/AppLink';
import { Notice } from '@/components/ui/Notice';
import { listOf } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import type { ChainLink, TargetView } from '@/lib/present/views/chain';
import { describeSeconds } from '@/lib/questions/traffic/measures';
import { OutcomeNotice } from './OutcomeNotice';

const PARTS = { ...STATE_LABELS, none: 'Skipped', policy: 'Applies' };

function Link({ link, position }: { link: ChainLink; position?: number }): ReactNode {
  const { name, href, type, isPolicy, reason, seconds, ...mark } = link;
  const part = PARTS[mark.state].toLowerCase();
  return (
    <li className="card flex gap-2 px-2.5 py-2">
      <span aria-hidden className="w-3 shrink-0 text-right text-muted tabular-nums">
        {position}
      </span>
      <span>
        <Mark {...mark} />
      </span>
      <div className="min-w-0 flex-1">
        {seconds && (
          <span className="float-right ml-2 tabular-nums">{describeSeconds(seconds)}</span>
        )}
        <NameLink href={href} name={name} />
        <p className="text-muted">
          <span className="text-ink capitalize">{type}</span>
          <span className="text-ink">
            {isPolicy && ' policy'}, {part}.
          </span>{' '}
          {reason}
        </p>
      </div>
    </li>
  );
}

interface Props {
  resource: string;
  target: TargetView;
  namespace?: string;
}

/** What each operation on a versioned resource meets, in call order. */
export function Chains({ resource, target, namespace }: Props): ReactNode {
  const { version, subresource, bypass, chains, whenEmpty } = target;
  return (
    <div className="space-y-3">
      {bypass && <Notice tone="warning">{bypass}</Notice>}
      {chains.map(({ operations, outcome, links: chain, skipped, time }) => (
        <div key={operations.join()} className="space-y-1.5">
          <div className="flex items-baseline justify-between">
            <h3 className="eyebrow">{listOf(operations)}</h3>
            <AppLink
              href={links.simulate({
                resource,
                version,
                subresource,
                operation: operations[0],
                namespace,
              })}
              aria-label={`Simulate ${operations[0]} in ${version} ${subresource}`}
              className="link text-sm"
            >
              Simulate
            </AppLink>
          </div>
          <OutcomeNotice {...outcome} />
          {time && <p>{time}</p>}
          {chain.length + skipped.length === 0 && <p className="text-muted">{whenEmpty}</p>}
          <ol className="space-y-1.5">
            {chain.map((link, index) => (
              <Link
                key={index}
                link={link}
                // Validators run side by side, so only mutators have a place in line.
                position={
                  link.type === 'mutating' && link.state !== 'bypassed' ? index + 1 : undefined
                }
              />
            ))}
          </ol>
          {skipped.length > 0 && (
            <details className="space-y-1.5">
              <summary className="py-0.5 text-muted">
                {chain.length === 0 && 'Nothing is called. '}
                {skipped.length} skipped
              </summary>
              <ul className="space-y-1.5">
                {skipped.map((link, index) => (
                  <Link key={index} link={link} />
                ))}
              </ul>
            </details>
          )}
        </div>
      ))}
    </div>
  );
}
