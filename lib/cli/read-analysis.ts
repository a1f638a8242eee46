import { PLACEHOLDER_TARGET } from '@/lib/analysis/fixes/kubectl';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { UserError } from '@/lib/base/errors';
import type { Capture } from '@/lib/model/snapshot/capture';
import { requireInputs } from '@/lib/model/snapshot/input-messages';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import type { Traffic } from '@/lib/model/snapshot/traffic';
import type { ReadOptions, Source } from '@/lib/sources/source';
import { printNotice } from './output';
import { configFor, openConfig, openSources, type SourceOptions } from './source-options';

/** Starts to count calls, if the flags ask for that. */
export function observeCalls(
  sources: readonly Source[],
  { observe }: SourceOptions,
): (Promise<Traffic> | undefined)[] {
  if (observe === undefined) return [];
  if (process.stderr.isTTY) printNotice(`Counting calls for ${observe / 1000} s.`);
  return sources.map((source) => source.observe?.(observe));
}

/** The objects are read last, so that they include the Events of the time observed. */
export async function readCapture(
  source: Source,
  observed?: Promise<Traffic>,
  options?: ReadOptions,
): Promise<Capture> {
  const traffic = await observed;
  const capture = await source.read(options);
  requireInputs(capture, REQUIRED_INPUTS);
  return { ...capture, ...(traffic && { traffic }) };
}

/** Opens the one source of a command that answers once and exits. A cluster is not read yet. */
export async function openAnalysis(options: SourceOptions): Promise<() => Promise<Analysis>> {
  const config = await openConfig(options);
  const [source, ...others] = await openSources(options);
  if (!source || others.length > 0) {
    throw new UserError('This command reads one cluster. Give --context once.');
  }

  return async () => {
    const [capture, { analyse }] = await Promise.all([
      readCapture(source, observeCalls([source], options)[0], options),
      import('@/lib/analysis/report/analysis'),
    ]);
    return analyse(capture, {
      config: configFor(source, config),
      target: source.kubectl ?? PLACEHOLDER_TARGET,
    });
  };
}

export async function readAnalysis(options: SourceOptions): Promise<Analysis> {
  const read = await openAnalysis(options);
  return read();
}
