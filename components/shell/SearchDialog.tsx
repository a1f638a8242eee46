import { Command } from 'cmdk';
import { useRouter } from 'next/navigation';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { looksLikeError, usePastedError } from '@/lib/client/pasted-error';
import { useView } from '@/lib/client/queries';
import { useClusterParameter } from '@/lib/client/url-state';
import { inCluster, links } from '@/lib/model/links/links';

const MAX_NAME_LENGTH = 253;
const ITEM =
  'flex cursor-pointer items-baseline gap-3 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-selected';

function triageLabel(text: string, is: { isError: boolean; isFetching: boolean }): string {
  if (!text) return 'Open triage';
  if (is.isError) return 'Triage this error';
  return is.isFetching ? 'Searching' : 'No match. Triage this text as an error message';
}

export function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const router = useRouter();
  const cluster = useClusterParameter();
  const [, setPastedError] = usePastedError();
  const [text, setText] = useState('');

  // A search goes into the URL of a request, so an error is never searched for.
  const isError = looksLikeError(text) || text.length > MAX_NAME_LENGTH;
  const { data: results = [], isFetching } = useView(
    'search',
    { q: isError ? '' : text },
    { keepPrevious: true, live: false },
  );

  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.focus();
  }, []);

  function go(href: string): void {
    dialog.current?.close();
    router.push(inCluster(href, cluster));
  }
  function triage(error: string): void {
    setPastedError(error);
    go(links.triage());
  }

  return (
    <dialog
      ref={dialog}
      aria-label="Search"
      onClose={onClose}
      onClick={({ target, currentTarget }) => target === currentTarget && currentTarget.close()}
      className="card mx-auto mt-[12vh] w-160 max-w-[92vw] text-ink shadow-2xl backdrop:bg-code/50"
    >
      <Command label="Search" shouldFilter={false}>
        <Command.Input
          value={text}
          onValueChange={setText}
          onPaste={({ clipboardData }) =>
            looksLikeError(clipboardData.getData('text')) && triage(clipboardData.getData('text'))
          }
          placeholder="Find a resource, webhook, configuration, Service or check, or paste an error"
          className="w-full border-b border-line px-4 py-3 text-[14px] outline-none"
        />
        <Command.List label="Results" className="max-h-[55vh] overflow-auto p-1.5">
          {results.map(({ kind, label, detail, href }, rank) => (
            // With the rank in the key, a new best match becomes the selected one.
            <Command.Item key={`${rank} ${href}`} value={href} onSelect={go} className={ITEM}>
              <span className="w-22 shrink-0 text-sm text-muted">{kind}</span>
              <span className="name">{label}</span>
              <span className="ml-auto truncate text-sm text-muted">{detail}</span>
            </Command.Item>
          ))}
          {results.length === 0 && (
            <Command.Item
              value="triage"
              disabled={isFetching}
              onSelect={() => triage(text)}
              className={ITEM}
            >
              {triageLabel(text, { isError, isFetching })}
            </Command.Item>
          )}
        </Command.List>
      </Command>
    </dialog>
  );
}
