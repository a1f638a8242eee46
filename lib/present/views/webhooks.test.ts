import {
  clientConfig,
  crd,
  mutating,
  podRule,
  policy,
  rule,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { ACCEPTING_EXACT, describeView, EXACT, EXACT_ID, WEBHOOK, WIDGETS } from './fixtures/cases';
import { webhooksView, webhookView } from './webhooks';

const given = [
  validator(),
  mutating([
    webhook({
      name: 'inject.mesh.acme.dev',
      rules: [podRule()],
      clientConfig: clientConfig({ app: 'mesh' }),
    }),
  ]),
  crd({ conversion: clientConfig() }),
  policy('sizes', { matchConstraints: { resourceRules: [rule()] } }),
];

describeView('the list of webhooks', webhooksView, {
  'is in call order, with conversions and policies': {
    given,
    shows: {
      webhooks: [
        { guards: 'pods', status: { state: 'failing' } },
        { guards: 'widgets', endpoints: '2 endpoints ready', status: { state: 'not-called' } },
      ],
      conversions: [{ crd: WIDGETS }],
      policies: [{ name: 'sizes', bindings: [] }],
    },
  },
  'is filtered by type': {
    given,
    query: { type: 'mutating' },
    shows: { total: 2, webhooks: [{ type: 'mutating' }], conversions: [], policies: [] },
  },
  'is searched by Service': {
    given,
    query: { q: 'Shop-System/' },
    shows: { webhooks: [{ webhook: WEBHOOK }], conversions: { length: 1 }, policies: [] },
  },
  'is searched by resource': {
    given,
    query: { q: 'pods' },
    shows: { webhooks: [{ guards: 'pods' }] },
  },
  'counts findings': { given: [EXACT], shows: { webhooks: [{ findings: 1 }] } },
  'does not count accepted ones': {
    given: [EXACT],
    config: ACCEPTING_EXACT,
    shows: { webhooks: [{ findings: 0 }] },
  },
});

const query = { name: WEBHOOK };
const namesakes = [validator(), mutating([webhook()]), validator({}, { name: 'copy' })];

describeView("a webhook's page", webhookView, {
  'has its backend and its findings': {
    given: [EXACT],
    query,
    shows: {
      namesakes: [
        {
          endpoints: { length: 2 },
          workloads: ['Deployment shop-webhook'],
          certificates: [{ expired: false }],
          findings: [{ id: EXACT_ID }],
        },
      ],
    },
  },
  'lists namesakes side by side': {
    given: namesakes,
    query,
    shows: { namesakes: { length: 3 }, others: 0 },
  },
  'picks one by type': {
    given: namesakes,
    query: { ...query, type: 'mutating' },
    shows: { namesakes: [{ type: 'mutating' }], others: 2 },
  },
  'picks one by configuration': {
    given: namesakes,
    query: { ...query, configuration: 'copy' },
    shows: { namesakes: [{ configuration: 'copy' }] },
  },
  'suggests a name for a mistyped one': {
    query: { name: 'widget.shop.acme.io' },
    shows: {
      missing: 'No such webhook',
      suggestions: [{ label: WEBHOOK }, { label: 'What changed' }],
    },
  },
  'does not call absent what could not be read': {
    forbidden: ['validatingwebhookconfigurations'],
    query,
    shows: { missing: 'Webhook not known' },
  },
});
