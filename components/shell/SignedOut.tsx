import type { ReactNode } from 'react';
import { Placeholder } from '@/components/ui/Placeholder';

/** Stands in for the whole dashboard, so that nothing about a cluster stays on screen. */
export function SignedOut(): ReactNode {
  return (
    <main>
      <title>Signed out · Hookscope</title>
      <Placeholder title="You are signed out" isPage>
        <p>Your session has ended. Sign in to come back to this page.</p>
        <button type="button" className="control text-ink" onClick={() => location.reload()}>
          Sign in again
        </button>
      </Placeholder>
    </main>
  );
}
