'use client';

import type { ReactNode } from 'react';
import { useLiveUpdates } from '@/lib/client/live-updates';
import { Banners } from './Banners';
import { CopiedCommands } from './CopiedCommands';
import { Header } from './Header';

interface Props {
  /** Who is signed in, if anyone had to. */
  viewer?: string;
  children: ReactNode;
}

export function Shell({ viewer, children }: Props): ReactNode {
  const lostAt = useLiveUpdates();
  return (
    <div className="flex h-dvh flex-col">
      <header>
        <a
          href="#content"
          className="control sr-only focus:not-sr-only focus:absolute focus:z-50 focus:m-2 focus:px-3"
        >
          Skip to content
        </a>
        <Header isConnected={!lostAt} viewer={viewer} />
        <Banners lostAt={lostAt} />
      </header>
      <main
        id="content"
        tabIndex={0}
        className="relative min-h-0 flex-1 overflow-auto outline-none"
      >
        {children}
      </main>
      <CopiedCommands />
    </div>
  );
}
