import { expect, it } from 'vitest';
import { shortClusterName } from './names';

const eks = (region: string, name: string) => `arn:aws:eks:${region}:111122223333:cluster/${name}`;

it.each([
  ['short names stay', ['kind-dev', 'team_a/prod'], ['kind-dev', 'team_a/prod']],
  ['EKS', [eks('eu-west-1', 'prod'), eks('eu-west-1', 'test')], ['prod', 'test']],
  ['GKE', ['gke_acme-platform_europe-west1_prod'], ['prod']],
  [
    'namesakes in two regions',
    [eks('eu-west-1', 'prod'), eks('us-east-1', 'prod')],
    ['prod (eu-west-1)', 'prod (us-east-1)'],
  ],
  [
    'long names that differ at the end',
    ['acme-platform-production-europe-1', 'acme-platform-production-europe-2'],
    ['…orm-production-europe-1', '…orm-production-europe-2'],
  ],
  [
    'long names that differ at the start',
    ['blue-platform-production-europe', 'green-platform-production-europe'],
    ['blue-platform-production-europe', 'green-platform-production-europe'],
  ],
])('clusters can be told apart: %s', (_, ids, names) => {
  expect(ids.map((id) => shortClusterName(id, ids))).toEqual(names);
});
