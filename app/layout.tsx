import type { Metadata } from 'next';
import { cookies, headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Providers } from '@/components/shell/Providers';
import { Shell } from '@/components/shell/Shell';
import { THEME_COOKIE } from '@/components/shell/theme';
import { CLUSTERS_KEY } from '@/lib/client/query-keys';
import { VIEWER_HEADER } from '@/lib/server/auth/paths';
import { api } from '@/lib/server/runtime';
import { Preloaded } from './preloaded';
import './globals.css';

export const metadata: Metadata = {
  // The shell draws the title.
  icons: '/icon.svg',
};

export default async function RootLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  // Reading a cookie also makes every page dynamic, which the nonce of the CSP needs.
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  const viewer = (await headers()).get(VIEWER_HEADER);
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <Providers parameterNames={api().parameterNames}>
          <Preloaded
            queries={[{ key: CLUSTERS_KEY, handler: api().clusters, path: '/api/v1/clusters' }]}
          >
            <Shell viewer={viewer ? decodeURIComponent(viewer) : undefined}>{children}</Shell>
          </Preloaded>
        </Providers>
      </body>
    </html>
  );
}
