import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { headlineOf } from '@/lib/analysis/report/headline';
import { requirementsDocument, suggestionFor } from '@/lib/analysis/report/requirements-document';
import { REQUIREMENT_DEFAULTS } from '@/lib/model/config/config';
import { namespace, outside, validator } from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { analysisOf } from '@/lib/present/views/fixtures/cases';
import { demoCapture } from '@/lib/sources/demo/demo';
import { scratchFolder } from '@/lib/sources/files/fixtures/scratch-folder';
import { readConfig } from '@/lib/sources/files/read-config';
import { REQUIREMENTS_FORMATS } from './formats';
import { suggestionYaml } from './suggestion';

const exemptions = [{ kind: 'namespace', name: 'a', reason: '=1+1 <b>\u001b[2J' }];
const analysis = analysisOf(
  exampleCapture([
    namespace('a'),
    namespace('b'),
    validator({ namespaceSelector: outside('a', 'b') }),
  ]),
  {
    requirements: [
      { ...REQUIREMENT_DEFAULTS, name: 'widgets', resources: ['widgets'], exemptions },
      { ...REQUIREMENT_DEFAULTS, name: 'nodes', resources: ['nodes'] },
    ],
  },
);
const document = requirementsDocument(analysis);

it.each(Object.entries(REQUIREMENTS_FORMATS))(
  '%s is dated, and has each gap with its fix',
  (_, render) => {
    const text = render(document);
    for (const part of ['2026-01-01', 'namespace-selector', 'or exempt them', 'unguarded']) {
      expect(text).toContain(part);
    }
    expect(text).not.toContain('\u001b');
  },
);

it('gives a namespace rows of its own in CSV, and keeps a reason as text', () => {
  const rows = parse(REQUIREMENTS_FORMATS.csv(document), { columns: true });
  const about = (name) => rows.filter((row) => row.namespace === name);
  expect(about('b').map(({ row, status }) => `${row}: ${status}`)).toEqual([
    'gap: namespace-selector',
    'way round: not-granted',
    'namespace: gap',
  ]);
  expect(about('a')[0].reason).toMatch(/^'=1\+1/);
  expect(REQUIREMENTS_FORMATS.markdown(document)).not.toContain('<b>');
});

it('folds unmet requirements into one item of the verdict, which stays calm about calls', () => {
  expect(headlineOf(analysis)).toMatchObject({
    state: 'calm',
    message: expect.stringContaining('No failing calls'),
    items: [{ severity: 'warning', title: '2 requirements are not met' }],
  });
});

it('suggests a file that opens, and in which all is met with nothing to tidy up', async () => {
  const capture = demoCapture(new Date('2026-01-01'));
  const folder = scratchFolder({ 'a.yaml': suggestionYaml(suggestionFor(analysisOf(capture))) });
  const { requirements } = requirementsDocument(
    analysisOf(capture, await readConfig(join(folder, 'a.yaml'), [])),
  );
  expect(requirements.length).toBeGreaterThan(3);
  expect(requirements.filter(({ state, notes }) => state !== 'met' || notes.length > 0)).toEqual(
    [],
  );
});
