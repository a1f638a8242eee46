import { requirementsOf } from '@/lib/analysis/admission/labels';
import { groupBy, indexBy, unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { hasExpired, type Exemption, type Requirement } from '@/lib/model/config/config';
import { NAMESPACE_NAME_LABEL } from '@/lib/model/inputs/kubernetes';
import { summarizeGaps } from './gap-summary';
import { criteriaOf } from './guards';
import type { Guard, Judgement } from './judgement';

/** A way past a requirement's guards, or an exemption for one. */
export interface WayRound {
  readonly kind: Exemption['kind'] | 'fail-open' | 'namespace-label';
  readonly name: string;
  /** `possible`: it opens no gap yet, but whoever may label a namespace could open one. */
  readonly status: 'not-granted' | 'expired' | 'unused' | 'granted' | 'possible';
  readonly guards: readonly string[];
  /** What gets past. */
  readonly detail?: string;
  readonly reason?: string;
  readonly expires?: string;
}

const STATUS_ORDER: readonly WayRound['status'][] = [
  'not-granted',
  'expired',
  'unused',
  'granted',
  'possible',
];

const keyOf = ({ kind, name }: Pick<WayRound, 'kind' | 'name'>): string => `${kind} ${name}`;

/** The labels and conditions that requests can take today. */
function openings({ holes }: Judgement): WayRound[] {
  const found = holes.flatMap(({ exemption, guard, message }) =>
    exemption && guard ? [{ ...exemption, guard, message }] : [],
  );
  return [...groupBy(found, keyOf).values()].map((same) => ({
    kind: same[0].kind,
    name: same[0].name,
    status: 'not-granted',
    guards: unique(same.map(({ guard }) => guard.name)),
    detail: unique(same.map(({ message }) => message)).join(' '),
  }));
}

function skippedNamespaces({ gaps }: Judgement): WayRound[] {
  const skips = summarizeGaps(gaps).filter(({ reason }) => reason === 'namespace-selector');
  const found = skips.flatMap(({ namespaces, guard, message }) =>
    namespaces.map((name) => ({ name, guard, message })),
  );
  return [...groupBy(found, ({ name }) => name)].map(([name, same]) => ({
    kind: 'namespace',
    name,
    status: 'not-granted',
    guards: unique(same.flatMap(({ guard }) => guard ?? [])),
    detail: same[0].message,
  }));
}

function failOpen(guards: readonly Guard[], { allowFailOpen }: Requirement): WayRound[] {
  const names = guards
    .filter(({ subject }) => subject.failurePolicy === 'Ignore')
    .map(({ name }) => name);
  return unique(names).map((name) => ({
    kind: 'fail-open',
    name,
    status: allowFailOpen ? 'granted' : 'not-granted',
    guards: [name],
    detail: 'Its failurePolicy is Ignore, so requests pass unchecked while it fails.',
    reason: allowFailOpen ? 'allowFailOpen is set.' : undefined,
  }));
}

function namespaceLabels(guards: readonly Guard[]): WayRound[] {
  const found = guards.flatMap((guard) =>
    criteriaOf(guard)
      .flatMap(({ namespaceSelector }) => requirementsOf(namespaceSelector))
      .filter(({ key }) => key !== NAMESPACE_NAME_LABEL)
      .map(({ key }) => ({ key, guard })),
  );
  return [...groupBy(found, ({ key }) => key)].map(([name, same]) => {
    const names = unique(same.map(({ guard }) => guard.name));
    return {
      kind: 'namespace-label',
      name,
      status: 'possible',
      guards: names,
      detail: `Whoever may change this label on a namespace can take it away from ${listOf(names)}.`,
    };
  });
}

function statusOf(exemption: Exemption, judgement: Judgement, now: string): WayRound['status'] {
  if (hasExpired(exemption, now)) return 'expired';
  // What was not judged may need it.
  const isJudged = judgement.unjudged.length === 0 && judgement.mistakes.length === 0;
  return isJudged && !judgement.neededExemptions.includes(exemption) ? 'unused' : 'granted';
}

/** Those that need attention come first. */
export function waysRound(judgement: Judgement, now: string): WayRound[] {
  const { requirement } = judgement;
  const open = indexBy([...openings(judgement), ...skippedNamespaces(judgement)], keyOf);
  const written = new Set(requirement.exemptions.map(keyOf));
  const guards = unique([...judgement.guards, ...judgement.nearest]);
  const ways: WayRound[] = [
    ...requirement.exemptions.map((exemption) => ({
      guards: [],
      ...open.get(keyOf(exemption)),
      ...exemption,
      status: statusOf(exemption, judgement, now),
    })),
    ...[...open.values()].filter((way) => !written.has(keyOf(way))),
    ...failOpen(guards, requirement),
    ...namespaceLabels(guards),
  ];
  return STATUS_ORDER.flatMap((status) => ways.filter((way) => way.status === status));
}
