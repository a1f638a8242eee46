// Shared by the tests of the checks.
import { describe, expect, it } from 'vitest';
import { NO_CONFIG, type Config } from '@/lib/model/config/config';
import { exampleSnapshot, type ExampleOptions } from '@/lib/model/examples/cluster';
import { kubectlFor } from '@/lib/analysis/fixes/kubectl';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import type { Check, CheckContext, CheckFinding } from './check';
import { runChecks } from './run';
import type { Severity } from './severity';

export interface Cluster extends ExampleOptions {
  /** Added to the example cluster. */
  readonly given: readonly ClusterObject[];
  readonly config?: Partial<Config>;
}

/** Each text need only be a part of the finding's. */
interface Expected {
  readonly id?: string;
  readonly severity?: Severity;
  readonly message?: string;
  readonly cause?: string;
  readonly summary?: string;
  readonly withheld?: string;
  readonly run?: string;
  readonly risk?: string;
  readonly revertedBy?: string;
  readonly snippet?: string;
}

interface Case extends Cluster {
  /** Every finding, worst first. */
  readonly finds: readonly Expected[];
  readonly notEvaluated?: string;
}

export function contextOf({ given, config, ...options }: Cluster): CheckContext {
  return {
    snapshot: exampleSnapshot(given, options),
    config: { ...NO_CONFIG, ...config },
    kubectl: kubectlFor({ context: 'example' }),
  };
}

function textsOf({ id, severity, message, cause, fix }: CheckFinding): Expected {
  const run = fix.commands?.map((command) => command.run).join('\n');
  return { ...fix, id, severity, message, cause, run, snippet: fix.snippet?.text };
}

function matcherFor(expected: Expected): object {
  const parts = Object.entries(expected).map(([key, text]) => [key, expect.stringContaining(text)]);
  return { ...(expected.withheld && { run: undefined }), ...Object.fromEntries(parts) };
}

export function describeCheck(check: Check, cases: Readonly<Record<string, Case>>): void {
  describe(check.id, () => {
    it.each(Object.entries(cases))('%s', (_, { finds, notEvaluated, ...cluster }) => {
      const results = runChecks([check], contextOf(cluster));
      expect(results.notEvaluated.map(({ reason }) => reason)).toEqual(
        notEvaluated ? [expect.stringContaining(notEvaluated)] : [],
      );
      expect(results.findings.map(textsOf)).toMatchObject(finds.map(matcherFor));
    });
  });
}
