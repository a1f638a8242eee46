// Who answers for a finding: a team of `hookscope.yaml`, or else the release that installed its object.
import { RE2JS } from 're2js';
import { selects } from '@/lib/analysis/admission/labels';
import type { Subject } from '@/lib/analysis/checks/check';
import { installersOfObject } from '@/lib/analysis/ownership/installers';
import { unique } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { memoize } from '@/lib/base/memoize';
import { listOf, nearMatches } from '@/lib/base/words';
import type { Config, Team } from '@/lib/model/config/config';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { KubeObject, Labels } from '@/lib/model/snapshot/objects';
import {
  backendName,
  typeOfKind,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import type { Analysis } from './analysis';

export interface Assignment {
  /** A team's name, or a release as `namespace/name`. */
  readonly team?: string;
  readonly contact?: string;
}

/** What a team's labels, releases and patterns are matched against. */
interface Marks {
  readonly name?: string;
  readonly labels?: Labels;
  readonly releases?: readonly string[];
}

const patternsOf = memoize(({ configurations }: Team) =>
  configurations.map((pattern) => RE2JS.compile(pattern)),
);

function claims(team: Team, { name, labels, releases = [] }: Marks): boolean {
  return (
    (team.labels && selects({ matchLabels: team.labels }, { labels: labels ?? {} })) === true ||
    releases.some((release) => team.releases.includes(release)) ||
    (name !== undefined && patternsOf(team).some((pattern) => pattern.matches(name)))
  );
}

const marksOfObject = memoize((object: KubeObject): Marks => ({
  name: object.metadata.name,
  labels: object.metadata.labels,
  releases: installersOfObject(object).flatMap(({ release }) => release ?? []),
}));

/** A CRD goes with its own Helm release, then with the configurations that share its converter or its group. */
function marksOfCrd(name: string, snapshot: Snapshot): Marks[] {
  const api = lookup(snapshot).resources.get(name);
  const {
    'meta.helm.sh/release-name': release,
    'meta.helm.sh/release-namespace': namespace = 'default',
  } = lookup(snapshot).crds.get(name)?.metadata.annotations ?? {};
  const converter = api?.conversion && backendName(api.conversion);
  const having = (test: (webhook: Webhook) => boolean): Marks[] =>
    snapshot.configurations
      .filter(({ webhooks }) => webhooks.some(test))
      .map(({ object }) => marksOfObject(object));
  const ofGroup = having(({ rules }) =>
    rules.some(({ apiGroups }) => apiGroups.length === 1 && apiGroups[0] === api?.group),
  );
  return [
    { releases: release ? [`${namespace}/${release}`] : [] },
    ...having(({ backend }) => backendName(backend) === converter),
    // Where several releases guard a group, it is not known whose it is.
    ...(unique(ofGroup.map(({ releases }) => String(releases))).length === 1 ? ofGroup : []),
  ];
}

function marksOf({ kind, name }: Subject, snapshot: Snapshot): Marks[] {
  if (kind === 'CustomResourceDefinition') return marksOfCrd(name, snapshot);
  const { configurations, policyObjects, bindings } = lookup(snapshot);
  const object = kind.endsWith('WebhookConfiguration')
    ? configurations.get(`${typeOfKind(kind)}:${name}`)?.object
    : (policyObjects.get(`${kind}/${name}`) ?? bindings.get(`${kind}/${name}`));
  return [object ? marksOfObject(object) : { name }];
}

function assign(all: readonly Marks[], { teams }: Config): Assignment {
  for (const marks of all) {
    const team = teams.find((each) => claims(each, marks));
    if (team) return { team: team.name, contact: team.contact };
  }
  return { team: all.flatMap(({ releases = [] }) => releases)[0] };
}

export function assignmentOf(
  subjects: readonly Subject[],
  { snapshot, config }: Analysis,
): Assignment {
  return assign(
    subjects.flatMap((subject) => marksOf(subject, snapshot)),
    config,
  );
}

export function knownTeams({ snapshot, config }: Analysis): string[] {
  const { configurations, policyObjects, bindings } = snapshot;
  const objects = [...configurations.map(({ object }) => object), ...policyObjects, ...bindings];
  return unique([
    ...config.teams.map((team) => team.name),
    ...objects.flatMap((each) => assign([marksOfObject(each)], config).team ?? []),
  ]);
}

export function requireKnownTeam(name: string, analysis: Analysis): void {
  requireTeamAmong(name, knownTeams(analysis));
}

/** A mistyped team would otherwise have no findings, and pass. */
export function requireTeamAmong(name: string, known: readonly string[]): void {
  if (known.includes(name)) return;
  const similar = listOf(nearMatches(name, known, 3));
  const others =
    known.length > 0 ? `The teams are ${listOf(known, 10)}.` : 'Name teams in hookscope.yaml.';
  throw new UserError(`There is no team "${name}". ${similar ? `Similar: ${similar}.` : others}`);
}
