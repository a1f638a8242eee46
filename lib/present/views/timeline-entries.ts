// Puts the timeline's entries into words.
import { own } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { links, objectLink } from '@/lib/model/links/links';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type {
  ChangeEntry,
  Entry,
  FieldChange,
  GapEntry,
  ObjectChange,
} from '@/lib/questions/changes/entry';
import { describeEffect, type EffectSentence } from '@/lib/questions/diff/describe-effect';
import type { Effect } from '@/lib/questions/diff/effect';
import { aroundDifference, describeValue } from '@/lib/questions/changes/field-values';

export interface FieldLine {
  readonly label: string;
  /** Unset where the label says it all. */
  readonly values?: { readonly from: string; readonly to: string };
}

export interface ObjectChangeView extends Pick<ObjectChange, 'kind' | 'name' | 'action'> {
  readonly href: string;
  /** Empty for a change that has no author. */
  readonly authors: string;
  readonly fields: readonly FieldLine[];
}

export interface ChangeView extends Omit<ChangeEntry, 'objects' | 'effects'> {
  readonly objects: readonly ObjectChangeView[];
  readonly effects: readonly EffectSentence[];
}

export interface GapView extends Omit<GapEntry, 'input'> {
  /** Hookscope was not running, rather than cut off from the cluster. */
  readonly wasOff?: true;
  readonly cause: string;
}

export type EntryView = ChangeView | GapView;

const FIELD_LABELS = {
  readyEndpoints: 'ready endpoints',
  template: 'pod template',
  workloads: 'selected workloads',
};

function linkTo({ kind, name, affects = [] }: ObjectChange): string {
  if (kind === 'Namespace') return links.matrix({ namespace: name });
  return objectLink(kind, name) ?? links.webhooks({ q: affects[0] ?? name });
}

function fieldLine({ webhook, field, from, to }: FieldChange): FieldLine {
  if (field === 'name') return { label: `${webhook} was ${to ? 'added' : 'removed'}` };
  const name = own(FIELD_LABELS, field) ?? field;
  return {
    label: webhook ? `${webhook} ${name}` : name,
    values: aroundDifference(describeValue(from), describeValue(to)),
  };
}

function objectView(change: ObjectChange): ObjectChangeView {
  const { kind, name, action, managers, fields } = change;
  return {
    kind,
    name,
    action,
    href: linkTo(change),
    authors: listOf(managers.map((manager) => manager ?? 'an unknown author')),
    fields: fields.map(fieldLine),
  };
}

/** One sentence that stands by itself. */
export function describeObject({ kind, name, action, authors, fields }: ObjectChangeView): string {
  const details = fields.map(({ label, values }) =>
    values ? `${label} ${values.from} → ${values.to}` : label,
  );
  const done = `${kind} ${name} was ${action}${authors && ` by ${authors}`}`;
  return details.length > 0 ? `${done}: ${details.join('; ')}.` : `${done}.`;
}

/** While a gap lasts, the snapshot has the error itself. */
function gapView({ input, ...gap }: GapEntry, { inputs }: Snapshot): GapView {
  if (gap.blindSpot) return { ...gap, cause: gap.blindSpot };
  if (!input) return { ...gap, wasOff: true, cause: '' };
  const current = gap.until
    ? undefined
    : inputs.find(({ resource }) => resource === input.resource);
  const failed = input.state === 'forbidden' ? 'was forbidden to' : 'could not';
  return { ...gap, cause: current?.message ?? `It ${failed} read ${input.resource}.` };
}

/** Whether the effect only restates a changed field that is already listed. */
function repeatsField(effect: Effect, { objects }: ChangeEntry): boolean {
  if (effect.change !== 'setting' || effect.field === 'failurePolicy') return false;
  const { owner, field } = effect;
  return objects.some(
    ({ kind, name, fields }) =>
      kind.endsWith('Binding') === (owner.kind === 'binding') &&
      fields.some((each) => each.field === field && (each.webhook ?? name) === owner.name),
  );
}

export function changeView(entry: ChangeEntry): ChangeView {
  return {
    ...entry,
    objects: entry.objects.map(objectView),
    effects: entry.effects.filter((effect) => !repeatsField(effect, entry)).map(describeEffect),
  };
}

export function entryView(entry: Entry, snapshot: Snapshot): EntryView {
  return entry.kind === 'gap' ? gapView(entry, snapshot) : changeView(entry);
}
