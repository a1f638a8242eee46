// Keeps a pasted error, a manifest or a chosen log in memory from page to page, so that it never enters a URL.
import { createContext, use, useState } from 'react';
import type { TriageChoices } from '@/lib/questions/triage/triage';

interface Chosen {
  /** The `error` or `recent` parameter that the choices were made for. Unset for a pasted error. */
  readonly link?: string;
  readonly choices: TriageChoices;
}

/** `id` tells one choice from the next. No files stand for the demo's log. */
export interface ChosenLog {
  readonly id: number;
  readonly files: readonly File[];
}

type State<Value> = readonly [value: Value, setValue: (value: Value) => void];

interface Pasted {
  readonly error: State<string>;
  readonly chosen: State<Chosen>;
  readonly manifest: State<string>;
  readonly log: State<ChosenLog | undefined>;
}

const NOTHING_CHOSEN: Chosen = { choices: {} };

export const PastedContext = createContext<Pasted | undefined>(undefined);

/** The value of `PastedContext`. */
export function usePastedState(): Pasted {
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState(NOTHING_CHOSEN);
  const manifest = useState('');
  const log = useState<ChosenLog>();
  function replaceText(value: string): void {
    setText(value);
    setChosen(NOTHING_CHOSEN);
  }
  return { error: [text, replaceText], chosen: [chosen, setChosen], manifest, log };
}

export function usePasted(): Pasted {
  const pasted = use(PastedContext);
  if (!pasted) throw new Error('Pasted text was asked for outside of <Providers>.');
  return pasted;
}

/** No resource, webhook or check has a name that reads like a sentence with a colon or quotes. */
export function looksLikeError(text: string): boolean {
  return text.length > 30 && /\s/.test(text.trim()) && /[:"']/.test(text);
}
