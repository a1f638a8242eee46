import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  clientConfig,
  crd,
  mutating,
  rule,
  validating,
  version,
  webhook,
} from '@/lib/model/examples/builders';
import type { WebhookManifest } from '@/lib/model/snapshot/objects';
import { equivalentDoubleCall } from './equivalent-double-call';

const forVersion = (name: string, overrides: Partial<WebhookManifest> = {}) =>
  webhook({ name: `${name}.shop.acme.dev`, rules: [rule({ apiVersions: [name] })], ...overrides });
const pair = (beta: Partial<WebhookManifest> = {}, stable: Partial<WebhookManifest> = {}) =>
  validating([forVersion('v1beta1', beta), forVersion('v1', stable)]);
const tier = (name: string) => ({ objectSelector: { matchLabels: { tier: name } } });

describeCheck(equivalentDoubleCall, {
  'both are Equivalent': {
    given: [pair()],
    finds: [{ severity: 'warning', run: '"matchPolicy":"Exact"' }],
  },
  'one is Equivalent': {
    given: [pair({ matchPolicy: 'Exact' })],
    finds: [{ run: '"name":"v1.shop.acme.dev"' }],
  },
  'both are Exact': {
    given: [pair({ matchPolicy: 'Exact' }, { matchPolicy: 'Exact' })],
    finds: [],
  },
  'different backends': {
    given: [pair({ clientConfig: clientConfig({ app: 'audit' }) })],
    finds: [],
  },
  'different types': {
    given: [mutating([forVersion('v1beta1')]), validating([forVersion('v1')])],
    finds: [],
  },
  'two handlers for the same version': { given: [pair({ rules: [rule()] })], finds: [] },
  'selectors that exclude each other': { given: [pair(tier('a'), tier('b'))], finds: [] },
  'Exact would leave a third version uncovered': {
    given: [pair(), crd({ versions: ['v1beta1', 'v1', 'v2'].map((name) => version(name)) })],
    finds: [{ withheld: 'widgets.shop.acme.dev v2' }],
  },
});
