'use client';

import type { ReactNode } from 'react';
import { FindingHistory } from '@/components/changes/FindingHistory';
import { FindingList } from '@/components/findings/FindingList';
import { useAtParameter } from '@/lib/client/url-state';
import type { Missing } from '@/lib/present/views/missing';
import { AppLink } from './AppLink';
import { Placeholder } from './Placeholder';

export function MissingSubject({
  missing,
  explanation,
  suggestions,
  firing = [],
  record,
  isPage,
}: Missing & { isPage?: boolean }): ReactNode {
  const related = (
    <FindingList
      title={`Firing ${useAtParameter() ? 'then' : 'now'} on the same objects`}
      findings={firing}
    />
  );
  // What happened comes first, unless something still needs attention.
  const isUrgent = firing.some(({ severity }) => severity !== 'info');
  return (
    <Placeholder title={missing} isPage={isPage}>
      <p className="wrap-anywhere">{explanation}</p>
      <div className="space-y-4 pt-2 text-left text-ink empty:hidden">
        {isUrgent && related}
        {record && <FindingHistory {...record} />}
        {!isUrgent && related}
      </div>
      <ul className="space-y-1.5 pt-2">
        {suggestions.map(({ label, href }) => (
          <li key={href}>
            <AppLink href={href} className="link inline-block py-0.5 wrap-anywhere">
              {label}
            </AppLink>
          </li>
        ))}
      </ul>
    </Placeholder>
  );
}
