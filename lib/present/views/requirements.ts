import { everydayRank } from '@/lib/analysis/outcome/affected';
import type { Analysis } from '@/lib/analysis/report/analysis';
import {
  requirementsDocument,
  suggestionFor,
  type RequirementResult,
} from '@/lib/analysis/report/requirements-document';
import {
  describeGap,
  summarizeGaps,
  type GapSummary,
} from '@/lib/analysis/requirements/gap-summary';
import { NAMESPACE_STATES, type NamespaceState } from '@/lib/analysis/requirements/judgement';
import type { Bypass } from '@/lib/analysis/requirements/bypasses';
import { groupBy, sortBy, sumOf } from '@/lib/base/collections';
import { isUserError } from '@/lib/base/errors';
import type { Requirement } from '@/lib/model/config/config';
import { links } from '@/lib/model/links/links';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { suggestionYaml } from '@/lib/present/exports/requirements/suggestion';
import {
  describeNamespaces,
  describeOtherClusters,
  describeRequirement,
  describeTally,
} from '@/lib/present/exports/requirements/wording';
import { toYaml } from '@/lib/present/exports/yaml';
import { suggestSimilar, type Missing } from './missing';
import { searchText, subjectName } from './parameters';
import { readPastedName } from './pasted-name';
import { defineView } from './view';

/** The first few of a list that may hold thousands. */
export interface Sample {
  readonly names: readonly string[];
  readonly total: number;
}

export interface RequirementSummary extends Pick<RequirementResult, 'name' | 'state' | 'accepted'> {
  readonly statement: string;
  readonly tally: string;
  /** The first thing that is wrong. */
  readonly problem?: string;
  readonly failing: readonly string[];
  readonly notes: readonly string[];
}

/** Namespaces that fare alike, with a state for each requirement: null where it does not apply. */
export interface NamespaceRow extends Sample {
  readonly states: readonly (NamespaceState | null)[];
}

export interface RequirementsView {
  readonly summary: string;
  readonly otherClusters?: string;
  /** Worst first. */
  readonly requirements: readonly RequirementSummary[];
  readonly rows: readonly NamespaceRow[];
  readonly omittedRows: number;
  readonly bypasses: readonly (Bypass & { readonly requirement: string })[];
  readonly omittedBypasses: number;
  /** Only while there are no requirements. */
  readonly suggestion?:
    | { readonly count: number; readonly total: number; readonly yaml: string }
    | { readonly problem: string };
}

export interface RequirementView
  extends
    RequirementSummary,
    Pick<RequirementResult, 'finding' | 'errors' | 'notEvaluated' | 'guards'> {
  readonly bypasses: readonly Bypass[];
  readonly gaps: readonly (Omit<GapSummary, 'namespaces'> & {
    readonly namespaces: Sample;
    readonly exemptions?: string;
  })[];
  readonly namespaces: readonly (Sample & { readonly state: NamespaceState })[];
  readonly omittedBypasses: number;
}

const STATE_ORDER = ['unmet', 'unknown', 'met'] as const;
/** How many requirements to suggest. Those for the resources that everyone writes come first. */
const SUGGESTED = 3;
const GAP_NAMESPACES = 12;
const MAX_ROWS = 50;
const MAX_BYPASSES = 100;

function sampleOf(names: readonly string[], limit: number): Sample {
  return { names: names.slice(0, limit), total: names.length };
}

function summaryOf(result: RequirementResult): RequirementSummary {
  const { name, state, accepted, gaps, errors, notEvaluated, guards, notes } = result;
  const [gap] = summarizeGaps(gaps);
  return {
    name,
    state,
    accepted,
    statement: describeRequirement(result),
    tally: describeNamespaces(result),
    problem: errors[0] ?? (gap ? describeGap(gap) : notEvaluated[0]),
    failing: guards.flatMap(({ failing }) => failing ?? []),
    notes,
  };
}

