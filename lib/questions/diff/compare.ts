import { analyse, type Analysis } from '@/lib/analysis/report/analysis';
import type { Capture } from '@/lib/model/snapshot/capture';
import { requireInputs } from '@/lib/model/snapshot/input-messages';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { overlay } from './overlay';

export interface Comparison {
  readonly before: Analysis;
  readonly after: Analysis;
}

/** Then against now. */
export function against(current: Analysis, earlier: Capture): Comparison {
  requireInputs(earlier, REQUIRED_INPUTS);
  return { before: analyse(earlier, current.settings), after: current };
}

/** Now against what applying the manifests would leave. */
export function proposing(current: Analysis, manifests: Capture): Comparison {
  return {
    before: current,
    after: analyse(overlay(current.capture, manifests), current.settings, current),
  };
}
