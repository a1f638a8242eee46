import type { ReactNode } from 'react';
import type { Missing } from '@/lib/present/views/missing';
import { AppLink } from './AppLink';
import { Placeholder } from './Placeholder';

export function MissingSubject({
  missing,
  explanation,
  suggestions,
  isPage = true,
}: Missing & { isPage?: boolean }): ReactNode {
  return (
    <Placeholder title={missing} isPage={isPage}>
      <p className="wrap-anywhere">{explanation}</p>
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
