import pLimit from 'p-limit';
import { PLACEHOLDER_TARGET } from '@/lib/analysis/fixes/kubectl';
import { analyse, type Analysis } from '@/lib/analysis/report/analysis';
import { messageOf } from '@/lib/base/errors';
import type { Capture } from '@/lib/model/snapshot/capture';
import type { Traffic } from '@/lib/model/snapshot/traffic';
import { unreadCapture } from '@/lib/sources/cluster/input-state';
import type { Source } from '@/lib/sources/source';
import { observeCalls, readCapture } from './read-analysis';
import { configFor, openConfig, type SourceOptions } from './source-options';

/** Each cluster is whole in memory while it is read. */
const AT_A_TIME = 4;

async function tryCapture(
  source: Source,
  observed?: Promise<Traffic>,
): Promise<{ capture: Capture; problem?: string }> {
  try {
    return { capture: await readCapture(source, observed, { skipSchemas: true }) };
  } catch (error) {
    const message = messageOf(error);
    return { capture: unreadCapture(source.id, { state: 'error', message }), problem: message };
  }
}

/**
 * Reads every source, and holds on to only what `keep` makes of each, in the sources' order.
 * One that cannot be read comes with its problem, and with an analysis in which all is unknown.
 */
export async function readFleet<Kept>(
  sources: readonly Source[],
  options: SourceOptions,
  keep: (analysis: Analysis, problem?: string) => Kept,
): Promise<Kept[]> {
  const config = await openConfig(options);
  const observed = observeCalls(sources, options);
  return pLimit(AT_A_TIME).map(sources, async (source, index) => {
    const { capture, problem } = await tryCapture(source, observed[index]);
    const target = source.kubectl ?? PLACEHOLDER_TARGET;
    return keep(analyse(capture, { config: configFor(source, config), target }), problem);
  });
}
