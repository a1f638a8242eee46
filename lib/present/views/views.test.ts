import { describe, expect, it } from 'vitest';
import { NO_CONFIG } from '@/lib/model/config/config';
import { LANE_STATES } from '@/lib/analysis/outcome/lanes';
import { mutating, validator, webhook } from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { analyse } from '@/lib/analysis/report/analysis';
import type { Capture } from '@/lib/model/snapshot/capture';
import { demoCapture } from '@/lib/sources/demo/demo';
import { runView } from './view';
import { VIEWS } from './views';

const analysisOf = (capture: Capture) =>
  analyse(capture, { config: NO_CONFIG, target: { context: 'example' } });
const demo = analysisOf(demoCapture(new Date('2026-01-01')));
const rowsOf = (query = {}) =>
  runView(VIEWS.matrix, { analysis: demo }, query).blocks.flatMap(({ rows }) => rows);

describe('the matrix of the demo', () => {
  it('shows every state', () => {
    const shown = JSON.stringify(rowsOf());
    expect(LANE_STATES.filter((state) => !shown.includes(`"state":"${state}"`))).toEqual([]);
  });

  it('puts the worst rows first, and lists unguarded resources only on request', () => {
    expect(rowsOf()[0].flags[0].severity).toBe('critical');
    expect(rowsOf().map(({ name }) => name)).not.toContain('limitranges');
    expect(rowsOf({ all: 'true' }).map(({ name }) => name)).toContain('limitranges');
  });

  it.each([
    [{ flag: 'ownership' }, ['revisions', 'routes']],
    [{ q: 'MachineSet' }, ['machinesets']],
    [{ q: 'inject.mesh' }, ['pods']],
    [{ group: 'core', flag: 'names' }, []],
  ])('is filtered by %j', (query, plurals) => {
    expect(rowsOf(query).map(({ plural }) => plural)).toEqual(plurals);
  });

  it.each([{ flag: 'nonsense' }, { type: 'both' }])('refuses %j', (query) => {
    expect(() => rowsOf(query)).toThrow(Object.values(query)[0]);
  });
});

describe('what could not be read', () => {
  const blind = analysisOf(
    exampleCapture([validator()], { forbidden: ['mutatingwebhookconfigurations'] }),
  );

  it('is unknown in the matrix, beside what could', () => {
    const { blocks, tallies } = runView(VIEWS.matrix, { analysis: blind });
    expect(blocks[0].rows[0].cells.v1.lanes).toMatchObject({
      mutating: { CREATE: { state: 'unknown' } },
      validating: { CREATE: { state: 'direct' } },
    });
    expect(tallies.filter(({ incomplete }) => !incomplete)).toEqual([]);
  });

  it('is never said to be absent', () => {
    expect(runView(VIEWS.webhook, { analysis: blind }, { name: 'a.b.c' })).toMatchObject({
      missing: 'Webhook not known',
    });
    expect(
      runView(VIEWS.finding, { analysis: blind }, { id: 'service-missing:a:b' }),
    ).toMatchObject({
      missing: 'Not evaluated',
    });
  });
});

it('lists namesakes side by side, until a link picks one', () => {
  const both = analysisOf(exampleCapture([validator(), mutating([webhook()])]));
  const { name } = webhook();
  expect(runView(VIEWS.webhook, { analysis: both }, { name })).toMatchObject({
    namesakes: { length: 2 },
    others: 0,
  });
  expect(runView(VIEWS.webhook, { analysis: both }, { name, type: 'mutating' })).toMatchObject({
    namesakes: [{ type: 'mutating' }],
    others: 1,
  });
});
