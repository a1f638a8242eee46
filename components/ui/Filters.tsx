'use client';

import { useEffect, useEffectEvent, useLayoutEffect, useRef, type ReactNode } from 'react';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { WEBHOOK_TYPES } from '@/lib/model/snapshot/snapshot';

const TYPING_PAUSE_MS = 150;

export function Suggestions({ id, values }: { id: string; values: readonly string[] }): ReactNode {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

interface TextProps {
  name: string;
  label: string;
  placeholder?: string;
  /** Offered as the user types. */
  suggestions?: readonly string[];
  /** Parameters that were chosen for the old value, and go with it. */
  clears?: readonly string[];
  className?: string;
}

/** A text box bound to a URL parameter. The URL follows after a pause, so typing never waits for it. */
export function UrlInput({
  name,
  label,
  placeholder = label,
  suggestions,
  clears = [],
  className = 'min-w-44 flex-1',
}: TextProps): ReactNode {
  const value = useUrlQuery()[name] ?? '';
  const input = useRef<HTMLInputElement>(null);
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined);

  function write(text: string): void {
    clearTimeout(pause.current);
    pause.current = undefined;
    setUrlQuery({ ...Object.fromEntries(clears.map((other) => [other, ''])), [name]: text });
  }

  function writeAfterPause(text: string): void {
    clearTimeout(pause.current);
    pause.current = setTimeout(() => write(text), TYPING_PAUSE_MS);
  }

  // The server draws the box, so it can be typed into before any script has loaded.
  const keepEarlyText = useEffectEvent(() => {
    const box = input.current;
    if (box && box.value !== box.defaultValue) writeAfterPause(box.value);
  });
  useEffect(() => {
    keepEarlyText();
    return () => clearTimeout(pause.current);
  }, []);

  useEffect(() => {
    if (input.current && !pause.current) input.current.value = value;
  }, [value]);

  return (
    <>
      <input
        ref={input}
        type={name === 'q' ? 'search' : 'text'}
        aria-label={label}
        placeholder={placeholder}
        defaultValue={value}
        list={suggestions && `${name}-suggestions`}
        spellCheck={false}
        autoComplete="off"
        className={`control ${className}`}
        onChange={({ target }) => writeAfterPause(target.value)}
        // Whatever is pressed next, be it a link or "Copy link", must find the text in the URL.
        onBlur={({ target }) => pause.current && write(target.value)}
      />
      {suggestions && <Suggestions id={`${name}-suggestions`} values={suggestions} />}
    </>
  );
}

interface SelectProps {
  name: string;
  label: string;
  options: readonly string[];
  labelOf?: (option: string) => string;
  /** The label of the choice that clears the parameter. */
  any?: string;
  /** What is shown as chosen, if that is not simply the parameter. */
  value?: string;
  /** With `push`, Back undoes a choice. */
  history?: 'push';
  className?: string;
}

export function UrlSelect({
  name,
  label,
  options,
  labelOf = String,
  any,
  value: given,
  history,
  className = 'max-w-44',
}: SelectProps): ReactNode {
  const parameter = useUrlQuery()[name];
  const value = given ?? parameter ?? '';
  // A link may name something that is gone. Showing another choice in its place would mislead.
  const choices = value && !options.includes(value) ? [value, ...options] : options;

  // A choice made before any script had loaded would otherwise be shown, but not applied.
  const select = useRef<HTMLSelectElement>(null);
  const keepEarlyChoice = useEffectEvent(() => {
    const chosen = select.current?.value ?? value;
    if ((value || any) && chosen !== value) setUrlQuery({ [name]: chosen });
  });
  useLayoutEffect(() => keepEarlyChoice(), []);

  return (
    <select
      ref={select}
      autoComplete="off"
      aria-label={label}
      value={value}
      className={`control ${className}`}
      onChange={({ target }) => setUrlQuery({ [name]: target.value }, history)}
    >
      {any && <option value="">{any}</option>}
      {choices.map((option) => (
        <option key={option} value={option}>
          {labelOf(option)}
        </option>
      ))}
    </select>
  );
}

export function TypeSelect(): ReactNode {
  return <UrlSelect name="type" label="Type" any="Both types" options={WEBHOOK_TYPES} />;
}
