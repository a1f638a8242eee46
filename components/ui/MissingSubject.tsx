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
  isPage = true,
}: Missing & { isPage?: boolean }): ReactNode {
  return (
    <Placeholder title={missing} isPage={isPage}>
      <p className="wrap-anywhere">{explanation}</p>
      <div className="space-y-4 pt-2 text-left text-ink empty:hidden">
        <FindingList
          title={`Firing ${useAtParameter() ? 'then' : 'now'} on the same objects`}
          findings={firing}
        />
        {record && <FindingHistory {...record} />}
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
