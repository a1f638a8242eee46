import type { Logger } from 'pino';
import { prometheusContentType } from 'prom-client';
import { coverageDocument } from '@/lib/analysis/report/coverage-document';
import { reportOf } from '@/lib/analysis/report/report';
import { requirementsDocument } from '@/lib/analysis/report/requirements-document';
import { verdictDocument } from '@/lib/analysis/report/verdict-document';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { requireResource } from '@/lib/model/snapshot/resolve';
import { printableJson } from '@/lib/present/exports/escape';
import { COVERAGE_FORMATS } from '@/lib/present/exports/formats';
import { clustersDocument } from '@/lib/present/views/clusters';
import { findingDocument, findingsDocument } from '@/lib/present/views/findings-documents';
import { oneOf, parseParameters } from '@/lib/present/views/parameters';
import { PARAMETER_NAMES, type ParameterNames } from '@/lib/present/views/views';
import { fleetOf, memberOf } from '@/lib/questions/fleet/fleet';
import { MEASURES } from '@/lib/questions/traffic/measures';
import { trafficDocument } from '@/lib/questions/traffic/traffic';
import type { ClusterState, WatchedCluster } from '@/lib/server/cluster-state';
import type { Store } from '@/lib/server/history/store';
import { JSON_HEADERS } from '@/lib/server/http/exchange';
import { metricsText } from '@/lib/server/metrics';
import { mapInTurns, yieldAsRequest } from '@/lib/sources/event-loop';
import { snapshotFileOf } from '@/lib/sources/files/snapshot-file';
import type { BodyRouteName } from './body-routes';
import { answerChanges } from './changes';
import { createSender, download, LongAnswer } from './downloads';
import { eventStream, type Changes } from './events';
import { exportFile } from './exports';
import { contextFor, pageData } from './page-data';
import { clusterFor, fleetFor, loadedAnalysis, queryOf, watchedFor } from './requests';
import { respondWith, type Handler } from './respond';
import { answerWhatIf, asksWhatIf } from './what-if';
import { createDispatcher } from './work/dispatch';

interface ApiOptions {
  readonly clusters: readonly WatchedCluster[];
  readonly store: Store;
  readonly changes: Changes;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

/** The handlers behind the routes in `app/`, and which parameters each view takes. */
export type Api = Readonly<
  Record<
    | 'report'
    | 'verdict'
    | 'findings'
    | 'finding'
    | 'coverage'
    | 'changes'
    | 'traffic'
    | 'requirements'
    | 'clusters'
    | 'fleet'
    | 'events'
    | 'explain'
    | 'triage'
    | 'auditLog'
    | 'diff'
    | 'snapshot'
    | 'export'
    | 'metrics'
    | 'view'
    | 'manifestView'
    | 'uploadView',
    Handler
  >
> & { readonly parameterNames: ParameterNames };

export function createApi({ clusters, store, changes, log, signal }: ApiOptions): Api {
  const send = createSender();
  const route = (action: (request: Request) => object | Promise<object>): Handler =>
    respondWith(async (request) => {
      // Requests that arrive together take a turn each, so that a probe does not wait for them all.
      await yieldAsRequest();
      const answer = await action(request);
      return answer instanceof LongAnswer ? send(answer, request) : answer;
    }, log);
  const cluster = (request: Request): ClusterState => clusterFor(clusters, request);

  const dispatch = createDispatcher(log, signal);
  const bodyRoute = (name: BodyRouteName): Handler =>
    route((request) => dispatch(name, cluster(request), request));

  /** Adds `asOf` when the request asks for a past time. */
  const documentRoute = (build: (cluster: ClusterState, request: Request) => object): Handler =>
    route((request) => {
      const chosen = cluster(request);
      const document = build(chosen, request);
      return chosen.asOf ? { ...document, asOf: chosen.asOf } : document;
    });

  return {
    report: documentRoute((chosen) => reportOf(loadedAnalysis(chosen))),
    verdict: documentRoute((chosen) => verdictDocument(chosen.analysis())),
    findings: route((request) => findingsDocument(contextFor(clusters, request), queryOf(request))),
    finding: route((request) => {
      const id = new URL(request.url).pathname.split('/').at(-1) ?? '';
      return findingDocument(contextFor(clusters, request), decodeURIComponent(id));
    }),
    coverage: route((request) => {
      const chosen = cluster(request);
      const { snapshot } = loadedAnalysis(chosen);
      const { resource, namespace } = queryOf(request);
      const resources = resource ? [requireResource(snapshot, resource)] : undefined;
      const document = {
        ...coverageDocument(snapshot, { resources, namespace }),
        asOf: chosen.asOf,
      };
      return new LongAnswer(COVERAGE_FORMATS.json(document), JSON_HEADERS);
    }),
    changes: route((request) => answerChanges(cluster(request), queryOf(request))),
    traffic: documentRoute((chosen, request) => {
      const { sort } = parseParameters({ sort: oneOf('measure', MEASURES) }, queryOf(request));
      return trafficDocument(loadedAnalysis(chosen).snapshot, sort);
    }),
    requirements: documentRoute((chosen) => requirementsDocument(loadedAnalysis(chosen))),
    clusters: route(async (request) => ({
      ...clustersDocument(await fleetFor(clusters, request)),
      historyProblem: store.status.problem,
    })),
    fleet: route(async (request) =>
      fleetOf(
        (await fleetFor(clusters, request)).map(memberOf),
        queryOf(request).baseline || undefined,
      ),
    ),
    events: route((request) => {
      const watched = queryOf(request).cluster ? [watchedFor(clusters, request)] : clusters;
      return eventStream(
        changes,
        watched.map(({ id }) => id),
        request.signal,
        signal,
      );
    }),
    explain: bodyRoute('explain'),
    triage: bodyRoute('triage'),
    auditLog: bodyRoute('auditLog'),
    diff: route((request) =>
      asksWhatIf(request)
        ? answerWhatIf(cluster(request), request)
        : dispatch('diff', cluster(request), request),
    ),
    snapshot: route((request) => {
      const chosen = cluster(request);
      const { capture } = loadedAnalysis(chosen, REQUIRED_INPUTS);
      return download(
        printableJson({ ...snapshotFileOf(capture), asOf: chosen.asOf }),
        'application/json',
        `hookscope-${capture.cluster.id}-snapshot.json`,
      );
    }),
    export: route(async (request) => {
      const query = queryOf(request);
      const fleet = query.document === 'fleet' ? await fleetFor(clusters, request) : undefined;
      return exportFile(contextFor(clusters, request, fleet), query);
    }),
    metrics: route(async () => {
      const analyses = await mapInTurns(clusters, (each) => each.analysis());
      const text = await metricsText({
        fleet: analyses,
        now: Date.now(),
        historyProblem: store.status.problem,
      });
      const headers = { 'content-type': prometheusContentType, 'cache-control': 'no-store' };
      return new Response(text, { headers });
    }),
    parameterNames: PARAMETER_NAMES,
    view: route((request) => pageData(clusters, request)),
    manifestView: bodyRoute('manifest'),
    uploadView: bodyRoute('upload'),
  };
}
