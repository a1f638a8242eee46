import { fieldManagersOf, type FieldManager } from '@/lib/analysis/ownership/field-managers';
import { injectorOf } from '@/lib/analysis/ownership/injectors';
import { installersOf, type Installer } from '@/lib/analysis/ownership/installers';
import { ownersOf, type Owner } from '@/lib/analysis/ownership/owners';
import { groupBy } from '@/lib/base/collections';
import { nearMatches } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import { unknownInputs, type Configuration, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { toYaml } from '@/lib/present/exports/yaml';
import { countingOf, type Counting } from '@/lib/questions/traffic/counting';
import { summarize, type FindingSummary } from './finding-summary';
import { findingDetails, findingsOnObject, flagFilter, type FindingView } from './findings';
import type { Missing } from './missing';
import { subjectName } from './parameters';
import { defineView } from './view';
import { guardRow, type GuardRow } from './guard-rows';

export interface ManagerView extends Omit<FieldManager, 'fields'> {
  /** A field, and on which webhooks unless it is on all of them. */
  readonly fields: readonly string[];
}

export interface ConfigurationView {
  readonly name: string;
  readonly kind: string;
  readonly createdAt?: string;
  readonly generation?: number;
  readonly webhooks: readonly GuardRow[];
  readonly counting: Counting;
  readonly owners: readonly Owner[];
  readonly installers: readonly Installer[];
  readonly injector?: string;
  readonly managers: readonly ManagerView[];
  readonly ownershipFindings: readonly FindingView[];
  readonly otherFindings: readonly FindingSummary[];
  readonly yaml: string;
}

export function managersOf(configuration: Configuration): ManagerView[] {
  return fieldManagersOf(configuration).map((manager) => ({
    ...manager,
    fields: [...groupBy(manager.fields, ({ field }) => field)].map(([field, places]) => {
      const webhooks = places.flatMap(({ webhook }) => webhook ?? []);
      const isPartial = webhooks.length > 0 && webhooks.length < configuration.webhooks.length;
      if (!isPartial) return field;
      return webhooks.length > 2
        ? `${field} of ${webhooks.length} webhooks`
        : `${field} of ${webhooks.join(', ')}`;
    }),
  }));
}

function missingConfiguration(snapshot: Snapshot, type: string, name: string): Missing {
  const unread = describeUnknownInputs(unknownInputs(snapshot, CONFIGURATION_INPUTS));
  const similar = nearMatches(
    name,
    snapshot.configurations.map((each) => each.name),
  );
  return {
    missing: unread ? 'Configuration not known' : 'No such configuration',
    explanation: unread || `There is no ${type} webhook configuration called "${name}" now.`,
    suggestions: snapshot.configurations
      .filter((each) => similar.includes(each.name))
      .map((each) => ({
        label: `${each.name} (${each.type})`,
        href: links.configuration(each.type, each.name),
      })),
  };
}

export const configurationView = defineView({
  parameters: { type: subjectName, name: subjectName },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { type, name }): ConfigurationView | Missing {
    const { snapshot } = analysis;
    const configuration = lookup(snapshot).configurations.get(`${type}:${name}`);
    if (!configuration) return missingConfiguration(snapshot, type, name);

    const { object } = configuration;
    const findings = findingsOnObject(analysis, object.kind, name);
    const isAboutOwnership = flagFilter('ownership');
    return {
      name,
      kind: object.kind,
      createdAt: object.metadata.creationTimestamp,
      generation: object.metadata.generation,
      webhooks: configuration.webhooks.map((webhook) => guardRow(analysis, webhook)),
      counting: countingOf(analysis.snapshot),
      owners: ownersOf(snapshot, configuration),
      installers: installersOf(configuration),
      injector: injectorOf(configuration),
      managers: managersOf(configuration),
      ownershipFindings: findings
        .filter(isAboutOwnership)
        .map((each) => findingDetails(analysis, each)),
      otherFindings: findings.filter((finding) => !isAboutOwnership(finding)).map(summarize),
      yaml: toYaml({ ...object, metadata: { ...object.metadata, managedFields: undefined } }),
    };
  },
});
