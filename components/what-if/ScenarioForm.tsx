'use client';

import type { ReactNode } from 'react';
import { Suggestions, UrlSelect } from '@/components/ui/Filters';
import { unique } from '@/lib/base/collections';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import type { WhatIfView } from '@/lib/present/views/what-if';

export function ScenarioForm(choices: WhatIfView['choices']): ReactNode {
  const { without } = useUrlQuery();
  const losses = unique(without?.split(',').filter(Boolean) ?? []);
  const lose = (next: readonly string[]): void =>
    setUrlQuery({ without: unique(next).join() }, 'push');

  function add(form: HTMLFormElement): void {
    const loss = String(new FormData(form).get('loss')).trim();
    if (loss) lose([...losses, loss]);
    form.reset();
  }

  return (
    <div className="flex flex-wrap items-center gap-2">
      <form
        className="flex max-w-lg min-w-64 flex-1 gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          add(event.currentTarget);
        }}
      >
        <input
          name="loss"
          aria-label="What to lose"
          placeholder="node/…, zone/…, namespace/…, release/…, application/…"
          list="losses"
          spellCheck={false}
          autoComplete="off"
          className="control min-w-0 flex-1"
        />
        <Suggestions id="losses" values={choices.without} />
        <button className="control">Simulate a loss</button>
      </form>
      <UrlSelect
        name="kubernetes"
        label="Kubernetes version"
        any="Current Kubernetes version"
        options={choices.kubernetes}
        labelOf={(version) => `Kubernetes ${version}`}
        history="push"
        className="max-w-full"
      />
      {losses.map((loss) => (
        <button
          key={loss}
          aria-label={`Put back ${loss}`}
          className="control max-w-full bg-selected!"
          onClick={() => lose(losses.filter((other) => other !== loss))}
        >
          <span className="truncate font-mono">{loss}</span>
          <span aria-hidden>✕</span>
        </button>
      ))}
    </div>
  );
}
