import { cellsIn } from '@/lib/analysis/coverage/coverage';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { conversionOf, type Conversion } from '@/lib/analysis/report/report';
import { groupBy } from '@/lib/base/collections';
import { capitalize } from '@/lib/base/words';
import { links, parseCellParameter } from '@/lib/model/links/links';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { API_INPUTS, CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import { sortVersions } from '@/lib/model/snapshot/releases';
import { resolveResource, similarResources } from '@/lib/model/snapshot/resolve';
import {
  configurationKind,
  unknownInputs,
  WEBHOOK_TYPES,
  type ApiResource,
  type Snapshot,
  type WebhookType,
} from '@/lib/model/snapshot/snapshot';
import {
  hasSeveralVersions,
  removalOf,
  type VersionRemoval,
} from '@/lib/questions/versions/removal';
import { targetView, type TargetView } from './chain';
import { findingDetails, findingsOnResource, type FindingView } from './findings';
import { isMissing, type Missing } from './missing';
import { namespaceChoices, type NamespaceChoices } from './namespace-choices';
import { optionalText, subjectName, webhookType } from './parameters';
import { versionTable, type VersionTable } from './version-table';
import { defineView } from './view';

export interface ResourceView extends Pick<
  ApiResource,
  'name' | 'plural' | 'group' | 'kind' | 'namespaced' | 'origin'
> {
  readonly versions: readonly string[];
  readonly storageVersion?: string;
  readonly conversion?: Conversion;
  readonly targets: readonly TargetView[];
  readonly findings: readonly FindingView[];
}

export interface ResourcePageView extends ResourceView {
  /** Those of the cluster, to choose from. */
  readonly namespaces: NamespaceChoices;
  readonly table: VersionTable;
  /** For the chosen version, or else for each but the storage version. */
  readonly removals: readonly VersionRemoval[];
}

function missingResource(
  snapshot: Snapshot,
  { name, namespace }: Selection,
  choices: readonly ApiResource[],
): Missing {
  const suggest = (names: readonly string[]): Missing['suggestions'] =>
    names.map((label) => ({ label, href: links.resource(label, undefined, namespace) }));
  if (choices.length > 1) {
    return {
      missing: 'Which resource?',
      explanation: `Several resources go by "${name}".`,
      suggestions: suggest(choices.map((api) => api.name)),
    };
  }
  const unread = describeUnknownInputs(unknownInputs(snapshot, API_INPUTS));
  const where = snapshot.complete ? 'This cluster serves' : 'These manifests define';
  return {
    missing: unread ? 'Resource not known yet' : 'No such resource',
    explanation: unread || `${where} no resource called "${name}".`,
    suggestions: suggest(similarResources(snapshot, name)),
  };
}

interface Selection {
  readonly name: string;
  readonly version?: string;
  readonly subresource?: string;
  readonly namespace?: string;
}

function describeResource(analysis: Analysis, selection: Selection): ResourceView | Missing {
  const { snapshot } = analysis;
  const { name, version, subresource, namespace } = selection;
  const choices = resolveResource(snapshot, name);
  const [api] = choices;
  if (!api || choices.length > 1) return missingResource(snapshot, selection, choices);

  const versions = sortVersions(
    api.versions.filter(({ served }) => served).map((each) => each.name),
  );
  const cells = cellsIn(snapshot, api, namespace).filter(
    ({ target }) =>
      (!version || target.version === version) &&
      (subresource === undefined || target.subresource === subresource),
  );
  if (version && cells.length === 0) {
    return {
      missing: 'Not served',
      explanation: `${api.name} takes no writes through ${[version, subresource].filter(Boolean).join('/')}.`,
      suggestions: versions.map((each) => ({
        label: `${api.name} ${each}`,
        href: links.resource(api.name, each, namespace),
      })),
    };
  }

  const targets = [...groupBy(cells, ({ target }) => target).values()].map((operations) =>
    targetView(snapshot, operations),
  );
  return {
    name: api.name,
    plural: api.plural,
    group: api.group,
    kind: api.kind,
    namespaced: api.namespaced,
    origin: api.origin,
    versions,
    storageVersion: api.versions.find(({ storage }) => storage)?.name,
    conversion: conversionOf(snapshot, api),
    targets: targets.sort((a, b) => versions.indexOf(a.version) - versions.indexOf(b.version)),
    findings: findingsOnResource(analysis, api.name).map((each) => findingDetails(analysis, each)),
  };
}

export const resourceView = defineView({
  parameters: { name: subjectName, version: optionalText, namespace: optionalText },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, selection): ResourcePageView | Missing {
    const { snapshot } = analysis;
    const view = describeResource(analysis, selection);
    if (isMissing(view)) return view;
    const api = lookup(snapshot).resources.get(view.name) as ApiResource;
    const table = versionTable(snapshot, api, cellsIn(snapshot, api, selection.namespace));
    const asked = table.columns.filter(({ name, storage }) =>
      selection.version ? name === selection.version : !storage,
    );
    const removals = hasSeveralVersions(api)
      ? asked.map(({ name }) => removalOf(analysis, api, name))
      : [];
    return {
      ...view,
      namespaces: namespaceChoices(snapshot, selection.namespace),
      table,
      removals,
    };
  },
});

/** The outcome of each chain stays, since a request meets both types. */
function onlyOfType(view: ResourceView, type: WebhookType): ResourceView {
  const otherKinds: string[] = WEBHOOK_TYPES.filter((each) => each !== type).map(configurationKind);
  const isAboutOtherType = ({ subjects }: FindingView): boolean =>
    subjects.some(({ kind }) => otherKinds.includes(kind)) &&
    !subjects.some(({ kind }) => kind === configurationKind(type));
  return {
    ...view,
    targets: view.targets.map((target) => ({
      ...target,
      chains: target.chains.map((chain) => ({
        ...chain,
        links: chain.links.filter((link) => link.type === type),
        skipped: chain.skipped.filter((link) => link.type === type),
      })),
      whenEmpty: `${capitalize(type)}: ${target.whenEmpty}`,
    })),
    findings: view.findings.filter((finding) => !isAboutOtherType(finding)),
  };
}

/** The same, narrowed to the one versioned resource of a matrix cell, and to the type that the matrix shows. */
export const cellView = defineView({
  parameters: { cell: subjectName, namespace: optionalText, type: webhookType },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { cell, namespace, type }): ResourceView | Missing {
    const { resource, version, subresource } = parseCellParameter(cell);
    const view = describeResource(analysis, { name: resource, version, subresource, namespace });
    return type && !isMissing(view) ? onlyOfType(view, type) : view;
  },
});
