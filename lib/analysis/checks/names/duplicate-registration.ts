import { groupBy } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhooks } from '@/lib/analysis/checks/subjects';
import { callsOf } from '@/lib/analysis/coverage/coverage';
import { validator } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import { backendUrl, webhookKey, type Snapshot, type Webhook } from '@/lib/model/snapshot/snapshot';
import { registrationOf } from './registration';

/** Those that share requests with one from another configuration. */
function overlapping(snapshot: Snapshot, alike: readonly Webhook[]): Webhook[] {
  // Equal rules count too, for manifests that come without their CRDs.
  const claims = alike.flatMap((webhook) =>
    [
      ...callsOf(snapshot, webhook).map(({ cell }) => cell),
      ...webhook.rules.map((rule) => JSON.stringify(rule)),
    ].map((requests) => ({ webhook, requests })),
  );
  const shared = [...groupBy(claims, ({ requests }) => requests).values()].filter(
    ([first, ...rest]) =>
      rest.some(({ webhook }) => webhook.configuration !== first.webhook.configuration),
  );
  const involved = new Set(shared.flat().map(({ webhook }) => webhook));
  return alike.filter((webhook) => involved.has(webhook));
}

export const duplicateRegistration: Check = {
  id: 'duplicate-registration',
  family: 'names',
  title: 'One handler is registered twice',
  flag: 'Registered twice',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Warning.',
    meaning:
      'Two configurations send the same requests, under the same selectors and conditions, to the same backend path. One is usually left over from a rename or an earlier install.',
    impact:
      'Each request is handled twice, so a mutation may be applied twice. Nobody renews the `caBundle` of a leftover configuration, so its calls fail after the next certificate rotation.',
    diagnosis: 'Open both configurations, and compare their installers, owners and dates.',
    mitigation: 'Back up the one that no installer tracks, then delete it.',
    ignoreWhen: 'A migration from one configuration to the other is under way.',
  },
  example: { given: [validator()], faulty: [validator({}, { name: 'shop-old' })], fixed: [] },
  *run(context) {
    for (const alike of groupBy(context.snapshot.webhooks, registrationOf).values()) {
      const webhooks = alike.length > 1 ? overlapping(context.snapshot, alike) : [];
      const [first] = webhooks;
      if (!first) continue;
      const url = backendUrl(first.backend);
      yield {
        ...aboutWebhooks(context, webhookKey(first), webhooks),
        severity: 'warning',
        message: `${listOf(webhooks.map(({ configuration }) => configuration))} send the same requests to ${url}, so it handles each more than once.`,
        evidence: webhooks.map(({ configuration, webhook }) => ({
          field: `${configuration}: webhooks[${webhook}].clientConfig`,
          value: url,
        })),
        fix: {
          summary: 'Back up the configuration that is left over, then delete it.',
          withheld: 'Hookscope cannot tell which configuration is the leftover one.',
        },
      };
    }
  },
};
