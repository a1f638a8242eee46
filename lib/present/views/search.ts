import { CHECKS } from '@/lib/analysis/checks/registry';
import { unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { links } from '@/lib/model/links/links';
import { backendName, backendsOf, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { searchText } from './parameters';
import { defineView } from './view';

export interface SearchResult {
  readonly kind: 'Resource' | 'Webhook' | 'Configuration' | 'Service' | 'Check';
  readonly label: string;
  readonly detail: string;
  readonly href: string;
}

type Searchable = SearchResult & { readonly aliases?: readonly string[] };

const MAX_RESULTS = 20;

const searchableIn = derived((snapshot: Snapshot): Searchable[] => {
  const { resources, webhooks, configurations } = snapshot;
  const services = unique(
    backendsOf(snapshot)
      .filter(({ service }) => service)
      .map(backendName),
  );
  return [
    ...resources.map((api): Searchable => ({
      kind: 'Resource',
      label: api.name,
      detail: api.kind,
      href: links.resource(api.name),
      aliases: [api.plural, api.kind, ...api.shortNames],
    })),
    ...webhooks.map((each): Searchable => ({
      kind: 'Webhook',
      label: each.webhook,
      detail: `${each.type}, in ${each.configuration}`,
      href: links.webhook(each),
    })),
    ...configurations.map(({ type, name }): Searchable => ({
      kind: 'Configuration',
      label: name,
      detail: type,
      href: links.configuration(type, name),
    })),
    ...services.map((name): Searchable => ({
      kind: 'Service',
      label: name,
      detail: 'its webhooks',
      href: links.webhooks({ q: name }),
    })),
    ...CHECKS.map(({ id, title }): Searchable => ({
      kind: 'Check',
      label: id,
      detail: title,
      href: links.check(id),
      aliases: [title],
    })),
  ];
});

/** Lower is closer. Undefined for no match. */
function distanceOf({ label, aliases = [] }: Searchable, text: string): number | undefined {
  const words = [label, ...aliases].map((word) => word.toLowerCase());
  const tests = [
    (word: string) => word === text,
    (word: string) => word.startsWith(text),
    (word: string) => word.includes(text),
  ];
  const distance = tests.findIndex((test) => words.some(test));
  return distance < 0 ? undefined : distance;
}

export const searchView = defineView({
  parameters: { q: searchText },
  needsAnyOf: [],
  build({ analysis: { snapshot } }, { q: text }): readonly SearchResult[] {
    if (!text) return [];
    const hits = searchableIn(snapshot).flatMap((item) => {
      const distance = distanceOf(item, text);
      return distance === undefined ? [] : [{ item, distance }];
    });
    return hits
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MAX_RESULTS)
      .map(({ item: { kind, label, detail, href } }) => ({ kind, label, detail, href }));
  },
});
