import { unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { LAST_APPLIED } from '@/lib/model/snapshot/objects';
import type { Configuration, Snapshot } from '@/lib/model/snapshot/snapshot';
import { CA_BUNDLE_FIELD, fieldManagersOf, isApplier, writersOf } from './field-managers';
import { injectorOf, requestedInjector } from './injectors';
import { AKS_ENFORCER, AKS_ENFORCER_OFF } from './providers';

interface FieldFight {
  readonly fields: readonly string[];
  readonly writers: readonly string[];
  readonly message: string;
  readonly remedy: string;
  /** Nothing asks for the second writer, and it has written only once. */
  readonly dormant?: boolean;
}

/** Ordinary upgrades and rotations take years to get here. */
const FIGHTING_GENERATION = 1000;
const MATCHING_FIELDS = ['rules', 'namespaceSelector', 'objectSelector'];

function appliedManifestSetsCaBundle(snapshot: Snapshot, configuration: Configuration): boolean {
  const { metadata, webhooks = [] } = configuration.object;
  const lastApplied = metadata.annotations?.[LAST_APPLIED];
  if (lastApplied) return /"caBundle":\s?"[^"]/.test(lastApplied);

  // No server has touched it, so this object is the manifest.
  const isManifest =
    !snapshot.complete && !(metadata.uid ?? metadata.resourceVersion ?? metadata.generation);
  if (isManifest) return webhooks.some(({ clientConfig }) => clientConfig.caBundle);
  return writersOf(configuration, { field: CA_BUNDLE_FIELD }).some(
    (manager) => isApplier(manager) && manager.operation === 'Apply',
  );
}

/** An operator that writes a whole webhook, bundle included, is that webhook's only writer. */
function writesOthersBundle(configuration: Configuration, manager: string): boolean {
  return configuration.webhooks.some(({ webhook }) => {
    const writers = (field: string): string[] =>
      unique(writersOf(configuration, { webhook, field }).map(({ name }) => name));
    return writers(CA_BUNDLE_FIELD).includes(manager) && writers('name').join() !== manager;
  });
}

function caBundleFight(snapshot: Snapshot, configuration: Configuration): FieldFight | undefined {
  const injector = injectorOf(configuration);
  if (!injector || !appliedManifestSetsCaBundle(snapshot, configuration)) return undefined;
  const isRequested = requestedInjector(configuration) !== undefined;
  if (!isRequested && !writesOthersBundle(configuration, injector)) return undefined;
  return {
    fields: [CA_BUNDLE_FIELD],
    writers: ['the applied manifest', injector],
    message: `The manifest of ${configuration.name} sets a caBundle that ${injector} also writes, so each apply can break TLS until it is injected again.`,
    remedy: 'Remove caBundle from the manifest.',
    // Generation 2 is one apply and one injection.
    dormant: !isRequested && (configuration.object.metadata.generation ?? 0) <= 2,
  };
}

export function matchingFight(configuration: Configuration): FieldFight | undefined {
  const { generation = 0 } = configuration.object.metadata;
  const managers = fieldManagersOf(configuration).filter(({ fields }) =>
    fields.some(({ webhook }) => webhook),
  );
  const creators = writersOf(configuration, { field: 'name' });
  const intruders = managers.filter(
    (manager) =>
      !creators.includes(manager) &&
      manager.fields.some(({ field }) => MATCHING_FIELDS.includes(field)),
  );
  const writers = unique(
    [...(creators.length > 0 ? creators : managers), ...intruders].map(({ name }) => name),
  );
  if (generation < FIGHTING_GENERATION || intruders.length === 0 || writers.length < 2) {
    return undefined;
  }

  const fields = MATCHING_FIELDS.filter((field) =>
    intruders.some((manager) => manager.fields.some((each) => each.field === field)),
  );
  return {
    fields,
    writers,
    message: `${configuration.name} is at generation ${generation}, and ${listOf(writers)} appear to overwrite each other's ${listOf(fields)}.`,
    remedy: writers.includes(AKS_ENFORCER)
      ? `${AKS_ENFORCER} is AKS's admissions enforcer. Put the expressions that it adds into the manifest's namespaceSelector. ${AKS_ENFORCER_OFF} would stop it, but exposes kube-system to the webhook.`
      : `Make both writers agree on ${listOf(fields)}, or stop one from writing there.`,
  };
}

export function fieldFightsOf(snapshot: Snapshot, configuration: Configuration): FieldFight[] {
  return [caBundleFight(snapshot, configuration), matchingFight(configuration)].filter(
    (fight) => fight !== undefined,
  );
}

/** Without the sync option, Argo CD ignores the fields when it compares but still writes them. */
export function ignoreDifferencesFor(
  { name, object }: Configuration,
  fights: readonly FieldFight[],
): string {
  return [
    'spec:',
    '  ignoreDifferences:',
    '    - group: admissionregistration.k8s.io',
    `      kind: ${object.kind}`,
    `      name: ${JSON.stringify(name)}`,
    '      jqPathExpressions:',
    ...fights.flatMap(({ fields }) => fields.map((field) => `        - .webhooks[]?.${field}`)),
    '  syncPolicy:',
    '    syncOptions:',
    '      - RespectIgnoreDifferences=true',
  ].join('\n');
}
