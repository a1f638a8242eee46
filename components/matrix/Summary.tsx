import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { TONE_TEXT } from '@/components/ui/tones';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { MatrixView } from '@/lib/present/views/matrix';

const TILE =
  'flex flex-auto items-baseline gap-1.5 bg-surface px-3 py-2 whitespace-nowrap text-muted -outline-offset-2 hover:bg-raised';
const FIGURE = 'text-[18px] leading-6 font-bold tabular-nums';

const atLeast = (count: number): string => (count > 0 ? `${count}+` : '?');

export function Summary({
  tallies,
  webhookCount,
}: Pick<MatrixView, 'tallies' | 'webhookCount'>): ReactNode {
  const { flag: chosen } = useUrlQuery();
  return (
    <div
      role="group"
      aria-label="Findings by kind"
      className="card flex flex-wrap gap-px overflow-clip bg-line"
    >
      {tallies.map(({ flag, label, count, severity, incomplete }) => (
        <button
          key={flag}
          type="button"
          aria-pressed={flag === chosen}
          onClick={() => setUrlQuery({ flag: flag === chosen ? undefined : flag })}
          className={`${TILE} aria-pressed:bg-selected aria-pressed:text-ink`}
        >
          <span className={`${FIGURE} ${severity ? TONE_TEXT[severity] : ''}`}>
            {incomplete ? atLeast(count) : count}
          </span>{' '}
          {label}
          {incomplete && <span className="sr-only">, not fully evaluated</span>}
        </button>
      ))}
      <AppLink href={links.webhooks()} className={TILE}>
        <span className={`${FIGURE} text-ink`}>{webhookCount}</span>{' '}
        {webhookCount === 1 ? 'webhook' : 'webhooks'}
      </AppLink>
    </div>
  );
}
