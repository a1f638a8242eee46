import { describeView, WEBHOOK, WIDGETS } from './fixtures/cases';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { searchView } from './search';

describeView(
  'the best hit of a search',
  searchView,
  {
    'is a resource, by kind': {
      query: { q: ' WIDGET ' },
      shows: { kind: 'Resource', href: `/resources/${WIDGETS}` },
    },
    'is a resource, by short name': {
      query: { q: 'deploy' },
      shows: { label: 'deployments.apps' },
    },
    'is a webhook': {
      query: { q: WEBHOOK },
      shows: { kind: 'Webhook', detail: 'validating, in shop' },
    },
    'is an exact name before a longer one': {
      query: { q: 'shop' },
      shows: { kind: 'Configuration' },
    },
    'is a Service': {
      query: { q: 'shop-webhook' },
      shows: { href: '/webhooks?q=shop-system/shop-webhook' },
    },
    'is a check, even when the cluster cannot be read': {
      forbidden: CONFIGURATION_INPUTS,
      query: { q: 'policy-exact' },
      shows: { href: '/checks/match-policy-exact' },
    },
  },
  ([best]) => best,
);

describeView('a search', searchView, {
  'for nothing finds nothing': { query: { q: ' ' }, shows: [] },
  'for an unknown name finds nothing': { query: { q: 'zzz' }, shows: [] },
  'stops at twenty hits': { query: { q: 'e' }, shows: { length: 20 } },
});
