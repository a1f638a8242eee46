// Memory is read from /proc, so the benchmarks run on Linux.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

const RUNS = 5;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export function medianCost(costs: readonly Cost[]): Cost {
  return {
    seconds: median(costs.map(({ seconds }) => seconds)),
    megabytes: median(costs.map(({ megabytes }) => megabytes)),
  };
}

export async function repeat<T>(action: (run: number) => Promise<T>, runs = RUNS): Promise<T[]> {
  const results: T[] = [];
  for (let run = 0; run < runs; run++) results.push(await action(run));
  return results;
}

export async function secondsFor(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return (performance.now() - started) / 1000;
}

/** Resident memory: the peak so far, or the present. Zero once the process has ended. */
export function megabytesOf(pid: number, which: 'VmHWM' | 'VmRSS' = 'VmHWM'): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(new RegExp(`${which}:\\s+(\\d+)`).exec(status)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** A whole process, from start to exit, with its output thrown away. */
export async function costOf(command: string, args: readonly string[]): Promise<Cost> {
  let megabytes = 0;
  const seconds = await secondsFor(async () => {
    const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });
    const sample = (): number => (megabytes = Math.max(megabytes, megabytesOf(child.pid ?? 0)));
    const sampling = setInterval(sample, 10);
    await once(child, 'exit').finally(() => clearInterval(sampling));
    if (child.exitCode !== 0) throw new Error(`${command} exited with ${child.exitCode}.`);
  });
  return { seconds, megabytes };
}

/** The processor time that a running process has used, over all its threads. */
export function cpuSecondsOf(pid: number): number {
  const afterName = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1) ?? '';
  const [user, system] = afterName.split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** The part of that time in which its main thread worked, and so could answer nobody. */
export function busySecondsOf(pid: number): number {
  return parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e9;
}

/** Waits until a process has used no more than this share of a core for a second. */
export async function untilIdle(pid: number, share = 0.02): Promise<void> {
  let before: number;
  do {
    before = cpuSecondsOf(pid);
    await sleep(1000);
  } while (cpuSecondsOf(pid) - before > share);
}

export const figure = (value: number): number => Number(value.toPrecision(3));

export function report(
  measure: string,
  value: string,
  ratio: number,
  limit: number,
  unit: string,
): void {
  const verdict = ratio <= limit ? 'met' : 'MISSED';
  console.log(`${measure}: ${value}, ${figure(ratio)} ${unit} (at most ${limit}: ${verdict})`);
}
