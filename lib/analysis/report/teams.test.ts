import { describe, expect, it } from 'vitest';
import { NO_CONFIG } from '@/lib/model/config/config';
import * as make from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { REPORT_FORMATS } from '@/lib/present/exports/formats';
import { filterFindings } from '@/lib/present/views/findings';
import { metricsText } from '@/lib/server/metrics';
import { analyse } from './analysis';
import { onlyTeams, reportOf } from './report';
import { assignmentOf, requireKnownTeam } from './teams';

const helm = (name) => ({
  'meta.helm.sh/release-name': name,
  'meta.helm.sh/release-namespace': 'apps',
});
const team = (claims) => ({ name: 'store', releases: [], configurations: [], ...claims });
const shop = make.validator(
  {},
  { labels: { team: 'store', tier: 'web' }, annotations: helm('shop') },
);
const down = make.endpointSlice({ ready: 0 });
const analysisOf = (objects, ...teams) =>
  analyse(exampleCapture(objects), { config: { ...NO_CONFIG, teams }, target: { context: 'x' } });

it.each([
  ['its labels', { labels: { team: 'store' } }, 'store'],
  ['only some of its labels', { labels: { team: 'store', tier: 'db' } }, 'apps/shop'],
  ['its release', { releases: ['apps/shop'] }, 'store'],
  ['a release in another namespace', { releases: ['other/shop'] }, 'apps/shop'],
  ['its whole name', { configurations: ['sh.*'] }, 'store'],
  ['a part of its name', { configurations: ['sho'] }, 'apps/shop'],
])('a finding, where a team has %s', (_, claims, expected) => {
  expect(reportOf(analysisOf([shop, down], team(claims))).findings[0].team).toBe(expected);
});

it('a CRD goes with the release that guards its group, if only one does', () => {
  const crd = [{ kind: 'CustomResourceDefinition', name: 'widgets.shop.acme.dev' }];
  const other = make.validator({}, { name: 'other', annotations: helm('other') });
  expect(assignmentOf(crd, analysisOf([shop])).team).toBe('apps/shop');
  expect(assignmentOf(crd, analysisOf([shop, other])).team).toBeUndefined();
});

describe('a team', () => {
  const contact = 'mailto:store@example.com';
  const analysis = analysisOf(
    [shop, down],
    team({ releases: ['apps/shop'], contact }),
    team({ name: 'idle' }),
  );
  const report = reportOf(analysis);

  it.each(Object.keys(REPORT_FORMATS))('is in a report as %s, with its contact', (format) => {
    expect(REPORT_FORMATS[format](report)).toContain(contact);
  });

  it('filters findings', () => {
    expect(filterFindings(analysis, { team: 'store' })).toEqual(report.findings);
    expect(filterFindings(analysis, { team: 'idle' })).toEqual([]);
    expect(onlyTeams(report, ['idle']).findings).toEqual([]);
  });

  it('must exist, though it need have no findings', () => {
    expect(() => requireKnownTeam('idle', analysis)).not.toThrow();
    expect(() => requireKnownTeam('stor', analysis)).toThrow('Similar: store.');
  });

  it('labels a metric', async () => {
    expect(await metricsText({ fleet: [analysis], now: 0 })).toContain(
      'hookscope_team_findings{cluster="example",team="store",check="service-without-endpoints",severity="critical"} 1\n',
    );
  });
});

it('the summary of a Markdown report fits a screen, however many teams there are', () => {
  const many = Array.from({ length: 40 }, (_, index) =>
    make.validator(
      { name: `w${index}.acme.dev`, clientConfig: make.clientConfig({ app: `app${index}` }) },
      { name: `app${index}`, annotations: helm(`app${index}`) },
    ),
  );
  const [summary] = REPORT_FORMATS.markdown(reportOf(analysisOf(many))).split('\n## ');
  expect(summary).toContain('**Requests are failing.**');
  expect(summary).toMatch(/\| 35 others \| 35 \|/);
  expect(summary.split('\n').length).toBeLessThan(35);
});
