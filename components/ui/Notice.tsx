import type { ReactNode } from 'react';
import type { Tone } from './tones';

const FRAMES: Record<Tone, string> = {
  critical: 'border-critical/40 bg-critical-soft/60',
  warning: 'border-warning/35 bg-warning-soft/60',
  info: 'border-line bg-raised',
  good: 'border-good/35 bg-good-soft/40',
  accepted: 'border-line bg-raised',
};

export interface NoticeProps {
  tone: Tone;
  title?: string;
  children: ReactNode;
}

export function Notice({ tone, title, children }: NoticeProps): ReactNode {
  return (
    <p className={`rounded-lg border px-3 py-2 ${FRAMES[tone]}`}>
      {title && <strong className="font-semibold">{title} </strong>}
      {children}
    </p>
  );
}

export function Notices({
  texts,
  ...notice
}: Omit<NoticeProps, 'children'> & { texts: readonly string[] }): ReactNode {
  return texts.map((text) => (
    <Notice key={text} {...notice}>
      {text}
    </Notice>
  ));
}
