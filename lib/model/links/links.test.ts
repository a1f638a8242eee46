import { expect, it } from 'vitest';
import { cellParameter, inCluster, links } from './links';

// Runbooks hold these. Add forms, and never change one.
it.each([
  [links.matrix({ cell: cellParameter('a.b.io', 'v1', 'scale') }), '/?cell=a.b.io/v1/scale'],
  [links.resource('a.b.io', 'v1'), '/resources/a.b.io/v1'],
  [links.webhookNamed('mpod.kb.io'), '/webhooks/mpod.kb.io'],
  [
    links.webhook({ webhook: 'mpod.kb.io', type: 'mutating', configuration: 'kueue' }),
    '/webhooks/mpod.kb.io?type=mutating&configuration=kueue',
  ],
  [links.configuration('validating', 'shop'), '/configurations/validating/shop'],
  [links.finding('service-missing:shop:hook'), '/findings/service-missing:shop:hook'],
  [links.check('service-missing'), '/checks/service-missing'],
  [inCluster(links.triage(), 'arn:aws:eks/prod'), '/triage?cluster=arn:aws:eks/prod'],
])('%s keeps its form', (link, form) => {
  expect(link).toBe(form);
});

it('keeps a name within its segment or parameter', () => {
  const name = '../a?b&cluster=c#d';
  const url = new URL(inCluster(links.webhookNamed(name), name), 'http://localhost');
  expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'webhooks', name]);
  expect([...url.searchParams]).toEqual([['cluster', name]]);
});
