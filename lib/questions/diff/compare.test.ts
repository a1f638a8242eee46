import { describe, expect, it } from 'vitest';
import { analyse } from '@/lib/analysis/report/analysis';
import { NO_CONFIG } from '@/lib/model/config/config';
import * as make from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { against, proposing } from './compare';
import { diff } from './diff';

const { validator, validating, webhook, rule, clientConfig } = make;
const [OLD, NEW] = ['widget.shop.acme.dev', 'widgets.shop.acme.dev'];
const RENAMED = `${OLD} is renamed to ${NEW}.`;

const analysisOf = (capture, config = {}) =>
  analyse(capture, { config: { ...NO_CONFIG, ...config }, target: { context: 'x' } });
const between = (before, after, config?) =>
  diff(against(analysisOf(exampleCapture(after), config), exampleCapture(before)));
const sentences = ({ news }) => news.map(({ text }) => text);
const checks = (findings) => findings.map(({ check }) => check);

describe('a renamed webhook', () => {
  const exact = (overrides = {}, metadata = {}) =>
    validator({ matchPolicy: 'Exact', ...overrides }, metadata);

  it('loses no coverage, and keeps its findings', () => {
    const result = between([exact()], [exact({ name: NEW })]);
    expect(sentences(result)).toEqual([RENAMED]);
    expect(result.findings).toEqual({ new: [], resolved: [], undetermined: [] });
  });

  it('keeps the findings of a configuration that is renamed with it', () => {
    const ownerReferences = [make.namespaceOwner()];
    const after = exact({ name: NEW }, { name: 'store', ownerReferences });
    expect(between([exact({}, { ownerReferences })], [after]).findings).toMatchObject({
      new: [],
      resolved: [],
    });
  });

  it('does not hide what else changed', () => {
    const after = exact({
      name: NEW,
      failurePolicy: 'Ignore',
      rules: [rule({ operations: ['CREATE'] })],
    });
    const result = between([validator()], [after]);
    expect(sentences(result)).toEqual([
      expect.stringContaining(
        `v1beta1 widgets.shop.acme.dev are no longer validated by ${OLD} on CREATE and UPDATE`,
      ),
      expect.stringContaining(
        `v1 widgets.shop.acme.dev are no longer validated by ${OLD} on UPDATE`,
      ),
      `Requests now pass when ${NEW} fails.`,
      expect.stringContaining(`now bypass ${NEW} on CREATE`),
      RENAMED,
    ]);
    expect(checks(result.findings.new)).toEqual(['match-policy-exact']);
  });

  it('has a new finding where an acceptance no longer applies', () => {
    const accepted = [{ finding: `match-policy-exact:validating:shop:${OLD}`, reason: 'Known.' }];
    const { findings } = between([exact()], [exact({ name: NEW })], { accepted });
    expect(checks(findings.new)).toEqual(['match-policy-exact']);
  });

  it('is told from its neighbours on the same path by its rules', () => {
    const onDelete = (name) => webhook({ name, rules: [rule({ operations: ['DELETE'] })] });
    const before = validating([webhook(), onDelete('a.acme.dev')]);
    const after = validating([onDelete('b.acme.dev'), webhook({ name: NEW })]);
    expect(sentences(between([before], [after]))).toEqual([
      RENAMED,
      'a.acme.dev is renamed to b.acme.dev.',
    ]);
  });

  it.each([
    ['another handler', { clientConfig: clientConfig({ path: '/quota' }) }],
    ['another backend', { clientConfig: clientConfig({ app: 'audit' }) }],
    ['other resources', { rules: [make.podRule()] }],
  ])('is not one with %s', (_, overrides) => {
    const { news } = between([validator()], [validator({ name: 'quota.acme.dev', ...overrides })]);
    expect(news.map(({ kind }) => kind)).toEqual(['lost', 'gained']);
  });
});

describe("a cluster's snapshot", () => {
  const cluster = (id, uid?) => {
    const capture = exampleCapture(uid ? [make.namespace('kube-system', { uid })] : []);
    return { ...capture, cluster: { ...capture.cluster, id } };
  };

  it.each([
    ['under another name', cluster('prod', 'a'), cluster('production', 'a'), undefined],
    ['of a namesake', cluster('prod', 'a'), cluster('prod', 'b'), 'is of another cluster'],
    ['with only its name to go by', cluster('staging'), cluster('prod', 'a'), 'may be of another'],
    ['made of manifests', cluster('files'), cluster('prod', 'a'), undefined],
  ])('%s', (_, earlier, now, note) => {
    const { notes } = diff(against(analysisOf(now), earlier));
    expect(notes).toEqual(note ? [expect.stringContaining(note)] : []);
  });
});

describe('a manifest with fewer rules than the cluster has', () => {
  const writes = (manager, ...fields) => ({
    manager,
    operation: 'Update',
    fieldsV1: {
      'f:webhooks': {
        [`k:{"name":"${OLD}"}`]: Object.fromEntries(fields.map((each) => [`f:${each}`, {}])),
      },
    },
  });
  function preview(manager) {
    const managedFields = [writes('helm', 'name', 'sideEffects'), writes(manager, 'rules')];
    const live = exampleCapture([validator({}, { uid: 'a', managedFields })]);
    const objects = [validator({ rules: [rule({ operations: ['CREATE'] })] })];
    return diff(proposing(analysisOf(live), { ...live, complete: false, objects }));
  }

  it('loses none that a controller writes, and says so', () => {
    expect(preview('webhook')).toMatchObject({
      news: [],
      notes: [expect.stringContaining(`"webhook" writes the rules of ${OLD}`)],
    });
  });

  it('loses those that a person patched in', () => {
    expect(preview('kubectl-patch')).toMatchObject({ news: [{ kind: 'lost' }], notes: [] });
  });
});
