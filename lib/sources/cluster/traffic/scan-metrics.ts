// Picks the admission series out of the text of `/metrics`, which can be tens of megabytes long.
import { unique } from '@/lib/base/collections';
import { countersKey, policyCounters } from '@/lib/model/snapshot/call-counts';
import { LATENCY_BOUNDS, type CallCounts, type Counters } from '@/lib/model/snapshot/traffic';
import { addRequests, OPEN_REQUESTS, REQUESTS, type RequestScan } from './scan-requests';

type Writable<T> = { -readonly [Field in keyof T]: T[Field] };

/** What one API server process has counted for one name since it started. */
export interface Totals extends Pick<Counters, 'type' | 'name'>, Writable<CallCounts> {
  readonly within: number[];
  /**
   * A cancelled call is counted as neither a rejection nor a fail-open. It shows only as a request
   * with code 503 that is missing from those series, and these are the two differences.
   */
  cancelled?: number;
  cancelledOpen?: number;
  /** Older releases, such as 1.30, give it the code 400. */
  cancelledAs400?: number;
  /** Then that difference cannot be trusted: a denial can show in one series before the other. */
  deniedAs400?: number;
}

export interface Scan {
  /** In milliseconds. No series names the API server, so this tells one process from another. */
  startedAt?: number;
  readonly totals: Map<string, Totals>;
  readonly requests: RequestScan;
  truncated: boolean;
  /** The admission plugins that have loaded manifests from disk. */
  staticPlugins?: string[];
  /** The length of the text, and the number of its lines that were parsed. */
  bytes: number;
  lines: number;
}

export const MAX_NAMES = 3000;
/** Ours are under 500 bytes, so a longer line is skipped. */
const MAX_LINE = 1024;
const NEWLINE = 0x0a;

const ADMISSION = 'apiserver_admission_webhook_';
const CONVERSIONS = 'apiserver_crd_conversion_webhook_duration_seconds_count';
const POLICY_CHECKS = 'apiserver_validating_admission_policy_check_total';
const STATIC_MANIFESTS = 'apiserver_manifest_admission_config_controller_last_config_info';
const START_TIME = 'process_start_time_seconds';
/** Only lines that hold one of these become strings. Each is searched for on its own. */
const MARKS = [
  '_webhook_',
  POLICY_CHECKS,
  START_TIME,
  STATIC_MANIFESTS,
  REQUESTS,
  OPEN_REQUESTS,
].map((mark) => Buffer.from(mark));

const SAMPLE = /^(\w+)(\{.*\})? (\S+)/;

/** Kubernetes' names hold no quotes, so nothing in these labels is escaped. */
function label(labels: string, name: string): string | undefined {
  const opening = `${name}="`;
  const at = labels.startsWith(opening, 1) ? 0 : labels.indexOf(`,${opening}`);
  if (at === -1) return undefined;
  const start = at + 1 + opening.length;
  return labels.slice(start, labels.indexOf('"', start));
}

function totalsFor(scan: Scan, type: Totals['type'], name?: string): Totals | undefined {
  if (!name) return undefined;
  const key = countersKey({ type, name });
  if (!scan.totals.has(key)) {
    if (scan.totals.size >= MAX_NAMES) {
      scan.truncated = true;
      return undefined;
    }
    const within = type === 'conversion' || type === 'policy' ? [] : LATENCY_BOUNDS.map(() => 0);
    scan.totals.set(key, { type, name, calls: 0, failed: 0, failedOpen: 0, denied: 0, within });
  }
  return scan.totals.get(key);
}

function addAdmission(scan: Scan, series: string, labels: string, value: number): void {
  const type = label(labels, 'type') === 'admit' ? 'mutating' : 'validating';
  const totals = totalsFor(scan, type, label(labels, 'name'));
  if (!totals) return;
  switch (series) {
    case 'admission_duration_seconds_count':
      totals.calls += value;
      break;
    case 'admission_duration_seconds_sum':
      totals.totalSeconds = (totals.totalSeconds ?? 0) + value;
      break;
    case 'admission_duration_seconds_bucket': {
      const upTo = Number(label(labels, 'le'));
      const bucket = LATENCY_BOUNDS.findIndex((bound) => bound === upTo);
      if (bucket !== -1) totals.within[bucket] = (totals.within[bucket] ?? 0) + value;
      break;
    }
    case 'request_total':
      if (label(labels, 'code') === '200') break;
      if (label(labels, 'rejected') === 'false') add(totals, 'cancelledOpen', value);
      else if (label(labels, 'code') === '503') add(totals, 'cancelled', value);
      else if (label(labels, 'code') === '400') add(totals, 'cancelledAs400', value);
      break;
    // The status code cannot tell these apart: a webhook may deny with 500 or 503.
    case 'rejection_count':
      totals[label(labels, 'error_type') === 'no_error' ? 'denied' : 'failed'] += value;
      if (label(labels, 'error_type') === 'apiserver_internal_error') {
        add(totals, 'badPatches', value);
      }
      if (label(labels, 'rejection_code') === '503') add(totals, 'cancelled', -value);
      if (label(labels, 'rejection_code') !== '400') break;
      if (label(labels, 'error_type') === 'no_error') add(totals, 'deniedAs400', value);
      else add(totals, 'cancelledAs400', -value);
      break;
    case 'fail_open_count':
      totals.failedOpen += value;
      add(totals, 'cancelledOpen', -value);
  }
}

