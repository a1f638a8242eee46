import { UserError } from '@/lib/base/errors';
import { PLACEHOLDER_TARGET } from '@/lib/analysis/fixes/kubectl';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { requireInputs } from '@/lib/model/snapshot/input-messages';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { openConfig, openSources, type SourceOptions } from './source-options';

/** Reads the one source of a command that answers once and exits. */
export async function readAnalysis(options: SourceOptions): Promise<Analysis> {
  const config = await openConfig(options);
  const [source, ...others] = await openSources(options, { demoFallback: false });
  if (!source || others.length > 0) {
    throw new UserError('This command reads one cluster. Give --context once.');
  }

  const [capture, { analyse }] = await Promise.all([
    source.read(),
    import('@/lib/analysis/report/analysis'),
  ]);
  requireInputs(capture, REQUIRED_INPUTS);
  return analyse(capture, { config, target: source.kubectl ?? PLACEHOLDER_TARGET });
}
