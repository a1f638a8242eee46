import { Gauge, Registry } from 'prom-client';
import { webhooksInUse } from '@/lib/analysis/calls/callee';
import { failingShare } from '@/lib/analysis/calls/state';
import { CHECKS } from '@/lib/analysis/checks/registry';
import { SEVERITIES, worstOf } from '@/lib/analysis/checks/severity';
import { caExpiryOf } from '@/lib/analysis/health/ca-bundle';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { auditOf } from '@/lib/analysis/report/findings';
import { findingsOf, incidentsOf } from '@/lib/analysis/report/incidents';
import { groupBy, unique } from '@/lib/base/collections';
import { memoize, resultKeeper } from '@/lib/base/memoize';
import { INPUT_STATES, isKnown, REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { printable } from '@/lib/present/exports/escape';
import { FLEET_STATES, gridOf, inventoryOf } from '@/lib/questions/fleet/grid';
import { mapInTurns } from '@/lib/sources/event-loop';

interface Sample {
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

interface Scrape {
  readonly now: number;
  readonly fleet: readonly Analysis[];
  readonly historyProblem?: string;
}

interface Metric<Context = void> {
  readonly name: string;
  readonly help: string;
  /** Besides `cluster`. */
  readonly labels: readonly string[];
  samples(analysis: Analysis, context: Context): readonly Sample[];
}

/** Caps the cardinality of labels whose values come from the cluster. */
const MAX_NAMED_SERIES = 100;

const CLUSTER_METRICS: readonly Metric[] = [
  {
    name: 'hookscope_incident',
    help: '1 for each incident while it lasts, unless all its findings are accepted.',
    labels: ['incident', 'title', 'check', 'severity', 'application', 'team'],
    samples: incidentSamples,
  },
  {
    name: 'hookscope_critical_risks',
    help: 'Findings that hookscope.yaml makes critical, and that are therefore in no incident.',
    labels: ['check'],
    samples: criticalRisks,
  },
  {
    name: 'hookscope_findings',
    help: 'Findings that have not been accepted.',
    labels: ['check', 'severity'],
    samples: (analysis) => findingCounts(analysis, { accepted: false }),
  },
  {
    name: 'hookscope_team_findings',
    help: 'Findings that have not been accepted, by team. The team is empty for those that have none.',
    labels: ['team', 'check', 'severity'],
    samples: teamCounts,
  },
  {
    name: 'hookscope_accepted_findings',
    help: 'Findings that are accepted in hookscope.yaml.',
    labels: ['check', 'severity'],
    samples: (analysis) =>
      findingCounts(analysis, { accepted: true }).filter(({ value }) => value > 0),
  },
  {
    name: 'hookscope_webhook_failing',
    help: '1 for each webhook whose calls fail now, be its backend down or the failures observed.',
    labels: ['type', 'configuration', 'webhook', 'failure_policy'],
    samples: failingSamples,
  },
  {
    name: 'hookscope_check_evaluated',
    help: 'Whether the check was fully evaluated. If not, having no findings proves nothing.',
    labels: ['check'],
    samples: evaluatedChecks,
  },
  {
    name: 'hookscope_input_state',
    help: '1 for the state that the input is in, and 0 for the others.',
    labels: ['resource', 'required', 'state'],
    samples: inputStates,
  },
  {
    name: 'hookscope_ca_bundle_expiry_timestamp_seconds',
    help: "When the first of the configuration's CA bundles runs out of valid certificates.",
    labels: ['type', 'configuration'],
    samples: caExpiries,
  },
];

const SCRAPE_METRICS: readonly Metric<Scrape>[] = [
  {
    name: 'hookscope_input_age_seconds',
    help: 'Time since the input was last current. Missing if it has never been read.',
    labels: ['resource'],
    samples: inputAges,
  },
  {
    name: 'hookscope_fleet_webhooks',
    help: "The fleet's webhooks, by how this cluster's copy compares with the commonest form.",
    labels: ['state'],
    samples: ({ snapshot }, { fleet }) => fleetStatesOf(fleet).get(snapshot.cluster.id) ?? [],
  },
  {
    name: 'hookscope_history_failing',
    help: '1 while the history cannot be written, or is kept in memory because its file cannot be used.',
    labels: [],
    samples: (_, { historyProblem }) => [{ labels: {}, value: historyProblem ? 1 : 0 }],
  },
];

function inCluster({ snapshot }: Analysis, samples: readonly Sample[]): Sample[] {
  const cluster = snapshot.cluster.id;
  return samples.map(({ labels, value }) => ({ labels: { cluster, ...labels }, value }));
}

/** Two comment lines, and then the series. A new gauge each time, so that a series ends with its subject. */
async function linesOf(
  { name, help, labels }: Metric<never>,
  samples: readonly Sample[] = [],
): Promise<string[]> {
  const registry = new Registry();
  const gauge = new Gauge({
    name,
    help,
    labelNames: ['cluster', ...labels],
    registers: [registry],
  });
  for (const sample of samples) gauge.set(printableLabels(sample.labels), sample.value);
  return (await registry.getSingleMetricAsString(name)).split('\n');
}

const keepText = resultKeeper<Promise<readonly string[]>>();

/** One text for each of `CLUSTER_METRICS`. */
const seriesOf = memoize((analysis: Analysis) => {
  const all = CLUSTER_METRICS.map(({ samples }) => inCluster(analysis, samples(analysis)));
  const write = async (metric: Metric, at: number): Promise<string> =>
    (await linesOf(metric, all[at])).slice(2).join('\n');
  // A quiet cluster gets a new analysis each minute, and writing the samples is the slow part.
  return keepText(analysis.settings, [JSON.stringify(all)], () =>
    Promise.all(CLUSTER_METRICS.map(write)),
  );
});

function scrapeLinesOf(metric: Metric<Scrape>, scrape: Scrape): Promise<readonly string[]> {
  const samples = scrape.fleet.flatMap((each) => inCluster(each, metric.samples(each, scrape)));
  return keepText(metric, [JSON.stringify(samples)], () => linesOf(metric, samples));
}

const keepWhole = resultKeeper<Promise<string>>();

/** What `/metrics` answers. */
export async function metricsText(scrape: Scrape): Promise<string> {
  const clusters = await mapInTurns(scrape.fleet, seriesOf);
  const others = await Promise.all(SCRAPE_METRICS.map((each) => scrapeLinesOf(each, scrape)));
  return keepWhole(CLUSTER_METRICS, [...clusters, ...others], async () => {
    const comments = await Promise.all(CLUSTER_METRICS.map((metric) => linesOf(metric)));
    const lines = comments.flatMap((two, at) => [...two, ...clusters.map((series) => series[at])]);
    return `${[...lines, ...others.flat()].filter(Boolean).join('\n')}\n`;
  });
}

/** The format escapes only line feeds, quotes and backslashes. */
function printableLabels(labels: Sample['labels']): Sample['labels'] {
  return Object.fromEntries(Object.entries(labels).map(([name, text]) => [name, printable(text)]));
}

/** Accepted findings never alert, so they do not count towards the severity. */
function incidentSamples(analysis: Analysis): Sample[] {
  return incidentsOf(analysis)
    .slice(0, MAX_NAMED_SERIES)
    .flatMap((incident) => {
      const { id, title, check, application = '', team = '' } = incident;
      const open = findingsOf(analysis, incident).filter(({ accepted }) => !accepted);
      const severity = worstOf(open.map((finding) => finding.severity));
      return severity
        ? { labels: { incident: id, title, check, severity, application, team }, value: 1 }
        : [];
    });
}

function criticalRisks(analysis: Analysis): Sample[] {
  const risks = auditOf(analysis).findings.filter(
    ({ severity, isSeverityConfigured, accepted }) =>
      severity === 'critical' && isSeverityConfigured && !accepted,
  );
  return [...groupBy(risks, ({ check }) => check)].map(([check, { length }]) => ({
    labels: { check },
    value: length,
  }));
}

function findingCounts(analysis: Analysis, { accepted }: { accepted: boolean }): Sample[] {
  const findings = auditOf(analysis).findings.filter(
    (finding) => Boolean(finding.accepted) === accepted,
  );
  return CHECKS.flatMap(({ id }) => {
    const ofCheck = findings.filter(({ check }) => check === id);
    return SEVERITIES.map((severity) => ({
      labels: { check: id, severity },
      value: ofCheck.filter((finding) => finding.severity === severity).length,
    }));
  });
}

/**
 * Teams beyond the cap get an empty label, so their findings still alert. The worst findings come
 * first.
 */
function teamCounts(analysis: Analysis): Sample[] {
  const findings = auditOf(analysis).findings.filter(({ accepted }) => !accepted);
  const named = new Set(
    unique(findings.flatMap(({ team }) => team ?? [])).slice(0, MAX_NAMED_SERIES),
  );
  const labels = findings.map(({ team = '', check, severity }) => ({
    team: named.has(team) ? team : '',
    check,
    severity,
  }));
  return [...groupBy(labels, (each) => JSON.stringify(each)).values()].map((alike) => ({
    labels: alike[0],
    value: alike.length,
  }));
}

function failingSamples({ snapshot }: Analysis): Sample[] {
  return webhooksInUse(snapshot)
    .filter((webhook) => failingShare(snapshot, webhook))
    .slice(0, MAX_NAMED_SERIES)
    .map(({ type, configuration, webhook, failurePolicy }) => ({
      labels: { type, configuration, webhook, failure_policy: failurePolicy },
      value: 1,
    }));
}

function evaluatedChecks(analysis: Analysis): Sample[] {
  const missed = new Set(auditOf(analysis).notEvaluated.map(({ check }) => check));
  return CHECKS.map(({ id }) => ({ labels: { check: id }, value: Number(!missed.has(id)) }));
}

function inputStates({ snapshot }: Analysis): Sample[] {
  return snapshot.inputs.flatMap(({ resource, state: current }) =>
    INPUT_STATES.map((state) => ({
      labels: { resource, required: String(REQUIRED_INPUTS.includes(resource)), state },
      value: Number(state === current),
    })),
  );
}

function inputAges({ snapshot: { cluster, inputs } }: Analysis, { now }: Scrape): Sample[] {
  // A watched input is current however long ago it last changed. A file is as old as it is.
  const observedAt = cluster.source === 'live' ? now : Date.parse(cluster.observedAt);
  return inputs.filter(isKnown).map(({ resource, staleSince }) => ({
    labels: { resource },
    value: (now - (staleSince ? Date.parse(staleSince) : observedAt)) / 1000,
  }));
}

function caExpiries({ snapshot }: Analysis): Sample[] {
  return snapshot.configurations
    .flatMap(({ type, name, webhooks }) => {
      const [first] = webhooks.flatMap(({ backend }) => caExpiryOf(backend) ?? []).sort();
      return first
        ? { labels: { type, configuration: name }, value: Date.parse(first) / 1000 }
        : [];
    })
    .sort((a, b) => a.value - b.value)
    .slice(0, MAX_NAMED_SERIES);
}

const keepStates = resultKeeper<ReadonlyMap<string, Sample[]>>();

/** By cluster. */
const fleetStatesOf = memoize((fleet: readonly Analysis[]) => {
  const inventories = fleet.map(({ snapshot }) => inventoryOf(snapshot));
  const parts = inventories.flatMap(({ id, copies, known }) => [id, copies, ...known]);
  return keepStates(SCRAPE_METRICS, parts, () => {
    const rows = gridOf(inventories).filter((row) => 'webhook' in row);
    const samplesOf = (id: string): Sample[] =>
      FLEET_STATES.map((state) => ({
        labels: { state },
        value: rows.filter(({ clusters }) => clusters[id] === state).length,
      }));
    return new Map(inventories.map(({ id }) => [id, samplesOf(id)]));
  });
});