function rowsOf(results: readonly RequirementResult[], text: string): NamespaceRow[] {
  const states = new Map<string, (NamespaceState | null)[]>();
  for (const [index, { namespaces }] of results.entries()) {
    for (const state of NAMESPACE_STATES) {
      for (const name of namespaces[state].filter((each) => each.includes(text))) {
        const row = states.get(name) ?? results.map(() => null);
        row[index] = state;
        states.set(name, row);
      }
    }
  }
  const worst = (row: NamespaceRow): number =>
    NAMESPACE_STATES.findIndex((state) => row.states.includes(state));
  const byName = sortBy(states, ([name]) => name);
  return [...groupBy(byName, ([, row]) => row.join()).values()]
    .map((alike) => ({
      ...sampleOf(
        alike.map(([name]) => name),
        6,
      ),
      states: alike[0][1],
    }))
    .sort((a, b) => worst(a) - worst(b));
}

/** None is offered for a gap in many namespaces, because then the guard is what needs fixing. */
function exemptionsYaml(namespaces: readonly string[]): string | undefined {
  if (namespaces.length === 0 || namespaces.length > GAP_NAMESPACES) return undefined;
  return toYaml({ exemptions: namespaces.map((namespace) => ({ namespace, reason: 'Say why.' })) });
}

function suggestionIn(analysis: Analysis): RequirementsView['suggestion'] {
  try {
    const all = suggestionFor(analysis);
    if (all.length === 0) {
      return { problem: 'No validator that was read enforces on every version of a resource.' };
    }
    const rankOf = ({ resources }: Requirement): number => Math.min(...resources.map(everydayRank));
    const first = all
      .toSorted((a, b) => rankOf(a) - rankOf(b) || b.resources.length - a.resources.length)
      .slice(0, SUGGESTED);
    return { count: first.length, total: all.length, yaml: suggestionYaml(first) };
  } catch (error) {
    if (isUserError(error)) return { problem: error.message };
    throw error;
  }
}

export const requirementsView = defineView({
  parameters: { q: searchText },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { q }): RequirementsView {
    const document = requirementsDocument(analysis);
    const { requirements } = document;
    const results = STATE_ORDER.flatMap((state) =>
      requirements.filter((each) => each.state === state),
    );
    const rows = rowsOf(results, readPastedName(analysis.snapshot, q).text);
    const bypasses = results
      .flatMap(({ name, waysRound: own }) =>
        own.slice(0, MAX_BYPASSES).map((bypass) => ({ ...bypass, requirement: name })),
      )
      .slice(0, MAX_BYPASSES);
    return {
      summary: describeTally(results),
      otherClusters: describeOtherClusters(document),
      requirements: results.map(summaryOf),
      rows: rows.slice(0, MAX_ROWS),
      omittedRows: Math.max(0, rows.length - MAX_ROWS),
      bypasses,
      omittedBypasses: sumOf(results, (each) => each.waysRound.length) - bypasses.length,
      suggestion: results.length === 0 ? suggestionIn(analysis) : undefined,
    };
  },
});

export const requirementView = defineView({
  parameters: { name: subjectName, q: searchText },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { name, q }): RequirementView | Missing {
    const { requirements } = requirementsDocument(analysis);
    const result = requirements.find((each) => each.name === name);
    if (!result) {
      const names = requirements.map((each) => each.name);
      return {
        missing: 'No such requirement',
        explanation: `This Hookscope has no requirement called "${name}".`,
        suggestions: [
          ...suggestSimilar(name, names, links.requirement),
          { label: 'All requirements', href: links.requirements() },
        ],
      };
    }
    const { text } = readPastedName(analysis.snapshot, q);
    const { finding, errors, notEvaluated, guards, gaps, namespaces, waysRound: bypasses } = result;
    return {
      ...summaryOf(result),
      finding,
      errors,
      notEvaluated,
      guards,
      gaps: summarizeGaps(gaps).map((gap) => ({
        ...gap,
        namespaces: sampleOf(gap.namespaces, GAP_NAMESPACES),
        exemptions: exemptionsYaml(gap.namespaces),
      })),
      namespaces: NAMESPACE_STATES.map((state) => ({
        state,
        ...sampleOf(
          namespaces[state].filter((each) => each.includes(text)),
          60,
        ),
      })).filter(({ total }) => total > 0),
      bypasses: bypasses.slice(0, MAX_BYPASSES),
      omittedBypasses: Math.max(0, bypasses.length - MAX_BYPASSES),
    };
  },
});
