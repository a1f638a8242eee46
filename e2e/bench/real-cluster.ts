// Hookscope beside kubectl, on a large real API server. See docs/performance.md.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { LAUNCH_OPTIONS } from '../support/browser';
import { startControlPlane } from '../support/control-plane';
import { serveHookscope } from '../support/hookscope';
import { measureCommands } from './commands';
import { connectionsTo } from './connections';
import { largeCluster, load, WATCHED_CELL } from './large-cluster';
import { figure, megabytesOf, report } from './measure';
import { changeSeconds, deepLinkSeconds, firstMatrixSeconds, longestTaskMs } from './pages';
import { measureFiles } from './scaling';
import { requestsWith } from './viewers';

const SETTLING_MS = 20_000;

export async function benchRealCluster(): Promise<void> {
  console.error('Creating 500 CRDs and 300 webhooks. This takes a few minutes.');
  const plane = await startControlPlane({ audit: false });
  const browser = await chromium.launch(LAUNCH_OPTIONS);
  try {
    await load(plane, largeCluster().flat());
    await sleep(SETTLING_MS);

    const { k, r, audit } = await measureCommands(plane);
    console.log(`K: ${figure(k.seconds)} s, ${figure(k.megabytes)} MB. R: ${figure(r.seconds)} s.`);
    const time = (measure: string, seconds: number, limit: number): void =>
      report(measure, `${figure(seconds)} s`, seconds / k.seconds, limit, 'K');
    const memory = (measure: string, megabytes: number): void =>
      report(measure, `${figure(megabytes)} MB`, megabytes / k.megabytes, 0.7, 'K');

    time('Cold audit', audit.seconds, 0.3);
    report('Cold audit', `${figure(audit.seconds)} s`, audit.seconds / r.seconds, 1.5, 'R');
    memory('Peak memory of audit', audit.megabytes);
    time('Start to first matrix', await firstMatrixSeconds(browser, plane), 0.3);

    const server = await serveHookscope(['--kubeconfig', plane.kubeconfig]);
    await sleep(SETTLING_MS);
    const deepLinks = {
      '/webhooks/vthing0.operator0.acme.dev': 'main article',
      [`/?cell=${WATCHED_CELL}`]: 'main:has([data-cell]) [aria-label="Cell details"] li',
    };
    for (const [link, drawn] of Object.entries(deepLinks)) {
      time(`Deep link ${link}`, await deepLinkSeconds(browser, server.url + link, drawn), 0.05);
    }
    await sleep(SETTLING_MS);
    memory('Memory of the settled server', megabytesOf(server.pid, 'VmRSS'));
    time('Change until shown', await changeSeconds(browser, server, plane), 0.05);
    const longest = await longestTaskMs(browser, server);
    report('Typing', longest ? 'longest task' : 'no task of 50 ms', longest, 100, 'ms');
    memory('Peak memory of the server, after all that', megabytesOf(server.pid));
    await server.stop();

    const [one, hundred] = [await requestsWith(1, plane), await requestsWith(100, plane)];
    report('Requests with 100 viewers', `${hundred} against ${one}`, hundred / one, 1, 'times');

    const [shared, separate] = [
      await connectionsTo(plane),
      await connectionsTo(plane, { DISABLE_HTTP2: 'true' }),
    ];
    report('Connections to the API server', `${separate} over HTTP/1.1`, shared, 3, 'over HTTP/2');

    await plane.stopApiServer();
    const [small, large] = [
      await measureFiles(1, plane.folder),
      await measureFiles(10, plane.folder),
    ];
    for (const what of ['audit', 'responses'] as const) {
      for (const unit of ['seconds', 'megabytes'] as const) {
        const [before, after] = [small[what][unit], large[what][unit]];
        const value = `${figure(after)} against ${figure(before)} ${unit}`;
        report(`Ten times the size, ${what}`, value, after / before, 12, 'times');
      }
    }
  } finally {
    await browser.close();
    await plane.stop();
  }
}
