// Sentences that the text, Markdown and CSV forms share.
import type { HeadlineItem } from '@/lib/analysis/report/headline';
import type { Report } from '@/lib/analysis/report/report';
import { groupBy } from '@/lib/base/collections';
import { count, listOf, sentences } from '@/lib/base/words';
import type { NotEvaluated } from '@/lib/analysis/checks/run';
import { SEVERITIES, type Severity } from '@/lib/analysis/checks/severity';
import type { Diff } from '@/lib/questions/diff/diff';
import type { NewFinding } from '@/lib/questions/diff/finding-changes';
import type { Envelope } from '@/lib/analysis/report/analysis';
import type { Finding } from '@/lib/analysis/report/findings';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { POLICY_INPUTS, REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { unknownInputs } from '@/lib/model/snapshot/snapshot';

export function describeSource({ id, source, complete, observedAt }: Envelope['cluster']): string {
  const kind = {
    live: 'live cluster',
    demo: 'demo, not a real cluster',
    files: complete ? 'snapshot or dump' : 'partial manifests',
  }[source];
  return `${id} (${kind}, ${observedAt})`;
}

/** Accepted findings are left out. */
export function countBySeverity(findings: readonly Finding[]): Record<Severity, number> {
  const countOf = (wanted: Severity): number =>
    findings.filter(({ severity, accepted }) => severity === wanted && !accepted).length;
  return { critical: countOf('critical'), warning: countOf('warning'), info: countOf('info') };
}

export function describeCounts(findings: readonly Finding[]): string {
  const open = countBySeverity(findings);
  const accepted = findings.filter((finding) => finding.accepted).length;
  const counts = SEVERITIES.map((severity) => `${open[severity]} ${severity}`);
  return [...counts, ...(accepted > 0 ? [`${accepted} accepted`] : [])].join(', ');
}

/** Empty if every check ran in full. */
export function describeUnevaluatedCount({ notEvaluated }: Report): string {
  const { size } = new Set(notEvaluated.map(({ check }) => check));
  return size > 0 ? `${count(size, 'check')} not fully evaluated.` : '';
}

/** An item of the verdict, led by its incident. */
export function describeVerdictItem({ title, incident }: HeadlineItem, report: Report): string {
  const lead = report.incidents.find(({ id }) => id === incident);
  return sentences(lead && `${lead.title} (${lead.cause}).`, `${title}.`);
}

function describeNotEvaluated(notEvaluated: readonly NotEvaluated[]): string[] {
  return [...groupBy(notEvaluated, ({ reason }) => reason)].map(([reason, alike]) => {
    const checks = alike.map(({ check }) => check);
    return `${listOf(checks, Infinity)}: ${reason}`;
  });
}

export function describeAcceptance({ reason, expires }: NonNullable<Finding['accepted']>): string {
  return `Accepted${expires ? ` until ${expires}` : ''}: ${reason}`;
}

export function knowsPolicies(document: Envelope): boolean {
  return unknownInputs(document, POLICY_INPUTS).length === 0;
}

/** Why something could guard a request, and still not be listed. */
export function describeBlindSpots(document: Envelope): string[] {
  const unknown = unknownInputs(document, [...REQUIRED_INPUTS, ...POLICY_INPUTS, 'namespaces']);
  const isStale = document.inputs.some(({ staleSince }) => staleSince);
  return [
    document.cluster.complete ? '' : 'Only what these manifests hold is counted.',
    isStale ? 'Some of this is the last known state of a cluster that can no longer be read.' : '',
    describeUnknownInputs(unknown),
  ].filter(Boolean);
}

/** Follows the word "Changes". */
export function describeSides({ before, cluster }: Diff): string {
  if (before.observedAt === cluster.observedAt && before.id === cluster.id) {
    return `to ${describeSource(cluster)}`;
  }
  return `from ${describeSource(before)} to ${describeSource(cluster)}`;
}

/** A diff's new findings, apart from those that were firing already. Empty groups are left out. */
export function newAndWorse(
  findings: readonly NewFinding[],
): { title: string; findings: NewFinding[] }[] {
  return [
    { title: 'New findings', findings: findings.filter(({ wasFiring }) => !wasFiring) },
    { title: 'Findings that get worse', findings: findings.filter(({ wasFiring }) => wasFiring) },
  ].filter((group) => group.findings.length > 0);
}

export function describeDiff({ news, leftOut, findings }: Diff): string {
  const { length: undetermined } = findings.undetermined;
  const { length: worse } = findings.new.filter(({ wasFiring }) => wasFiring);
  return [
    count(news.length, 'change'),
    count(findings.new.length - worse, 'new finding'),
    worse > 0 && `${worse} worse`,
    `${findings.resolved.length} resolved`,
    undetermined > 0 && `${undetermined} undetermined`,
    leftOut.length > 0 && `${count(leftOut.length, 'object')} left out and taken to stay`,
  ]
    .filter(Boolean)
    .join(', ');
}

export interface Section {
  readonly title: string;
  readonly items: readonly string[];
}

/** The sections of a report that follow its findings. */
export function closingSections({
  staleAcceptances,
  invalid = [],
  notEvaluated,
}: Report): Section[] {
  return [
    { title: 'Acceptances to tidy up', items: staleAcceptances.map(({ message }) => message) },
    { title: 'Invalid, and not audited', items: invalid },
    { title: 'Not evaluated', items: describeNotEvaluated(notEvaluated) },
  ];
}

const NEWS_TITLES = {
  lost: 'Coverage lost',
  breaking: 'Breaking schema changes',
  gained: 'Coverage gained',
  changed: 'Other changes',
};

export function newsSections({ news }: Diff): Section[] {
  return Object.entries(NEWS_TITLES).map(([kind, title]) => ({
    title,
    items: news.filter((each) => each.kind === kind).map(({ text }) => text),
  }));
}

/** The sections of a diff that follow its new findings. */
export function laterSections({
  findings,
  notEvaluated,
  policiesCompared,
  namespacesCompared,
  schemaDoubts,
}: Diff): Section[] {
  const brief = ({ severity, id }: Finding): string => `${severity} ${id}`;
  return [
    { title: 'Resolved findings', items: findings.resolved.map(brief) },
    {
      title: 'Undetermined: seen on one side, and not evaluated on the other',
      items: findings.undetermined.map(brief),
    },
    {
      title: 'Not evaluated',
      items: [
        ...describeNotEvaluated(notEvaluated),
        ...schemaDoubts,
        ...(policiesCompared
          ? []
          : ['Admission policies could not be read, and were not compared.']),
        ...(namespacesCompared
          ? []
          : ['Not all namespaces are known, so others may have gained or lost a guard.']),
      ],
    },
  ];
}
