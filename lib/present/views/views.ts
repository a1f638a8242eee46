import type { Query } from '@/lib/model/links/links';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { checksView, checkView } from './checks';
import { previewView } from './comparison';
import { configurationView } from './configuration';
import { findingsView, findingView } from './findings';
import { matrixView } from './matrix';
import { cellView, resourceView } from './resource';
import { searchView } from './search';
import { simulatorView } from './simulator';
import { webhooksView, webhookView } from './webhooks';

/** What the pages ask for. Each holds what one page shows, and no more. */
export const VIEWS = {
  matrix: matrixView,
  cell: cellView,
  resource: resourceView,
  webhooks: webhooksView,
  webhook: webhookView,
  configuration: configurationView,
  findings: findingsView,
  finding: findingView,
  checks: checksView,
  check: checkView,
  search: searchView,
  simulator: simulatorView,
  preview: previewView,
} satisfies Record<string, (analysis: Analysis, query: Query) => object>;

/** Runbook pages must open even when the cluster does not answer. */
export const VIEWS_WITHOUT_CLUSTER: readonly string[] = ['checks', 'check', 'search'];
