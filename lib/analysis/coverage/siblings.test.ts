import { describe, expect, it } from 'vitest';
import { equivalentDoubleCall } from '@/lib/analysis/checks/matching/equivalent-double-call';
import { subresourceBypass } from '@/lib/analysis/checks/matching/subresource-bypass';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { clientConfig, outside, rule, validating, webhook } from '@/lib/model/examples/builders';
import { exampleSnapshot } from '@/lib/model/examples/cluster';
import { reachOf } from './coverage';

const at = (path) => ({ clientConfig: clientConfig({ path }) });
const labelled = { objectSelector: { matchLabels: { quota: 'on' } } };
const onCondition = { matchConditions: [{ name: 'big', expression: 'object.spec.size > 3' }] };
const forBeta = (overrides) =>
  webhook({ name: 'other.acme.dev', rules: [rule({ apiVersions: ['v1beta1'] })], ...overrides });

describe('an Exact webhook for v1, beside another of its backend for v1beta1', () => {
  it.each([
    ['the same path', {}, {}, false],
    ['a path for each version', at('/validate-v1-widget'), at('/validate-v1beta1-widget'), false],
    ['a name for each version', {}, { ...at('/old'), name: 'widget-v1beta1.shop.acme.dev' }, false],
    ['another handler', {}, at('/quota'), true],
    ['another handler with a selector', {}, { ...at('/quota'), ...labelled }, true],
    ['a selector of its own', {}, labelled, true],
    ['the same selector', labelled, labelled, false],
    ['no selector, where the first has one', labelled, {}, false],
    [
      'fewer namespaces',
      { namespaceSelector: outside('a') },
      { namespaceSelector: outside('a', 'b') },
      true,
    ],
    [
      'more namespaces',
      { namespaceSelector: outside('a', 'b') },
      { namespaceSelector: outside('a') },
      false,
    ],
    ['a condition of its own', {}, onCondition, true],
    ['the same condition', onCondition, onCondition, false],
  ])('with %s', (_, first, second, isBypassed) => {
    const snapshot = exampleSnapshot([
      validating([webhook({ matchPolicy: 'Exact', ...first }), forBeta(second)]),
    ]);
    const roles = reachOf(snapshot, snapshot.webhooks[0]).map(({ role }) => role);
    expect(roles.includes('bypassed')).toBe(isBypassed);
  });
});

const forApps = (...resources) => ({ rules: [rule({ apiGroups: ['apps'], resources })] });
const besideDeployments = (other) => [
  validating([webhook(forApps('deployments')), webhook({ name: 'other.acme.dev', ...other })]),
];

describeCheck(subresourceBypass, {
  'scale has a handler of its own': {
    given: besideDeployments({ ...at('/scale'), ...forApps('deployments/scale') }),
    finds: [],
  },
  'that handler sees only some objects': {
    given: besideDeployments({ ...at('/scale'), ...forApps('deployments/scale'), ...labelled }),
    finds: [{ message: 'does not see deployments.apps/scale' }],
  },
  'only an unrelated handler sees scale': {
    given: besideDeployments({ ...at('/quota'), ...forApps('deployments', 'deployments/scale') }),
    finds: [{ message: 'widget.shop.acme.dev does not see' }],
  },
});

describeCheck(equivalentDoubleCall, {
  'one handler has a path for each version': {
    given: [validating([webhook(at('/v1/validate')), forBeta(at('/v1beta1/validate'))])],
    finds: [{ severity: 'warning' }],
  },
  'unrelated handlers are written for different versions': {
    given: [validating([webhook(), forBeta(at('/quota'))])],
    finds: [],
  },
});
