import { listOf } from '@/lib/base/words';
import type { CoverageOutcome, Effect, Extent, SettingEffect } from './effect';

export interface EffectSentence {
  readonly kind: 'lost' | 'gained' | 'changed';
  readonly text: string;
}

const KINDS = {
  lost: 'lost',
  bypassed: 'lost',
  narrowed: 'lost',
  gained: 'gained',
  widened: 'gained',
  added: 'changed',
  removed: 'changed',
} as const;

const VERBS = { mutating: 'mutated', validating: 'validated' };
const LIMITED = 'where a selector or condition allows';
const MAX_NAMED = 4;

function subjectOf({ resources, resourceCount, versions }: Extent): string {
  const first = resources.slice(0, MAX_NAMED - 1);
  const names = listOf(
    resourceCount > MAX_NAMED ? [...first, `${resourceCount - first.length} more`] : resources,
  );
  if (versions.length === 0) return names;
  const versionList = listOf(versions, Infinity);
  return resourceCount > 1 ? `In ${versionList}, ${names}` : `${versionList} ${names}`;
}

function predicateOf(outcome: CoverageOutcome): string {
  if (outcome.change === 'added') return 'are newly served';
  if (outcome.change === 'removed') return 'are no longer served';

  const guards = [...outcome.webhooks, ...outcome.policies.map((name) => `the policy ${name}`)];
  const calls = `${listOf(guards, 3)} on ${listOf(outcome.operations)}`;
  switch (outcome.change) {
    case 'lost':
      return `are no longer ${VERBS[outcome.type]} by ${calls}${outcome.unguarded ? ', nor by anything else' : ''}`;
    case 'gained':
      return `are now ${VERBS[outcome.type]} by ${calls}${outcome.conditional ? `, ${LIMITED}` : ''}`;
    case 'bypassed':
      return `now bypass ${calls}, because matchPolicy is Exact`;
    case 'narrowed':
      return `now reach ${calls} only ${LIMITED}`;
    case 'widened':
      return `now always reach ${calls}`;
  }
}

function describeSetting({ owner, field, from, to }: SettingEffect): EffectSentence {
  const name = owner.kind === 'webhook' ? owner.name : `the ${owner.kind} ${owner.name}`;
  if (field === 'failurePolicy') {
    return to === 'Ignore'
      ? { kind: 'lost', text: `Requests now pass when ${name} fails.` }
      : { kind: 'changed', text: `Requests are now refused when ${name} fails.` };
  }
  const stopsDenying =
    field === 'validationActions' && from.includes('Deny') && !to.includes('Deny');
  const [was, is] = [from, to].map((value) => listOf([value].flat()) || 'none');
  return {
    kind: stopsDenying ? 'lost' : 'changed',
    text: `The ${field} of ${name} changed from ${was} to ${is}.`,
  };
}

export function describeEffect(effect: Effect): EffectSentence {
  if (effect.change === 'setting') return describeSetting(effect);
  if (effect.change === 'renamed') {
    return { kind: 'changed', text: `${effect.from} is renamed to ${effect.to}.` };
  }
  return { kind: KINDS[effect.change], text: `${subjectOf(effect)} ${predicateOf(effect)}.` };
}
