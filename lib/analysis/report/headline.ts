// The verdict that opens the first screen and `audit`: is anything failing now, and what?
import { describeStaticManifests } from '@/lib/analysis/calls/static-manifests';
import { describeClock, visibilityOf } from '@/lib/analysis/calls/visibility';
import type { Severity } from '@/lib/analysis/checks/severity';
import { describeGap, summarizeGaps } from '@/lib/analysis/requirements/gap-summary';
import { memoize } from '@/lib/base/memoize';
import { count, listOf, sentences } from '@/lib/base/words';
import type { Analysis } from './analysis';
import { auditOf, wasEvaluated } from './findings';
import { incidentsOf } from './incidents';

export interface HeadlineItem {
  /** Unset on the item for unmet requirements. */
  readonly incident?: string;
  readonly finding: string;
  readonly severity: Severity;
  /** The consequence, in the reader's terms. */
  readonly title: string;
  /** The cause. */
  readonly message: string;
  readonly since?: string;
  /** Set on the one item that stands for all unmet requirements: their names. */
  readonly requirements?: readonly string[];
  readonly beganUnseen?: true;
}

export interface Headline {
  /** `unknown`: nothing is seen to fail, but failures could not have been seen. */
  readonly state: 'failing' | 'degraded' | 'calm' | 'unknown';
  /** What was watched, and what was not. */
  readonly message: string;
  /** Worst first. */
  readonly items: readonly HeadlineItem[];
}

/** Only for a calm verdict. No denial then makes an incident, so each is a guard doing its job. */
function describeDenials(analysis: Analysis): string {
  const audit = auditOf(analysis);
  if (!wasEvaluated(audit, 'writes-denied')) return 'Denials of controllers were not watched.';
  const guards = audit.findings.filter(({ check }) => check === 'writes-denied').length;
  return guards === 0
    ? 'No denial is blocking a controller.'
    : `${count(guards, 'guard denies', 'guards deny')} a controller, with no incident.`;
}

function callsHeadline(analysis: Analysis): Headline {
  const { snapshot } = analysis;
  const { watched, blindSpot, caveat } = visibilityOf(snapshot);
  const items = incidentsOf(analysis).map((incident): HeadlineItem => ({
    incident: incident.id,
    finding: incident.findings[0] ?? '',
    severity: incident.severity,
    title: incident.effect,
    message: incident.message,
    since: incident.since,
    beganUnseen: incident.beganUnseen,
  }));
  const notes = sentences(describeStaticManifests(snapshot), describeClock(snapshot));
  const unknown =
    blindSpot &&
    `It is unknown whether ${items[0] ? 'other calls' : 'calls'} are failing. ${blindSpot}`;
  if (items[0]) {
    const state = items[0].severity === 'critical' ? 'failing' : 'degraded';
    return { state, message: sentences(unknown, notes), items };
  }
  if (unknown) return { state: 'unknown', message: sentences(unknown, notes), items };
  const seen = `No failing calls seen in ${watched.join(' or ')}.`;
  const message = sentences(seen, describeDenials(analysis), caveat, notes);
  return { state: 'calm', message, items };
}

function requirementsItem(analysis: Analysis): HeadlineItem | undefined {
  const unmet = auditOf(analysis).findings.filter(({ gaps, accepted }) => gaps && !accepted);
  const names = unmet.flatMap(({ subjects }) =>
    subjects.filter(({ kind }) => kind === 'Requirement').map(({ name }) => name),
  );
  const [first, second] = unmet;
  if (!first) return undefined;
  const [gap] = summarizeGaps(first.gaps ?? []);
  return {
    finding: first.id,
    severity: first.severity,
    title: second
      ? `${unmet.length} requirements are not met`
      : `Requirement ${names[0]} is not met`,
    message: second || !gap ? `${listOf(names, 6)}.` : describeGap(gap),
    requirements: names,
  };
}

/** `state` and `message` speak of calls alone. Unmet requirements add one item, below any outage. */
export const headlineOf = memoize((analysis: Analysis): Headline => {
  const headline = callsHeadline(analysis);
  const unmet = requirementsItem(analysis);
  return unmet ? { ...headline, items: [...headline.items, unmet] } : headline;
});
