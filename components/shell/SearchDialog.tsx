import { Command } from 'cmdk';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useNavigate } from '@/lib/client/navigation';
import { looksLikeError, usePasted } from '@/lib/client/pasted';
import { useClusterStatus, useView } from '@/lib/client/queries';
import { useScope, useUrlQuery } from '@/lib/client/url-state';
import { links, withQuery } from '@/lib/model/links/links';

const MAX_NAME_LENGTH = 253;
const ITEM =
  'flex cursor-pointer items-baseline gap-3 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-selected';

function triageLabel(
  text: string,
  is: { isError: boolean; isAwaited: boolean; isPartial: boolean },
): string {
  if (!text) return 'Open triage';
  if (is.isError) return 'Triage this error';
  if (is.isAwaited) return 'Searching';
  const outcome = is.isPartial ? 'No match in what could be read' : 'No match';
  return `${outcome}. Triage this text as an error message`;
}

export function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const navigate = useNavigate();
  const scope = useScope();
  const { namespace } = useUrlQuery();
  const isPartial = useClusterStatus()?.webhooks === undefined;
  const [, setPastedError] = usePasted().error;
  const [text, setText] = useState('');

  // A search goes into the URL of a request, so an error is never searched for.
  const isError = looksLikeError(text) || text.length > MAX_NAME_LENGTH;
  const search = useView(
    'search',
    { q: isError ? '' : text, namespace },
    { keepPrevious: true, live: false },
  );
  const results = (!isError && search.data) || [];
  // Until the answer comes, the list is that of an earlier text.
  const isAwaited = Boolean(text) && !isError && (search.isPending || search.isPlaceholderData);
  const failure = text && !isError && results.length === 0 ? search.error : null;
  const isEnterWaiting = useRef(false);

  // Left to itself, cmdk can end with nothing selected when one list replaces another.
  const [choice, setChoice] = useState<{ value: string; among: unknown }>();
  const chosen = choice?.among === search.data ? choice?.value : undefined;
  const best = results.find(({ href }) => href === chosen) ?? results[0];
  const withoutResults = failure ? 'retry' : 'triage';
  const selected = best?.href ?? (isAwaited ? '' : withoutResults);

  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.focus();
  }, []);

  function go(href: string): void {
    dialog.current?.close();
    navigate(withQuery(href, scope));
  }
  function triage(error: string): void {
    setPastedError(error);
    go(links.triage());
  }

  useEffect(() => {
    if (isAwaited || !isEnterWaiting.current) return;
    isEnterWaiting.current = false;
    if (results[0]) go(results[0].href);
  });

  return (
    <dialog
      ref={dialog}
      aria-label="Search"
      onClose={onClose}
      onClick={({ target, currentTarget }) => target === currentTarget && currentTarget.close()}
      className="card mx-auto mt-[12vh] w-160 max-w-[92vw] text-ink shadow-2xl backdrop:bg-code/50"
    >
      <Command
        label="Search"
        shouldFilter={false}
        value={selected}
        onValueChange={(value) => setChoice({ value, among: search.data })}
        onKeyDown={(event) => {
          isEnterWaiting.current = event.key === 'Enter' && isAwaited;
          if (isEnterWaiting.current) event.preventDefault();
        }}
      >
        <Command.Input
          value={text}
          onValueChange={setText}
          onPaste={({ clipboardData }) =>
            looksLikeError(clipboardData.getData('text')) && triage(clipboardData.getData('text'))
          }
          placeholder="Find a resource, webhook, configuration, Service or check, or paste an error"
          className="w-full border-b border-line px-4 py-3 text-[14px] outline-none"
        />
        {failure && (
          <p role="alert" className="px-4 pt-3 text-critical">
            The search failed. {failure.message}
          </p>
        )}
        <Command.List label="Results" className="max-h-[55vh] overflow-auto p-1.5">
          {results.map(({ kind, label, detail, href }) => (
            <Command.Item key={href} value={href} onSelect={go} className={ITEM}>
              <span className="w-22 shrink-0 text-sm text-muted">{kind}</span>
              <span className="name">{label}</span>
              <span className="ml-auto truncate text-sm text-muted">{detail}</span>
            </Command.Item>
          ))}
          {failure && (
            <Command.Item value="retry" onSelect={() => void search.refetch()} className={ITEM}>
              Try again
            </Command.Item>
          )}
          {results.length === 0 && !failure && (
            <Command.Item
              value="triage"
              disabled={isAwaited}
              onSelect={() => triage(text)}
              className={ITEM}
            >
              {triageLabel(text, { isError, isAwaited, isPartial })}
            </Command.Item>
          )}
        </Command.List>
      </Command>
    </dialog>
  );
}
