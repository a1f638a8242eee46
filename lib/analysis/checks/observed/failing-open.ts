import type { Check } from '@/lib/analysis/checks/check';
import { isFailOpen, type CallFailure } from '@/lib/analysis/evidence/call-failures';
import { COUNTER_WINDOW_MINUTES } from '@/lib/analysis/evidence/counted';
import { count, sentences } from '@/lib/base/words';
import { validator } from '@/lib/model/examples/builders';
import { counters } from '@/lib/model/examples/counters';
import {
  aboutCallees,
  describeCallees,
  EASED,
  failureEvidence,
  groupFailures,
  observedFailures,
} from './failures';

export const failingOpen: Check = {
  id: 'failing-open',
  family: 'observed',
  title: 'A webhook is failing open',
  flag: 'Failing open',
  inputs: ['discovery'],
  needsRuntimeState: true,
  needsCounters: true,
  runbook: {
    severity: 'Warning. It ends when the counters show only successes since.',
    meaning:
      "The API server's counters show that calls to an `Ignore` webhook fail: at least 3, and 5% of its calls, in 5 minutes. Namesakes share their counters, so the finding names each one that it could be.",
    impact:
      'Requests are stored without its checks or changes. Nobody sees an error, and nothing revisits them later.',
    diagnosis:
      "No Event is written for these. The API server's log has the cause, after `Failed calling webhook, failing open`.",
    mitigation: 'Restore the backend. Then review what was written while it failed.',
    ignoreWhen: 'The webhook only observes, and a gap in its records does no harm.',
  },
  example: {
    given: [validator({ failurePolicy: 'Ignore' })],
    counters: [counters([{ calls: 40, failedOpen: 40 }])],
    faulty: [],
    fixed: [],
  },
  *run(context) {
    const isCounted = ({ callee, counts }: CallFailure): boolean =>
      isFailOpen(callee) && counts !== undefined;
    for (const [key, group] of groupFailures(context.snapshot, isCounted)) {
      const [{ easedBy }] = group;
      const failures = observedFailures(group);
      const passed = count(failures.counts?.failed ?? 0, 'request');
      yield {
        ...aboutCallees(
          context,
          key,
          group.map(({ callee }) => callee),
        ),
        severity: 'warning',
        impact: easedBy ? undefined : 'unchecked',
        message: sentences(
          `Calls to ${describeCallees(group)} ${easedBy ? 'failed' : 'fail'} open: ${passed} passed unchecked in the last ${COUNTER_WINDOW_MINUTES} minutes.`,
          easedBy && EASED[easedBy],
        ),
        failures,
        evidence: failureEvidence(failures),
        fix: {
          summary:
            'Find the cause in the API server\'s log, after "Failed calling webhook, failing open", and restore the backend. Then review what was written meanwhile.',
        },
      };
    }
  },
};
