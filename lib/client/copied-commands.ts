// Once a command has run, its finding ends and the page draws other steps. So the browser keeps
// the undo of each copied command that leaves no annotation for `mitigation-in-place` to show.
import { useMemo, useSyncExternalStore } from 'react';
import { COPIED_COMMANDS_KEY } from '@/lib/server/auth/paths';
import { useClusterStatus } from './queries';
import { useClusterParameter } from './url-state';

const MAX_PER_CLUSTER = 50;

export interface CopiedCommand {
  readonly cluster: string;
  readonly copiedAt: string;
  readonly summary: string;
  readonly run: string;
  readonly undo: string;
}

interface CopiedCommands {
  /** Newest first. */
  readonly commands: readonly CopiedCommand[];
  readonly remember: (command: Pick<CopiedCommand, 'summary' | 'run' | 'undo'>) => void;
  readonly clear: () => void;
}

function subscribe(onChange: () => void): () => void {
  addEventListener('storage', onChange);
  return () => removeEventListener('storage', onChange);
}

/** A browser may deny storage. The page must work without it. */
function stored(): string | null {
  try {
    return localStorage.getItem(COPIED_COMMANDS_KEY);
  } catch {
    return null;
  }
}

function parse(text: string | null): CopiedCommand[] {
  return JSON.parse(text ?? '[]') as CopiedCommand[];
}

function update(cluster: string, change: (commands: CopiedCommand[]) => CopiedCommand[]): void {
  const all = parse(stored());
  const here = change(all.filter((each) => each.cluster === cluster)).slice(0, MAX_PER_CLUSTER);
  const elsewhere = all.filter((each) => each.cluster !== cluster);
  try {
    localStorage.setItem(COPIED_COMMANDS_KEY, JSON.stringify([...here, ...elsewhere]));
  } catch {
    // The command is copied all the same, and its undo is on the page.
  }
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent('storage'));
}

/** Those of the cluster that the page shows. */
export function useCopiedCommands(): CopiedCommands {
  const status = useClusterStatus();
  const cluster = useClusterParameter() ?? status?.id ?? '';
  const text = useSyncExternalStore(subscribe, stored, () => null);
  const commands = useMemo(
    () => parse(text).filter((each) => each.cluster === cluster),
    [text, cluster],
  );
  return {
    commands,
    remember: ({ summary, run, undo }) =>
      update(cluster, (earlier) => [
        { cluster, copiedAt: new Date().toISOString(), summary, run, undo },
        ...earlier.filter((each) => each.run !== run || each.undo !== undo),
      ]),
    clear: () => update(cluster, () => []),
  };
}
