import type * as z from 'zod';
import { policiesView, webhooksView } from './applications';
import { changesView } from './changes';
import { checksView, checkView } from './checks';
import { previewView } from './comparison';
import { configurationView } from './configuration';
import { findingsView, findingView } from './findings';
import { fleetView, presenceView } from './fleet';
import { incidentView } from './incident';
import { matrixView } from './matrix';
import { momentView } from './moment';
import { namespaceView } from './namespace';
import { policyView } from './policy';
import { requirementsView, requirementView } from './requirements';
import { cellView, resourceView } from './resource';
import { searchView } from './search';
import { simulatorView } from './simulator';
import { logExportView, triageView } from './triage';
import type { View } from './view';
import { webhookView } from './webhooks';
import { whatIfView } from './what-if';

/** What the pages ask for. Each holds what one page shows, and no more. */
export const VIEWS = {
  matrix: matrixView,
  cell: cellView,
  resource: resourceView,
  namespace: namespaceView,
  webhooks: webhooksView,
  webhook: webhookView,
  policies: policiesView,
  policy: policyView,
  configuration: configurationView,
  findings: findingsView,
  finding: findingView,
  incident: incidentView,
  checks: checksView,
  check: checkView,
  requirements: requirementsView,
  requirement: requirementView,
  search: searchView,
  triage: triageView,
  logExport: logExportView,
  simulator: simulatorView,
  preview: previewView,
  whatIf: whatIfView,
  changes: changesView,
  moment: momentView,
  fleet: fleetView,
  presence: presenceView,
} satisfies Record<string, View>;

type Views = typeof VIEWS;

export type ViewName = keyof Views;
export type ViewParameters<Name extends ViewName> = z.input<z.ZodObject<Views[Name]['parameters']>>;
export type ViewResult<Name extends ViewName> = ReturnType<Views[Name]['build']>;
export type ParameterNames = Readonly<Record<ViewName, readonly string[]>>;

export const PARAMETER_NAMES = Object.fromEntries(
  Object.entries(VIEWS).map(([name, view]): [string, readonly string[]] => [
    name,
    Object.keys(view.parameters),
  ]),
) as ParameterNames;
