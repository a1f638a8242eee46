import { use, type ReactNode } from 'react';
import { Since } from '@/components/findings/Since';
import { AppLink } from '@/components/ui/AppLink';
import type { HeadlineItem } from '@/lib/analysis/report/headline';
import { clockTime, count } from '@/lib/base/words';
import { LostAtContext } from '@/lib/client/live-updates';
import { useAtParameter } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { VerdictView } from '@/lib/present/views/verdict';

const FRAMES: Record<VerdictView['state'], string> = {
  failing: 'border-critical/50 bg-critical-soft/50',
  degraded: 'border-warning/40 bg-warning-soft/50',
  calm: 'border-transparent',
  unknown: 'border-line bg-raised',
};

const SIGNS = {
  critical: ['✕', 'bg-critical text-surface'],
  warning: ['!', 'bg-warning text-surface'],
  calm: ['✓', 'bg-good text-surface'],
  unknown: ['?', 'bg-muted text-surface'],
} as const;

const CUT_OFF = {
  state: 'unknown',
  message: 'It is unknown whether calls are failing. Hookscope is not answering.',
} as const;

function Sign({ of }: { of: keyof typeof SIGNS }): ReactNode {
  const [glyph, colours] = SIGNS[of];
  return (
    <span
      aria-hidden
      className={`mt-0.5 grid size-4.5 shrink-0 place-items-center rounded-full text-xs font-bold ${colours}`}
    >
      {glyph}
    </span>
  );
}

function detailsOf({ finding, requirements }: HeadlineItem): string {
  if (!requirements) return links.finding(finding);
  const [only, other] = requirements;
  return only && !other ? links.requirement(only) : links.requirements();
}

function Item(item: HeadlineItem): ReactNode {
  const { severity, title, message, since, beganUnseen } = item;
  const isCritical = severity === 'critical';
  const isNow = !useAtParameter();
  return (
    <li className="flex flex-wrap items-start gap-x-2.5 gap-y-1.5 sm:flex-nowrap">
      <Sign of={isCritical ? 'critical' : 'warning'} />
      <div className="min-w-0 flex-1 max-sm:basis-4/5">
        <h2
          className={`leading-5.5 font-semibold ${isCritical ? 'text-[16px] text-critical' : 'text-[14px] text-warning'}`}
        >
          {title}
          <Since since={since} beganUnseen={beganUnseen} />
        </h2>
        <p className="line-clamp-2 wrap-anywhere">{message}</p>
      </div>
      <AppLink
        href={detailsOf(item)}
        className={`control max-sm:ml-7 ${isCritical ? 'border-critical! bg-critical! font-semibold text-surface hover:opacity-90' : ''}`}
      >
        {isCritical && isNow ? 'Way out' : 'Details'} →
      </AppLink>
    </li>
  );
}

/** Whether anything is failing now, what, and where to click. */
export function Verdict(view: VerdictView): ReactNode {
  const isCutOff = use(LostAtContext) !== undefined && view.state === 'calm';
  const { state, message, items, omitted, lastChange } = isCutOff ? { ...view, ...CUT_OFF } : view;
  const hasOutage = state === 'failing' || state === 'degraded';
  return (
    <section
      aria-label="Verdict"
      aria-live="polite"
      className={`space-y-2.5 rounded-lg border ${state === 'calm' ? 'px-1' : 'px-3.5 py-3'} ${FRAMES[state]}`}
    >
      {!hasOutage && (
        <p className="flex gap-2.5 leading-5.5">
          <Sign of={state === 'calm' ? 'calm' : 'unknown'} />
          {message}
        </p>
      )}
      {items.length > 0 && (
        <ul className="space-y-2.5">
          {items.map((item) => (
            <Item key={item.finding} {...item} />
          ))}
        </ul>
      )}
      {hasOutage && (omitted > 0 || lastChange || message) && (
        <p className="pl-7 text-muted">
          {omitted > 0 && (
            <>
              <AppLink href={links.findings()}>{count(omitted, 'more problem')}</AppLink>.{' '}
            </>
          )}
          {lastChange && (
            <>
              Last change: {clockTime(lastChange.at)},{' '}
              <AppLink href={lastChange.href}>{lastChange.text}</AppLink>.{' '}
            </>
          )}
          {message}
        </p>
      )}
    </section>
  );
}
