import { guardsOf, type Guard } from '@/lib/analysis/admission/guards';
import { whyLeftOut } from '@/lib/analysis/admission/selector-words';
import { failsOpen } from '@/lib/analysis/calls/callee';
import { BACK_OFF_MS, rejectionsOf } from '@/lib/analysis/calls/rejections';
import { visibilityOf } from '@/lib/analysis/calls/visibility';
import type { Blocked } from '@/lib/analysis/checks/check';
import { blockedBy } from '@/lib/analysis/checks/observed/blocked';
import { cellsIn } from '@/lib/analysis/coverage/coverage';
import { isWithin } from '@/lib/analysis/health/quotation';
import { optsIn } from '@/lib/analysis/outcome/affected';
import { applicationOfCallee, type Application } from '@/lib/analysis/calls/application';
import { incidentsOf } from '@/lib/analysis/report/incidents';
import { groupBy, sortBy, unique, uniqueBy } from '@/lib/base/collections';
import { HOUR_MS, MINUTE_MS, timeText } from '@/lib/base/time';
import { listOf, sentences } from '@/lib/base/words';
import { admissionErrorOf } from '@/lib/model/inputs/event-sampling';
import { links } from '@/lib/model/links/links';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import { NAMESPACE_NAME_LABEL, type Labels } from '@/lib/model/snapshot/objects';
import { unknownInputs, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { targetView, type TargetView } from './chain';
import { describeGuarded, reachesNamespaces } from './guarded';
import { suggestSimilar, type Missing } from './missing';
import { subjectName } from './parameters';
import { incidentRows, type IncidentRow } from './verdict';
import { defineView } from './view';

export interface NamespaceGuard extends Application {
  readonly guards: string;
  /** For one that applies, what a failure does. For an exemption, what leaves the namespace out. */
  readonly remark: string;
}

export interface NamespaceView {
  readonly name: string;
  readonly labels: readonly string[];
  readonly isTerminating: boolean;
  /** The hour that is worth exporting from the audit log. */
  readonly logPeriod: { readonly from: string; readonly to: string };
  readonly incidents: readonly IncidentRow[];
  readonly blocked: Blocked;
  /** Creations that failed lately for another reason, such as a quota or Pod Security. */
  readonly otherRefusals: Blocked['blocked'];
  /** Set if something could be blocked here unseen. */
  readonly blindSpot?: string;
  /** What a new pod meets. Unset if pods are not among the known resources. */
  readonly pod?: TargetView;
  readonly guards: readonly NamespaceGuard[];
  readonly exemptions: readonly NamespaceGuard[];
}

function byApplication(
  snapshot: Snapshot,
  guards: readonly Guard[],
  remarkOn: (own: readonly Guard[]) => string,
): NamespaceGuard[] {
  const groups = groupBy(guards, ({ subject }) => applicationOfCallee(snapshot, subject).id);
  const rows = [...groups.values()].map((own) => ({
    ...applicationOfCallee(snapshot, own[0].subject),
    guards: describeGuarded(snapshot, unique(own.map(({ subject }) => subject))),
    remark: remarkOn(own),
  }));
  return sortBy(
    rows,
    ({ name, guards: named }) => `${Number(!/^(pods|every)/.test(named))} ${name}`,
  );
}

function guardsIn(
  snapshot: Snapshot,
  labels: Labels,
): Pick<NamespaceView, 'guards' | 'exemptions'> {
  const all = guardsOf(snapshot).filter(
    ({ enforces, subject }) => enforces && reachesNamespaces(snapshot, subject),
  );
  const reasonOf = (guard: Guard): string | undefined =>
    whyLeftOut(guard.namespaceSelector, labels);
  const applying = all.filter((guard) => !reasonOf(guard));
  // An injector has a webhook for each way of opting in, and one that applies is enough.
  const coverageKey = ({ subject }: Guard): string =>
    `${applicationOfCallee(snapshot, subject).id} ${subject.type} ${JSON.stringify(subject.rules)}`;
  const covered = new Set(applying.filter((each) => !optsIn(each.objectSelector)).map(coverageKey));
  return {
    guards: byApplication(snapshot, applying, (own) =>
      own.every(({ subject }) => failsOpen(subject)) ? 'Admits' : 'Refuses',
    ),
    exemptions: byApplication(
      snapshot,
      all.filter((guard) => reasonOf(guard) && !covered.has(coverageKey(guard))),
      (own) =>
        `It ${listOf(
          own.flatMap((guard) => reasonOf(guard) ?? []),
          3,
        )}`,
    ),
  };
}

const MAX_OTHER_REFUSALS = 10;

function otherRefusalsIn(snapshot: Snapshot, namespace: string): Blocked['blocked'] {
  const failures = (lookup(snapshot).eventsByNamespace.get(namespace) ?? []).filter(
    ({ reason, lastTimestamp }) =>
      reason === 'FailedCreate' && isWithin(snapshot, BACK_OFF_MS / MINUTE_MS, lastTimestamp),
  );
  const newestFirst = sortBy(failures, ({ lastTimestamp = '' }) => lastTimestamp).reverse();
  return uniqueBy(newestFirst, ({ involvedObject: { kind, name } }) => `${kind}/${name}`)
    .filter((event) => !admissionErrorOf(event))
    .slice(0, MAX_OTHER_REFUSALS)
    .map(({ involvedObject: { kind = '', name = '' }, lastTimestamp: last = '', ...event }) => ({
      kind,
      name,
      reporter: event.reportingComponent,
      quote: event.message,
      count: event.count,
      last,
    }));
}

function podCreation(snapshot: Snapshot, namespace: string): TargetView | undefined {
  const pods = lookup(snapshot).resources.get('pods');
  const cell = (pods ? cellsIn(snapshot, pods, namespace) : []).find(
    ({ operation, target }) => operation === 'CREATE' && !target.subresource,
  );
  return cell && targetView(snapshot, [cell]);
}

function missingNamespace(snapshot: Snapshot, name: string): Missing {
  const unread = describeUnknownInputs(unknownInputs(snapshot, ['namespaces']));
  return {
    missing: unread ? 'Namespace not known' : 'No such namespace',
    explanation: unread || `There is no namespace called "${name}" here now.`,
    suggestions: suggestSimilar(name, lookup(snapshot).namespaces.keys(), links.namespace),
  };
}

export const namespaceView = defineView({
  parameters: { name: subjectName },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { name }): NamespaceView | Missing {
    const { snapshot } = analysis;
    const metadata = lookup(snapshot).namespaces.get(name)?.metadata;
    if (!metadata) return missingNamespace(snapshot, name);
    const { labels = {}, deletionTimestamp } = metadata;
    const here = incidentsOf(analysis).filter(({ namespaces }) => namespaces.includes(name));
    const rejections = rejectionsOf(snapshot).filter(
      ({ namespace, about, progress }) =>
        (namespace ?? about.namespace) === name && progress.state !== 'recovered',
    );
    const now = Date.parse(snapshot.cluster.observedAt);
    const noEvents = describeUnknownInputs(unknownInputs(snapshot, ['events']));
    return {
      name,
      labels: Object.entries(labels)
        .filter(([key]) => key !== NAMESPACE_NAME_LABEL)
        .map(([key, value]) => `${key}=${value}`),
      isTerminating: deletionTimestamp !== undefined,
      logPeriod: { from: timeText(now - HOUR_MS), to: timeText(now) },
      incidents: incidentRows(analysis).filter(({ id }) => here.some((each) => each.id === id)),
      blocked: blockedBy(rejections),
      otherRefusals: otherRefusalsIn(snapshot, name),
      blindSpot: sentences(...unique([visibilityOf(snapshot).blindSpot, noEvents])) || undefined,
      pod: podCreation(snapshot, name),
      ...guardsIn(snapshot, labels),
    };
  },
});
