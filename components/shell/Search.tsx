import { useEffect, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { SearchDialog } from './SearchDialog';

function isShortcut({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === 'k';
  return key === '/' && !(target instanceof Element && target.matches('input, textarea, select'));
}

export function Search(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (!isShortcut(event)) return;
      event.preventDefault();
      // At once, or a quick typist's first letters would be lost.
      flushSync(() => setOpen(true));
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <>
      <button
        type="button"
        className="control text-muted"
        title="Press / to search"
        aria-keyshortcuts="/ Control+K"
        onClick={() => setOpen(true)}
      >
        Search
        <kbd aria-hidden className="rounded bg-raised px-1.5 font-mono text-xs max-2xl:hidden">
          /
        </kbd>
      </button>
      {isOpen && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}
