import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { clientConfig, validator } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { groupsOf, resourceWordsOf } from './rule-names';

/** Reads a path as controller-runtime builds it: `/validate-<group with dashes>-<version>-<kind>`. */
function parseGeneratedPath(
  path: string,
): { verb: string; group: string; kind: string } | undefined {
  const [verb = '', ...parts] = path.slice(1).split('-');
  const [version = '', kind = ''] = parts.slice(-2);
  if (!['mutate', 'validate'].includes(verb) || !/^v\d+((alpha|beta)\d+)?$/.test(version)) {
    return undefined;
  }
  const group = parts.slice(0, -2).join('-');
  return { verb, group: group === 'core' ? '' : group, kind };
}

function contradictionIn(snapshot: Snapshot, webhook: Webhook): string | undefined {
  const path = parseGeneratedPath(webhook.backend.path);
  if (!path) return undefined;
  if (path.verb === 'mutate' && webhook.type === 'validating') {
    return 'a mutating handler, so nothing is validated';
  }

  const words = resourceWordsOf(snapshot, webhook);
  if (words.includes('*') || words.includes(path.kind)) return undefined;
  const other = lookup(snapshot)
    .resourcesByKind.get(path.kind)
    ?.find(
      ({ group }) => group.replaceAll('.', '-') === path.group && groupsOf(webhook).includes(group),
    );
  return other && `the handler for ${other.kind}, which its rules do not cover`;
}

export const pathMismatch: Check = {
  id: 'path-mismatch',
  family: 'names',
  title: 'The path belongs to another handler',
  flag: 'Path of another handler',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Warning.',
    meaning:
      'The path has the form that controller-runtime generates, and it contradicts the webhook: `/mutate-...` on a validator, or another kind than the rules name.',
    impact:
      'Requests reach the wrong handler. It lets everything pass, or fails on objects that it cannot decode.',
    diagnosis:
      'Compare the path with the `Registering webhook` lines that the backend logs when it starts.',
    mitigation:
      'Correct `path=` in the `+kubebuilder:webhook` marker, and generate the manifests again.',
    ignoreWhen: 'One handler is registered at that path for several kinds on purpose.',
  },
  example: {
    faulty: [
      validator({ clientConfig: clientConfig({ path: '/mutate-shop-acme-dev-v1-widget' }) }),
    ],
    fixed: [
      validator({ clientConfig: clientConfig({ path: '/validate-shop-acme-dev-v1-widget' }) }),
    ],
  },
  *run(context) {
    for (const webhook of context.snapshot.webhooks) {
      const contradiction = contradictionIn(context.snapshot, webhook);
      if (!contradiction) continue;
      yield {
        ...aboutWebhook(context, webhook),
        severity: 'warning',
        message: `${webhook.webhook} calls ${webhook.backend.path}, which by its name is ${contradiction}.`,
        evidence: [{ field: fieldOf(webhook, 'clientConfig'), value: webhook.backend.path }],
        fix: {
          summary: 'Correct the path at the source, and test it.',
          withheld: 'If the backend does not serve the corrected path, every request fails.',
        },
      };
    }
  },
};
