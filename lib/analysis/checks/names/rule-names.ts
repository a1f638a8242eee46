import { splitResource } from '@/lib/analysis/admission/rules';
import { unique } from '@/lib/base/collections';
import { lookup } from '@/lib/model/snapshot/lookup';
import { resourceName, type Snapshot, type Webhook } from '@/lib/model/snapshot/snapshot';

export function groupsOf({ rules }: Webhook): string[] {
  return unique(rules.flatMap(({ apiGroups }) => apiGroups)).filter((group) => group !== '*');
}

/** The lower-case words for what the rules name: plurals as written, and the kinds behind them. */
export function resourceWordsOf(snapshot: Snapshot, { rules }: Webhook): string[] {
  return rules.flatMap(({ apiGroups, resources }) =>
    resources.flatMap((entry) => {
      const { resource, subresource } = splitResource(entry);
      const installed = apiGroups.flatMap(
        (group) => lookup(snapshot).resources.get(resourceName(resource, group)) ?? [],
      );
      const kinds = installed.flatMap(({ singular, kind }) => [singular, kind.toLowerCase()]);
      return [resource, resource.replace(/s$/, ''), subresource, ...kinds].filter(Boolean);
    }),
  );
}

/** Kubebuilder puts `m` or `v` before the kind: `mwidget.kb.io`. */
export function labelIsOneOf(label: string, words: readonly string[]): boolean {
  return words.includes(label) || (/^[mv]/.test(label) && words.includes(label.slice(1)));
}
