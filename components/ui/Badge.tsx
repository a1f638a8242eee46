import type { ReactNode } from 'react';
import { TONE_CLASSES, type Tone } from './tones';

export function badgeClasses(tone: Tone): string {
  return `inline-block shrink-0 rounded-full px-2 text-sm leading-5 font-normal whitespace-nowrap ${TONE_CLASSES[tone]}`;
}

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={badgeClasses(tone)}>{children}</span>;
}

const HEALTH = {
  // Not green: calls to ready endpoints can still fail.
  up: ['info', 'Endpoints ready'],
  down: ['critical', 'Down'],
  unknown: ['info', 'Unknown'],
} as const;

export function HealthBadge({ state }: { state: keyof typeof HEALTH }): ReactNode {
  const [tone, label] = HEALTH[state];
  return <Badge tone={tone}>{label}</Badge>;
}
