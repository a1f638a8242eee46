import { countedAs } from '@/lib/analysis/calls/callee';
import { blastRadiusOf, type BlastRadius } from '@/lib/analysis/coverage/blast-radius';
import { healthOf, type Health } from '@/lib/analysis/health/backend';
import { caCertificatesOf, type CaCertificate } from '@/lib/analysis/health/ca-bundle';
import { workloadsBehind } from '@/lib/analysis/health/workloads';
import { installersOf } from '@/lib/analysis/ownership/installers';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { reportedWebhook, type ReportedWebhook } from '@/lib/analysis/report/report';
import { own } from '@/lib/base/collections';
import { links } from '@/lib/model/links/links';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { configurationFor } from '@/lib/model/snapshot/lookup';
import { REDACTED_CA_BUNDLE, unknownInputs, type Webhook } from '@/lib/model/snapshot/snapshot';
import { countingOf, type Counting } from '@/lib/questions/traffic/counting';
import { trafficOf, type Calls } from '@/lib/questions/traffic/traffic';
import { summarize, type FindingSummary } from './finding-summary';
import { findingsOnCallee } from './guard-rows';
import { selectorsOf, type Selectors } from './guarded';
import { suggestSimilar, type Missing } from './missing';
import { optionalText, subjectName, typesFor, webhookType } from './parameters';
import { plotsOf, type Plots } from './traffic-plots';
import { defineView } from './view';

export interface WebhookDetails extends ReportedWebhook, Calls {
  readonly plots: Plots;
  readonly counting: Counting;
  readonly selectors: Selectors;
  readonly endpoints: Health['endpoints'];
  readonly workloads: readonly string[];
  readonly isBundleRedacted: boolean;
  readonly certificates: readonly (CaCertificate & { readonly expired: boolean })[];
  readonly blastRadius: BlastRadius;
  readonly installers: readonly string[];
  readonly findings: readonly FindingSummary[];
  readonly runbook?: string;
}

export interface WebhookView {
  readonly namesakes: readonly WebhookDetails[];
  /** How many more have this name, but another type or configuration than the link asked for. */
  readonly others: number;
}

const PLOT_SLOTS = 30;

function detailsOf(analysis: Analysis, webhook: Webhook): WebhookDetails {
  const { snapshot, config } = analysis;
  return {
    ...reportedWebhook(snapshot, webhook),
    ...trafficOf(snapshot, webhook),
    plots: plotsOf(snapshot.traffic, countedAs(webhook), PLOT_SLOTS),
    counting: countingOf(snapshot),
    selectors: selectorsOf(webhook),
    endpoints: healthOf(snapshot, webhook.backend).endpoints,
    workloads: workloadsBehind(snapshot, webhook.backend).map(
      ({ kind, metadata }) => `${kind} ${metadata.name}`,
    ),
    isBundleRedacted: webhook.backend.caBundle === REDACTED_CA_BUNDLE,
    certificates: caCertificatesOf(webhook.backend).map((certificate) => ({
      ...certificate,
      expired: Date.parse(certificate.notAfter) < Date.parse(snapshot.cluster.observedAt),
    })),
    blastRadius: blastRadiusOf(snapshot, webhook),
    installers: installersOf(configurationFor(snapshot, webhook)).map(({ name }) => name),
    findings: findingsOnCallee(analysis, webhook).map(summarize),
    runbook: own(config.runbooks.webhooks, webhook.webhook),
  };
}

export const webhookView = defineView({
  parameters: { name: subjectName, type: webhookType, configuration: optionalText },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { name, type, configuration }): WebhookView | Missing {
    const { snapshot } = analysis;
    const namesakes = snapshot.webhooks.filter(({ webhook }) => webhook === name);
    const picked = namesakes.filter(
      (each) =>
        typesFor(type).includes(each.type) &&
        (!configuration || each.configuration === configuration),
    );
    if (picked.length > 0) {
      return {
        namesakes: picked.map((webhook) => detailsOf(analysis, webhook)),
        others: namesakes.length - picked.length,
      };
    }

    const unread = describeUnknownInputs(unknownInputs(snapshot, CONFIGURATION_INPUTS));
    const names = snapshot.webhooks.map(({ webhook }) => webhook);
    const where = namesakes.length > 0 ? ' of that type and configuration' : '';
    return {
      missing: unread ? 'Webhook not known' : 'No such webhook',
      explanation:
        unread ||
        `No webhook${where} is called "${name}" now. It may have been removed or renamed, or be in another cluster.`,
      suggestions: [
        ...suggestSimilar(name, names, links.webhookNamed),
        { label: 'What changed', href: links.changes() },
      ],
    };
  },
});
