import { splitResource } from '@/lib/analysis/admission/rules';
import type { Check, CheckContext, Gap, Observation } from '@/lib/analysis/checks/check';
import { aboutGuard, subjectKey } from '@/lib/analysis/checks/subjects';
import { describeGap, describeWhere, summarizeGaps } from '@/lib/analysis/requirements/gap-summary';
import { judgeRequirements } from '@/lib/analysis/requirements/judge';
import type { Judgement } from '@/lib/analysis/requirements/judgement';
import { unique, uniqueBy } from '@/lib/base/collections';
import { count, sentences } from '@/lib/base/words';
import { REQUIREMENT_DEFAULTS } from '@/lib/model/config/config';
import { validator } from '@/lib/model/examples/builders';

function observationOf(
  context: CheckContext,
  { requirement: { name }, gaps, nearest }: Judgement,
): Observation {
  const summaries = summarizeGaps(gaps);
  const [first, ...others] = summaries;
  const topics = nearest.map((guard) => aboutGuard(context, guard));
  // A policy stands for all its bindings.
  const guards = topics.flatMap(({ subjects }) => subjects.slice(0, 1));
  return {
    key: name,
    subjects: [...uniqueBy(guards, subjectKey), { kind: 'Requirement', name }],
    resources: unique(gaps.map(({ resource }) => splitResource(resource).resource)),
    diagnose:
      topics.map(({ diagnose }) => diagnose).join('\n') ||
      context.kubectl('get', 'validatingwebhookconfigurations,validatingadmissionpolicybindings'),
    severity: 'warning',
    message: sentences(
      first && `Requirement ${name} is not met: ${describeGap(first)}`,
      others.length > 0 && `It has ${count(others.length, 'more gap')}.`,
    ),
    gaps,
    evidence: summaries.map((each) => ({
      field: each.reason,
      value: `${describeWhere(each)}. ${each.message}`,
    })),
    fix: {
      summary: unique(summaries.map(({ fix }) => fix)).join(' '),
      withheld:
        'Closing a gap starts to refuse requests that pass today. Make the change at its source, and try it with diff --proposed.',
    },
  };
}

export const requirementUnmet: Check = {
  id: 'requirement-unmet',
  family: 'requirements',
  title: 'A requirement is not met',
  flag: 'Requirement not met',
  inputs: [],
  needsRuntimeState: true,
  isConfigured: ({ requirements }) => requirements.length > 0,
  runbook: {
    severity: 'Warning. It runs only when `hookscope.yaml` has `requirements`.',
    meaning:
      'Some requests that a requirement in `hookscope.yaml` names can be admitted without passing an enforcing validator.',
    impact: 'A protection that your team has promised is missing, and no error shows it.',
    diagnosis:
      "Open the requirement's page, or run `hookscope requirements`. Each gap names its requests, its namespaces and why the nearest guard misses them.",
    mitigation: 'Close the gap in the guard, or grant an exemption with a reason and a last day.',
    ignoreWhen:
      'The gap is intended. Prefer an exemption to accepting the finding, which would also hide later gaps.',
  },
  example: {
    config: {
      requirements: [
        { ...REQUIREMENT_DEFAULTS, name: 'widgets', resources: ['widgets.shop.acme.dev'] },
      ],
    },
    faulty: [validator({ failurePolicy: 'Ignore' })],
    fixed: [validator({ failurePolicy: 'Fail' })],
  },
  *run(context) {
    for (const judgement of judgeRequirements(context.snapshot, context.config.requirements)) {
      const { requirement, state, mistakes, unjudged } = judgement;
      const about = (gap: Gap): Gap => ({
        ...gap,
        part: `${requirement.name} ${gap.part}`,
        reason: `Requirement ${requirement.name}: ${gap.reason}`,
      });
      if (state === 'unmet') yield observationOf(context, judgement);
      for (const mistake of mistakes) yield about({ ...mistake, misconfigured: true });
      yield* unjudged.map(about);
    }
  },
};
