// Predicts what applying a manifest leaves of a live webhook configuration.
import {
  CA_BUNDLE_FIELD,
  fieldManagersOf,
  isApplier,
  writersOf,
  type FieldManager,
} from '@/lib/analysis/ownership/field-managers';
import { requestedInjector } from '@/lib/analysis/ownership/injectors';
import { isRecord, own } from '@/lib/base/collections';
import { configurationOf } from '@/lib/model/snapshot/defaults';
import {
  LAST_APPLIED,
  type ConfigurationObject,
  type Labels,
  type WebhookManifest,
} from '@/lib/model/snapshot/objects';
import { declaresWebhooks, withControlledRules } from './controlled-rules';

type Fields = Readonly<Record<string, unknown>>;

/** The manifest that was applied last. */
interface LastApplied {
  readonly metadata: Fields;
  readonly webhooks: readonly Fields[];
}

/** As kubectl does: what the last manifest set and the new one does not is removed; the rest stays. */
function mergeThreeWays(live: unknown, last: unknown, proposed: unknown): unknown {
  if (proposed === undefined) return last === undefined ? live : undefined;
  if (!isRecord(live) || !isRecord(proposed)) return proposed;
  const previous = isRecord(last) ? last : {};
  const merged = Object.keys({ ...live, ...proposed }).map((key) => [
    key,
    mergeThreeWays(own(live, key), own(previous, key), own(proposed, key)),
  ]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/** Installers remove what they stop declaring. `kubectl patch`, `create` and controllers do not. */
function prunes(manager: FieldManager): boolean {
  return manager.operation === 'Apply'
    ? isApplier(manager) || declaresWebhooks(manager)
    : isApplier(manager) && !manager.name.startsWith('kubectl');
}

/** For an object that has no record of its last manifest: worked out from its field managers. */
function inferLastApplied(live: ConfigurationObject): LastApplied {
  const wasApplied = (webhook: string, field: string): boolean =>
    live.metadata.managedFields
      ? writersOf(configurationOf(live), { webhook, field }).some(prunes)
      : field !== CA_BUNDLE_FIELD;
  const applied = (webhook: string, fields: object, prefix = ''): Fields =>
    Object.fromEntries(
      Object.entries(fields).filter(([field]) => wasApplied(webhook, prefix + field)),
    );
  const webhooks = (live.webhooks ?? [])
    .filter(({ name }) => wasApplied(name, 'name'))
    .map((webhook) => ({
      ...applied(webhook.name, webhook),
      clientConfig: applied(webhook.name, webhook.clientConfig, 'clientConfig.'),
    }));
  return { metadata: {}, webhooks };
}

function lastAppliedOf(live: ConfigurationObject): LastApplied {
  const annotation = live.metadata.annotations?.[LAST_APPLIED];
  if (!annotation) return inferLastApplied(live);
  try {
    const { metadata, webhooks } = JSON.parse(annotation) as Fields;
    return {
      metadata: isRecord(metadata) ? metadata : {},
      webhooks: Array.isArray(webhooks) ? webhooks.filter(isRecord) : [],
    };
  } catch {
    // Anyone may write this annotation.
    return inferLastApplied(live);
  }
}

function named<T extends { readonly name?: unknown }>(
  list: readonly T[],
  name: string,
): T | undefined {
  return list.find((each) => each.name === name);
}

/** A webhook that someone else added stays behind the one before it, as in a server-side apply. */
function mergeWebhooks(
  live: readonly WebhookManifest[],
  last: readonly Fields[],
  proposed: readonly WebhookManifest[],
): WebhookManifest[] {
  const merged = proposed.map(
    (webhook) =>
      mergeThreeWays(
        named(live, webhook.name),
        named(last, webhook.name),
        webhook,
      ) as WebhookManifest,
  );
  for (const [index, webhook] of live.entries()) {
    if (named(proposed, webhook.name) ?? named(last, webhook.name)) continue;
    const previous = merged.findLastIndex(({ name }) => named(live.slice(0, index), name));
    merged.splice(previous + 1, 0, webhook);
  }
  return merged;
}

function isInjected(object: ConfigurationObject): boolean {
  const configuration = configurationOf(object);
  return (
    requestedInjector(configuration) !== undefined ||
    writersOf(configuration, { field: CA_BUNDLE_FIELD }).some(
      (manager) => !isApplier(manager) && !declaresWebhooks(manager),
    )
  );
}

/** An injector soon puts its bundle back, over a placeholder and into a new webhook alike. */
function reinject(webhook: WebhookManifest, live: readonly WebhookManifest[]): WebhookManifest {
  const caBundle = (named(live, webhook.name) ?? live[0])?.clientConfig.caBundle;
  return caBundle ? { ...webhook, clientConfig: { ...webhook.clientConfig, caBundle } } : webhook;
}

/** Checks read the applied manifest where an installer leaves a trace of it. Helm leaves none. */
function recordsManifest(live: ConfigurationObject | undefined): boolean {
  if (!live?.metadata.managedFields || live.metadata.annotations?.[LAST_APPLIED]) return true;
  return fieldManagersOf(configurationOf(live)).some(
    (manager) => isApplier(manager) && manager.operation === 'Apply',
  );
}

export function applyConfiguration(
  live: ConfigurationObject | undefined,
  proposed: ConfigurationObject,
): ConfigurationObject {
  const last = live && lastAppliedOf(live);
  const merge = (field: 'labels' | 'annotations'): Labels =>
    mergeThreeWays(
      live?.metadata[field],
      last?.metadata[field],
      proposed.metadata[field] ?? {},
    ) as Labels;
  const record = recordsManifest(live) && { [LAST_APPLIED]: JSON.stringify(proposed) };
  const liveWebhooks = live?.webhooks ?? [];
  const applied = {
    ...proposed,
    metadata: {
      ...proposed.metadata,
      ...live?.metadata,
      labels: merge('labels'),
      annotations: { ...merge('annotations'), ...record },
    },
    webhooks: mergeWebhooks(liveWebhooks, last?.webhooks ?? [], proposed.webhooks ?? []).map(
      (webhook) => (live ? withControlledRules(webhook, live) : webhook),
    ),
  };
  if (!isInjected(applied)) return applied;
  return { ...applied, webhooks: applied.webhooks.map((each) => reinject(each, liveWebhooks)) };
}
