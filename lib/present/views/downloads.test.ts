// Each page that has an export, beside that export.
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { analyse } from '@/lib/analysis/report/analysis';
import { auditOf } from '@/lib/analysis/report/findings';
import { REQUIREMENT_DEFAULTS } from '@/lib/model/config/config';
import { endpointSlice, policy, rule, validator } from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { analysisOf, contextOf, EXACT, WIDGETS } from './fixtures/cases';
import { renderDownload } from './downloads';
import { findingsView } from './findings';
import { fleetView } from './fleet';
import { matrixView } from './matrix';
import { requirementsView } from './requirements';
import { runView } from './view';

const requirements = [{ ...REQUIREMENT_DEFAULTS, name: 'all-pods', resources: ['pods'] }];
const DEAD = validator({ rules: [rule({ resources: ['gadgets'] })] }, { name: 'dead' });
const UNBOUND = policy('unbound', { matchConstraints: { resourceRules: [rule()] } });
const analysis = analysisOf(exampleCapture([EXACT, DEAD, UNBOUND]), { requirements });
const context = contextOf(analysis);

const idsOf = (findings) => findings.map(({ id }) => id);
const exported = (document: string, query = {}, given = context) =>
  JSON.parse([...renderDownload(given, document, 'json', query)].join(''));
/** Without Markdown's escapes. */
const textOf = (given, document: string, format: string) =>
  [...renderDownload(given, document, format, {})].join('').replaceAll('\\', '');

it.each([{}, { severity: 'warning' }, { check: 'policies' }, { q: 'dead' }])(
  'the findings under %j',
  (query) => {
    const findings = runView(findingsView, context, query).groups.flatMap(({ rows }) => rows);
    expect(findings).not.toEqual([]);
    expect(idsOf(exported('findings', query).findings).sort()).toEqual(idsOf(findings).sort());
  },
);

describe('the matrix', () => {
  it('exports findings about requirements and policies, and those with no row', () => {
    const { findings } = exported('matrix-findings');
    expect(idsOf(findings)).toEqual(idsOf(auditOf(analysis).findings));
    expect(findings.map(({ check }) => check)).toEqual(
      expect.arrayContaining([
        'requirement-unmet',
        'policy-without-binding',
        'rule-for-absent-api',
      ]),
    );
  });

  it('exports as many findings as each tile counts', () => {
    for (const { flag, count } of runView(matrixView, context).tallies) {
      expect(exported('matrix-findings', { flag }).findings, flag).toHaveLength(count);
    }
  });

  it.each([
    {},
    { q: WIDGETS },
    { group: 'core' },
    { type: 'mutating' },
    { flag: 'matching', q: 'dead' },
  ])('exports its rows and their findings under %j, and counts the rest', (query) => {
    const { blocks, rowless } = runView(matrixView, context, query);
    const rows = blocks.flatMap((block) => block.rows);
    const { findings, filter } = exported('matrix-findings', query);
    const checks = [...rows.flatMap(({ flags }) => flags), ...rowless].map(({ check }) => check);
    const { critical = 0, warning = 0, info = 0 } = filter?.omitted ?? {};
    expect(findings.map(({ check }) => check)).toEqual(expect.arrayContaining(checks));
    expect(findings.length + critical + warning + info).toBe(auditOf(analysis).findings.length);
    expect(new Set(exported('coverage', query).rows.map(({ resource }) => resource))).toEqual(
      new Set(rows.map(({ name }) => name.split('.')[0])),
    );
  });
});

it('the requirements', () => {
  const { summary, requirements: shown } = runView(requirementsView, context);
  const markdown = textOf(context, 'requirements', 'markdown');
  for (const text of [summary, shown[0].statement]) expect(markdown).toContain(text);
});

describe('the fleet', () => {
  function member(id: string, objects, staleSince?: string) {
    const capture = exampleCapture(objects);
    const inputs = capture.inputs.map((input) =>
      staleSince ? { ...input, state: 'stale' as const, staleSince } : input,
    );
    return analysisOf({ ...capture, inputs, cluster: { ...capture.cluster, id } });
  }
  const down = [validator(), endpointSlice({ ready: 0 })];
  const others = [
    member('a', [validator()]),
    member('b', [validator()]),
    member('c', [validator({ timeoutSeconds: 3 })]),
    member('stopped', down, '2026-01-01T00:00:00Z'),
  ];
  const given = { ...context, fleet: others };

  it("keeps a stopped cluster's outage out of what is failing now", () => {
    const { failing, lastKnown, unwatched, comparison } = runView(fleetView, given);
    const [{ title, message, staleNote }] = lastKnown.items;
    const markdown = textOf(given, 'fleet', 'markdown');
    expect(failing.items).toEqual([]);
    expect(unwatched).toContain('stopped');
    expect(markdown).not.toContain('Failing now');
    for (const text of [title, message, staleNote, unwatched, comparison]) {
      expect(markdown).toContain(text);
    }
  });

  it('marks the stopped cluster of an outage that goes on elsewhere', () => {
    expect(runView(fleetView, { ...context, fleet: [...others, member('d', down)] })).toMatchObject(
      {
        failing: {
          items: [
            { clusters: ['d', 'stopped'], staleNote: expect.stringContaining('of stopped,') },
          ],
        },
      },
    );
  });

  it.each([
    { q: 'WIDGET', webhooks: 1 },
    { q: 'gadget', webhooks: 0 },
  ])('holds what its page lists under the filter $q, and names the filter', ({ q, webhooks }) => {
    expect(runView(fleetView, given, { q }).rows.items).toHaveLength(webhooks);
    const document = exported('fleet', { q }, given);
    expect(document.webhooks).toHaveLength(webhooks);
    expect(document.filter).toEqual({ parameters: { q: q.toLowerCase() } });
    for (const format of ['csv', 'markdown']) {
      const text = renderDownload(given, 'fleet', format, { q }) as string;
      expect(text).toContain(`Filtered by q=${q.toLowerCase()}.`);
      expect(text.includes('timeoutSeconds is 3')).toBe(webhooks > 0);
    }
  });

  it('gives the values of a field that differs', () => {
    expect(parse(textOf(given, 'fleet', 'csv'), { columns: true })).toContainEqual(
      expect.objectContaining({ cluster: 'c', values: 'timeoutSeconds is 3, not 10' }),
    );
  });
});

it.each([
  ...['text', 'markdown', 'json', 'csv', 'sarif'].map((format) => ['findings', format]),
  ...['text', 'markdown', 'json', 'csv'].map((format) => ['requirements', format]),
  ...['text', 'markdown', 'json'].map((format) => ['fleet', format]),
])('%s as %s says that hookscope.yaml was rejected', (document, format) => {
  const rejected = analyse(analysis.capture, { ...analysis.settings, configError: 'Mistyped.' });
  expect(textOf(contextOf(rejected), document, format)).toContain('Mistyped.');
});

it.each(['findings', 'matrix-findings', 'coverage', 'requirements'])(
  '%s of the past says so',
  (document) => {
    const asOf = { time: '2026-01-01T00:00:00.000Z', eventsSampled: true };
    expect(textOf({ ...context, asOf }, document, 'csv')).toMatch(
      /This is the past.*Only a sample/,
    );
  },
);
