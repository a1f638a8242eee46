import type { Check } from '@/lib/analysis/checks/check';
import { CHECKS, findCheck } from '@/lib/analysis/checks/registry';
import type { Severity } from '@/lib/analysis/checks/severity';
import { auditOf } from '@/lib/analysis/report/findings';
import { own } from '@/lib/base/collections';
import { links } from '@/lib/model/links/links';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import { toYaml } from '@/lib/present/exports/yaml';
import { summarize, type FindingSummary } from './finding-summary';
import { suggestSimilar, type Missing } from './missing';
import { subjectName } from './parameters';
import { defineView } from './view';

export interface CheckLine extends Pick<Check, 'id' | 'family' | 'title'> {
  /** One for each finding that has not been accepted. */
  readonly severities: readonly Severity[];
  /** One for each finding that is firing, but accepted. */
  readonly accepted: readonly Severity[];
  readonly evaluated: 'fully' | 'partly' | 'not';
}

export interface CheckView extends Pick<Check, 'id' | 'title' | 'runbook'> {
  readonly findings: readonly FindingSummary[];
  readonly notEvaluated: readonly string[];
  readonly teamRunbook?: string;
  readonly example: { readonly given: string; readonly faulty: string; readonly fixed: string };
}

export const checksView = defineView({
  parameters: {},
  needsAnyOf: [],
  build({ analysis }): readonly CheckLine[] {
    const audit = auditOf(analysis);
    return CHECKS.map(({ id, family, title }) => {
      const findings = audit.findings.filter(({ check }) => check === id);
      const gap = audit.notEvaluated.find(({ check }) => check === id);
      const shortfall = gap?.partial ? 'partly' : 'not';
      return {
        id,
        family,
        title,
        severities: findings.filter(({ accepted }) => !accepted).map(({ severity }) => severity),
        accepted: findings.filter(({ accepted }) => accepted).map(({ severity }) => severity),
        evaluated: gap ? shortfall : 'fully',
      };
    });
  },
});

function exampleYaml(objects: readonly ClusterObject[] = []): string {
  return objects
    .map(toYaml)
    .join('---\n')
    .replace(/(caBundle: \w{16})[\w+/=]{40,}/g, '$1...');
}

/** It needs no input, because a runbook must open even when the cluster does not answer. */
export const checkView = defineView({
  parameters: { id: subjectName },
  needsAnyOf: [],
  build({ analysis }, { id }): CheckView | Missing {
    const check = findCheck(id);
    if (!check) {
      const ids = CHECKS.map((each) => each.id);
      return {
        missing: 'No such check',
        explanation: `This release of Hookscope has no check called "${id}".`,
        suggestions: [
          ...suggestSimilar(id, ids, links.check),
          { label: 'All checks', href: links.checks() },
        ],
      };
    }
    const { findings, notEvaluated } = auditOf(analysis);
    const { title, runbook, example } = check;
    return {
      id,
      title,
      runbook,
      findings: findings.filter((finding) => finding.check === id).map(summarize),
      notEvaluated: notEvaluated.filter((each) => each.check === id).map(({ reason }) => reason),
      teamRunbook: own(analysis.config.runbooks.checks, id),
      example: {
        given: exampleYaml(example.given),
        faulty: exampleYaml(example.faulty),
        fixed: exampleYaml(example.fixed),
      },
    };
  },
});
