import { commandLineSurface } from './command-line';
import type { Facts } from './facts';
import { serverSurface } from './server';

/** What scripts and runbooks can depend on, as seen from outside a build. */
export async function surfaceOf(bin: string): Promise<Record<string, Facts>> {
  const [commandLine, server] = await Promise.all([commandLineSurface(bin), serverSurface(bin)]);
  return { ...commandLine, ...server };
}
