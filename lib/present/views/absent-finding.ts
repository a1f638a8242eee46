// The answer to a link whose finding is not firing. That alone must not read as "all is well".
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type { Subject } from '@/lib/analysis/checks/check';
import { schemaSiblingDrift } from '@/lib/analysis/checks/crds/schema-sibling-drift';
import { findCheck } from '@/lib/analysis/checks/registry';
import { callsForAction } from '@/lib/analysis/checks/severity';
import { isAbout } from '@/lib/analysis/checks/subjects';
import { ANNOTATED_ACTIONS } from '@/lib/analysis/fixes/annotations';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { auditOf, checkIdOf, wasEvaluated, type Finding } from '@/lib/analysis/report/findings';
import { haveSameItems } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { fullTime } from '@/lib/base/time';
import { links } from '@/lib/model/links/links';
import { INJECT_CA_FROM } from '@/lib/model/snapshot/objects';
import {
  backendsOf,
  WEBHOOK_TYPES,
  webhookKey,
  type Configuration,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import type { ClusterHistory } from '@/lib/questions/changes/history';
import { suggestSimilar, type Missing } from './missing';
import type { ViewContext } from './view';

/** This check's finding ids hold a domain and a field, where the others hold objects' names. */
const NAMES_NO_OBJECT = schemaSiblingDrift.id;

/** The names in a finding's id, after the check's. */
function namesIn(id: string): string[] {
  return id.split(/[:+]/).slice(1).filter(Boolean);
}

/** `namespace:name` of the Certificate that a configuration takes its caBundle from. */
function certificateKey({ object }: Configuration): string[] {
  return object.metadata.annotations?.[INJECT_CA_FROM]?.split('/') ?? [];
}

/** Every name that an id could be made of, in this cluster as it is now. */
const knownNames = derived(
  (snapshot: Snapshot): ReadonlySet<string> =>
    new Set([
      ...WEBHOOK_TYPES,
      ...ANNOTATED_ACTIONS,
      ...snapshot.configurations.flatMap((each) => [each.name, ...certificateKey(each)]),
      ...snapshot.webhooks.map(({ webhook }) => webhook),
      ...snapshot.policies.map(({ name }) => name),
      ...snapshot.bindings.map(({ metadata }) => metadata.name),
      ...snapshot.resources.flatMap(({ name, group }) => [name, group]),
      ...snapshot.crds.map(({ metadata }) => metadata.name),
      ...backendsOf(snapshot).flatMap((backend) => backendKey(backend).split(':')),
    ]),
);

/** Those that the id names: themselves, or by their configuration, backend or Certificate. */
export function webhooksNamedBy(id: string, snapshot: Snapshot): Webhook[] {
  const names = `:${namesIn(id).join(':')}:`;
  const isNamed = (key: string): boolean => names.includes(`:${key}:`);
  return snapshot.configurations.flatMap((configuration) => {
    const { type, name, webhooks } = configuration;
    const keys = [`${type}:${name}`, certificateKey(configuration).join(':')].filter(Boolean);
    if (keys.some((key) => names === `:${key}:`)) return webhooks;
    return webhooks.filter(
      (each) =>
        [webhookKey(each), backendKey(each.backend)].some(isNamed) ||
        [each.webhook, `${type}:${each.webhook}`].some((key) => names === `:${key}:`),
    );
  });
}

/** What is firing on the webhooks, backend, configuration or CRD that the id names. */
export function findingsNear(id: string, analysis: Analysis): Finding[] {
  const webhooks = webhooksNamedBy(id, analysis.snapshot);
  const names = namesIn(id);
  const isNear = (subject: Subject): boolean =>
    subject.kind === 'CustomResourceDefinition'
      ? names.includes(subject.name)
      : webhooks.some((webhook) => isAbout(subject, webhook));
  return auditOf(analysis).findings.filter(
    (finding) => haveSameItems(namesIn(finding.id), names) || finding.subjects.some(isNear),
  );
}

function endOf(id: string, history: ClusterHistory): string | undefined {
  const [{ until, unseenSince } = {}] = history.episodesOf(id, 1);
  if (!until) return undefined;
  return unseenSince
    ? `between ${fullTime(unseenSince)} and ${fullTime(until)}`
    : `at ${fullTime(until)}`;
}

function explainAbsence(
  id: string,
  { analysis, history, asOf }: ViewContext,
): Omit<Missing, 'suggestions'> {
  const audit = auditOf(analysis);
  const check = checkIdOf(id);
  if (!findCheck(check)) {
    return {
      missing: 'No such finding',
      explanation: `"${id}" does not start with the id of a check.`,
    };
  }

  const reasons = audit.notEvaluated
    .filter((each) => each.check === check)
    .map(({ reason }) => reason)
    .join(' ');
  if (!wasEvaluated(audit, check)) {
    return {
      missing: 'Not evaluated',
      explanation: `It is unknown whether ${id} is firing. ${reasons}`,
    };
  }

  const caveat = reasons && ` Part of the check was not evaluated: ${reasons}`;
  const notFiring = asOf ? 'Not firing at that time' : 'Not firing now';
  const end = endOf(id, history);
  const names = namesIn(id);
  if (names.length === 0) {
    return { missing: 'No such finding', explanation: `"${id}" names a check, but no object.` };
  }
  const unknown = names.find((name) => !knownNames(analysis.snapshot).has(name));
  if (!end && unknown && check !== NAMES_NO_OBJECT) {
    return {
      missing: `${notFiring}: no such object`,
      explanation: `No webhook, configuration, backend, policy or resource here goes by "${unknown}", and Hookscope has no record of ${id}. The id is mistyped or from another cluster, or its object was renamed or deleted.${caveat}`,
    };
  }

  const lastFired = end
    ? `It stopped firing ${end}.`
    : 'Hookscope has no record of when it last fired.';
  return {
    missing: findingsNear(id, analysis).some(callsForAction)
      ? `${notFiring}, but a related finding ${asOf ? 'was' : 'is'}`
      : notFiring,
    explanation: `The check ran, and did not report ${id}. ${lastFired}${caveat}`,
  };
}

export function absentFinding(id: string, context: ViewContext): Missing {
  const { analysis, history } = context;
  const check = findCheck(checkIdOf(id));
  const hasEnded = endOf(id, history) !== undefined;
  const firing = auditOf(analysis).findings.map((each) => each.id);

  return {
    ...explainAbsence(id, context),
    suggestions: [
      ...(hasEnded
        ? [{ label: 'What changed', href: links.changes({ last: 'all', subject: id }) }]
        : suggestSimilar(id, firing, links.finding)),
      ...(check ? [{ label: `Runbook: ${check.id}`, href: links.check(check.id) }] : []),
    ],
  };
}
