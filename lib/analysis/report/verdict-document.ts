// The verdict and the incidents in a few KB, for status pages and scripts that poll.
import { envelopeOf, type Analysis, type Envelope } from './analysis';
import { headlineOf, type Headline } from './headline';
import { incidentsOf, type Incident } from './incidents';

const MAX_NAMES = 20;

export interface ShortIncident extends Incident {
  /** The lengths of its three lists, before they were cut. */
  readonly totals: Readonly<Record<'findings' | 'resources' | 'namespaces', number>>;
}

export interface VerdictDocument extends Omit<Envelope, 'inputs'> {
  readonly verdict: Headline;
  readonly incidents: readonly ShortIncident[];
}

function shorten({ findings, resources, namespaces, ...incident }: Incident): ShortIncident {
  return {
    ...incident,
    findings: findings.slice(0, MAX_NAMES),
    resources: resources.slice(0, MAX_NAMES),
    namespaces: namespaces.slice(0, MAX_NAMES),
    totals: {
      findings: findings.length,
      resources: resources.length,
      namespaces: namespaces.length,
    },
  };
}

export function verdictDocument(analysis: Analysis): VerdictDocument {
  const { inputs, ...envelope } = envelopeOf(analysis.snapshot);
  return {
    ...envelope,
    verdict: headlineOf(analysis),
    incidents: incidentsOf(analysis).map(shorten),
  };
}