function add(
  totals: Totals,
  field: Exclude<keyof Totals, 'type' | 'name' | 'within'>,
  value: number,
): void {
  totals[field] = (totals[field] ?? 0) + value;
}

/** The series are not gathered at one instant, so a difference may be below zero for a while. */
function withCancelled(scanned: Totals): Totals {
  const { cancelled = 0, cancelledOpen = 0, cancelledAs400 = 0, deniedAs400, ...totals } = scanned;
  return {
    ...totals,
    failed: totals.failed + Math.max(0, cancelled + (deniedAs400 ? 0 : cancelledAs400)),
    failedOpen: totals.failedOpen + Math.max(0, cancelledOpen),
  };
}

function addConversion(scan: Scan, labels: string, value: number): void {
  const succeeded = label(labels, 'succeeded') === 'true';
  // An object that is in the wanted version already counts as converted, without any call.
  if (succeeded && label(labels, 'from_version') === label(labels, 'to_version')) return;
  const totals = totalsFor(scan, 'conversion', label(labels, 'crd_name'));
  if (!totals) return;
  totals.calls += value;
  if (!succeeded) totals.failed += value;
}

const POLICY_ACTIONS = new Map<string | undefined, 'denied' | 'audited' | 'warned'>([
  ['deny', 'denied'],
  ['audit', 'audited'],
  ['warn', 'warned'],
]);

/** A failed validation is counted once for each of its binding's actions. */
function addPolicyCheck(scan: Scan, labels: string, value: number): void {
  const field = POLICY_ACTIONS.get(label(labels, 'enforcement_action'));
  const [policy, binding] = [label(labels, 'policy'), label(labels, 'policy_binding')];
  if (!field || !policy || !binding) return;
  const { type, name } = policyCounters(policy, binding);
  const totals = totalsFor(scan, type, name);
  if (totals) add(totals, field, value);
}

function addStaticPlugin(scan: Scan, plugin = ''): void {
  if (/^(Mutating|Validating)Admission(Webhook|Policy)$/.test(plugin)) {
    scan.staticPlugins = unique([...(scan.staticPlugins ?? []), plugin]);
  }
}

function addLine(scan: Scan, line: string): void {
  scan.lines++;
  const [, series = '', labels = '', text] = SAMPLE.exec(line) ?? [];
  const value = Number(text);
  if (!Number.isFinite(value) || value < 0) return;
  if (series === START_TIME) scan.startedAt = value * 1000;
  else if (series === STATIC_MANIFESTS) addStaticPlugin(scan, label(labels, 'plugin'));
  else if (series === CONVERSIONS) addConversion(scan, labels, value);
  else if (series === POLICY_CHECKS) addPolicyCheck(scan, labels, value);
  else if (series === REQUESTS || series === OPEN_REQUESTS) {
    addRequests(scan.requests, series, (name) => label(labels, name), value);
  } else if (series.startsWith(ADMISSION)) {
    addAdmission(scan, series.slice(ADMISSION.length), labels, value);
  }
}

/** The text ends with a whole line. */
function addLines(scan: Scan, text: Buffer): void {
  for (const mark of MARKS) {
    for (let at = text.indexOf(mark); at !== -1;) {
      const start = text.lastIndexOf(NEWLINE, at) + 1;
      const end = text.indexOf(NEWLINE, at);
      if (end - start < MAX_LINE) addLine(scan, text.toString('utf8', start, end));
      at = text.indexOf(mark, end);
    }
  }
}

export async function scanMetrics(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<Scan> {
  const requests: RequestScan = { totals: new Map(), watches: new Map(), truncated: false };
  const scan: Scan = { totals: new Map(), requests, truncated: false, bytes: 0, lines: 0 };
  let unfinished: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    scan.bytes += chunk.length;
    const [first, last] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
    if (first > 0) {
      addLines(scan, Buffer.concat([unfinished, chunk.subarray(0, first)]));
      addLines(scan, chunk.subarray(first, last));
      unfinished = Buffer.alloc(0);
    }
    unfinished = Buffer.concat([unfinished, chunk.subarray(last)]).subarray(0, MAX_LINE);
  }
  addLines(scan, Buffer.concat([unfinished, Buffer.of(NEWLINE)]));
  for (const [key, totals] of scan.totals) scan.totals.set(key, withCancelled(totals));
  return scan;
}
