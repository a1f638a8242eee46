import type { ClipboardEvent, ReactNode } from 'react';

const SAMPLE =
  'Error from server (InternalError): Internal error occurred: failed calling webhook "mpod.kb.io": ...';

/** A browser takes seconds to lay out a text area that holds megabytes. */
export function isLong(text: string): boolean {
  return text.length > 256 * 1024;
}

export function ErrorBox({
  text,
  onEdit,
}: {
  text: string;
  onEdit: (text: string) => void;
}): ReactNode {
  function takeIfLong(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text');
    if (!isLong(pasted)) return;
    event.preventDefault();
    onEdit(pasted);
  }

  if (isLong(text)) {
    return (
      <p className="card flex items-center justify-between gap-3 px-3 py-2">
        You pasted {(text.length / 1024 / 1024).toFixed(1)} MB, which is too long to show here.
        <button type="button" className="control" onClick={() => onEdit('')}>
          Clear
        </button>
      </p>
    );
  }
  return (
    <textarea
      aria-label="Error text"
      autoFocus={!text}
      rows={4}
      spellCheck={false}
      placeholder={SAMPLE}
      value={text}
      onPaste={takeIfLong}
      onChange={({ target }) => onEdit(target.value)}
      className="text-area"
    />
  );
}
