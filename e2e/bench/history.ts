// A month of history of the large cluster. The store is driven directly, on a simulated clock.
import { randomBytes, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { analyse } from '@/lib/analysis/report/analysis';
import { reportOf } from '@/lib/analysis/report/report';
import { DAY_MS, timeText } from '@/lib/base/time';
import { NO_CONFIG } from '@/lib/model/config/config';
import { endpointSlice, namespace } from '@/lib/model/examples/builders';
import { counters } from '@/lib/model/examples/counters';
import type { Capture } from '@/lib/model/snapshot/capture';
import { objectKey, type ClusterObject } from '@/lib/model/snapshot/objects';
import type { Interval } from '@/lib/model/snapshot/traffic';
import { trimObject } from '@/lib/model/snapshot/trim';
import type { ChangeEntry } from '@/lib/questions/changes/entry';
import { changeEntryFor } from '@/lib/questions/changes/timeline';
import { Database, FILE_NAME } from '@/lib/server/history/database';
import { live } from '@/lib/server/history/fixtures/night';
import { startSession } from '@/lib/server/history/fixtures/session';
import { Journal } from '@/lib/server/history/journal';
import { States } from '@/lib/server/history/states';
import { largeCluster, times } from './large-cluster';
import { figure, median, report, secondsFor } from './measure';

const [DAYS, CHANGES_A_DAY, OPERATORS, INSTANTS] = [30, 1000, 50, 12];
const READING_MS = 30_000;
const FAILING_MS_A_DAY = DAY_MS / 12;
const START = Date.parse('2026-01-01T00:00:00Z');
const END = START + DAYS * DAY_MS;
const SETTINGS = { config: NO_CONFIG, target: { context: 'example' } };

type Edit = (app: string, round: number, find: (key: string) => ClusterObject) => ClusterObject;

function editWebhooks(change: (webhook: object, round: number) => object): Edit {
  return (app, round, find) => {
    const configuration = find(`ValidatingWebhookConfiguration/${app}`);
    const managedFields = [{ manager: 'helm', time: timeText(START + round * 1000) }];
    return {
      ...configuration,
      metadata: { ...configuration.metadata, managedFields },
      webhooks: configuration.webhooks.map((webhook) => change(webhook, round)),
    };
  };
}

let bundle = { round: -1, text: '' };
function newBundle(round: number): string {
  const pem = `-----BEGIN CERTIFICATE-----\n${randomBytes(800).toString('base64')}\n-----END CERTIFICATE-----`;
  if (bundle.round !== round) bundle = { round, text: btoa(pem) };
  return bundle.text;
}

/** No edit gives an object that has been stored before. */
const EDITS: readonly Edit[] = [
  ...[0, 2].map((ready): Edit => (app) => {
    const slice = endpointSlice({ app, ready });
    return { ...slice, metadata: { ...slice.metadata, uid: randomUUID() } };
  }),
  ...['Exact', 'Equivalent'].map((matchPolicy) =>
    editWebhooks((each) => ({ ...each, matchPolicy })),
  ),
  editWebhooks((each, round) => ({
    ...each,
    clientConfig: { ...each.clientConfig, caBundle: newBundle(round) },
  })),
  (app, round, find) => {
    const crd = find(`CustomResourceDefinition/thing0s.${app}.acme.dev`);
    const [old, ...rest] = crd.spec.versions;
    const versions = [{ ...old, served: !old.served }, ...rest];
    return {
      ...crd,
      metadata: { ...crd.metadata, uid: randomUUID() },
      spec: { ...crd.spec, versions },
    };
  },
  (app, round) => namespace(`${app}-system`, { labels: { revision: `${round}` } }),
];

/** As it is stored for 300 webhooks: the counters of one that fails for two hours a day. */
function withReading(capture: Capture, at: number): Capture {
  const [from, until, since] = [at - READING_MS, at, at - 60 * READING_MS].map(timeText);
  const calls = 20 + (at % 17);
  const failing = counters([{ calls, failed: calls }], { name: 'vthing0.operator0.acme.dev' });
  const earlier: readonly Interval[] = capture.traffic?.counters[0]?.intervals.slice(-59) ?? [];
  const intervals = [...earlier, { ...failing.intervals[0], from, until }];
  return {
    ...capture,
    cluster: { ...capture.cluster, observedAt: until },
    traffic: {
      state: 'synced',
      since,
      readAt: until,
      servers: 1,
      observed: [{ from: since, until }],
      truncated: true,
      counters: at % DAY_MS < FAILING_MS_A_DAY ? [{ ...failing, intervals }] : [],
    },
  };
}

/** Returns the last state. */
function recordMonth(file: string): Capture {
  const database = new Database(file);
  const cluster = database.run(
    "INSERT INTO clusters (name, since) VALUES ('example', ?)",
    START,
  ).lastInsertRowid;
  const [states, journal] = [new States(database, cluster), new Journal(database, cluster)];
  let capture = live(largeCluster().flat());
  const places = new Map(capture.objects.map((object, index) => [objectKey(object), index]));
  // An analysis of every change would take an hour, so each kind of edit is analysed once.
  const entries = new Map<Edit, ChangeEntry | undefined>();

  function change(round: number, at: number): void {
    const edit = EDITS[round % EDITS.length];
    const app = `operator${Math.floor(round / EDITS.length) % OPERATORS}`;
    const object = trimObject(edit(app, round, (key) => capture.objects[places.get(key)]));
    const earlier = capture;
    capture = { ...capture, objects: capture.objects.with(places.get(objectKey(object)), object) };
    states.write({ capture, config: NO_CONFIG }, at);
    if (!entries.has(edit)) {
      const before = analyse(earlier, SETTINGS);
      entries.set(edit, changeEntryFor({ before, after: analyse(capture, SETTINGS, before) }, ''));
    }
    const entry = entries.get(edit);
    if (entry) journal.putEntry({ ...entry, at: timeText(at) });
    for (const { id, severity, message } of entry?.newFindings ?? []) {
      const span = { from: timeText(at), until: timeText(at + 60_000) };
      journal.putEpisode({ finding: id, severity, message, subjects: [app], ...span });
    }
  }

  const changeTime = (round: number): number => START + 1 + (round * DAY_MS) / CHANGES_A_DAY;
  let round = 0;
  for (let day = START; day < END; day += DAY_MS) {
    database.transaction(() => {
      for (let at = day; at < day + DAY_MS; at += READING_MS) {
        capture = withReading(capture, at);
        states.write({ capture, config: NO_CONFIG }, at);
        while (changeTime(round) < at + READING_MS) change(round, changeTime(round++));
      }
    });
  }
  database.run('UPDATE runs SET last = ?', END);
  database.close();
  return capture;
}

export async function benchHistory(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'hookscope-bench-'));
  try {
    const file = join(folder, FILE_NAME);
    const last = recordMonth(file);
    const text = JSON.stringify(last);
    const against = `one state as JSON takes ${figure(text.length / 1e6)} MB`;
    report(
      `${DAYS * CHANGES_A_DAY} changes in a month`,
      against,
      statSync(file).size / 1e6,
      100,
      'MB',
    );

    const baseline = await secondsFor(async () => reportOf(analyse(JSON.parse(text), SETTINGS)));
    const session = startSession(END + 1, { folder });
    reportOf(session.see(last, END + 1));
    await session.maintain();
    const openings: number[] = [];
    for (const at of times(
      INSTANTS,
      (index) => START + Math.floor(((index + 0.5) * DAYS * DAY_MS) / INSTANTS),
    )) {
      openings.push(
        await secondsFor(async () => JSON.stringify(reportOf(session.pastAt(at).analysis))),
      );
    }
    const usual = `median ${figure(median(openings))} s, against ${figure(baseline)} s to audit one state from JSON`;
    report(`The slowest of ${INSTANTS} instants`, usual, Math.max(...openings), 1, 's');
    session.stop();
  } finally {
    rmSync(folder, { recursive: true });
  }
}
