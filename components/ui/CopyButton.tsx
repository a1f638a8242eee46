'use client';

import { useEffect, useState, type ReactNode } from 'react';

export function CopyButton({
  label,
  text,
  onCopy,
}: {
  label: string;
  text: string | (() => string);
  onCopy?: () => void;
}): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    if (!isCopied) return undefined;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy(): Promise<void> {
    const value = typeof text === 'string' ? text : text();
    try {
      await navigator.clipboard.writeText(value);
      setCopied(true);
    } catch {
      // Over plain HTTP a page has no clipboard.
      prompt('Copy this:', value);
    }
    onCopy?.();
  }

  return (
    <button type="button" className="control" aria-label={label} onClick={() => void copy()}>
      <span aria-live="polite">{isCopied ? 'Copied' : label}</span>
    </button>
  );
}
