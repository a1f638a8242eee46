// Carries an error from the search box to triage in memory, so that it never enters a URL.
import { createContext, use, useState } from 'react';
import type { TriageChoices } from '@/lib/questions/triage/triage';

interface Chosen {
  /** The error in the page's URL that they were made for. Unset for the pasted one. */
  readonly link?: string;
  readonly choices: TriageChoices;
}

type State<Value> = readonly [value: Value, setValue: (value: Value) => void];

interface PastedError {
  readonly text: State<string>;
  readonly chosen: State<Chosen>;
}

const NOTHING_CHOSEN: Chosen = { choices: {} };

export const PastedErrorContext = createContext<PastedError>({
  text: ['', () => {}],
  chosen: [NOTHING_CHOSEN, () => {}],
});

export function usePastedErrorState(): PastedError {
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState(NOTHING_CHOSEN);
  function replaceText(value: string): void {
    setText(value);
    setChosen(NOTHING_CHOSEN);
  }
  return { text: [text, replaceText], chosen: [chosen, setChosen] };
}

export function usePastedError(): State<string> {
  return use(PastedErrorContext).text;
}

export function usePastedChoices(): State<Chosen> {
  return use(PastedErrorContext).chosen;
}

/** No resource, webhook or check has a name that reads like a sentence with a colon or quotes. */
export function looksLikeError(text: string): boolean {
  return text.length > 30 && /\s/.test(text.trim()) && /[:"']/.test(text);
}
