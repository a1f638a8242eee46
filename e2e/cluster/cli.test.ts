import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dump } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import * as make from '@/lib/model/examples/builders';
import { startControlPlane, type ControlPlane } from '../support/control-plane';
import { runHookscope } from '../support/hookscope';
import { freePort } from '../support/processes';
import { codeScanningErrors } from '../support/sarif';

const FORMAT_1 = resolve('lib/sources/files/fixtures/snapshot-format-1.json');
const EXACT = 'match-policy-exact:validating:shop:widget.shop.acme.dev';

const yaml = (...objects) => objects.map((object) => dump(object)).join('---\n');
const FAULTY = yaml(make.crd(), make.validator({ matchPolicy: 'Exact' }));
const SOUND = yaml(make.crd(), make.validator());

let plane: ControlPlane;

function write(name, text) {
  const path = join(plane.folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const run = (line, input?) =>
  runHookscope(Array.isArray(line) ? line : line.split(' '), { cwd: plane.folder, input });
const json = async (line, input?) => JSON.parse((await run(`${line} -o json`, input)).stdout);

beforeAll(async () => {
  plane = await startControlPlane({ audit: false });
  write('faulty.yaml', FAULTY);
  write('sound.yaml', SOUND);
  write('broken.yaml', 'apiVersion: v1\nkind: [Namespace\nmetadata: {}\n');
  write('values.yaml', 'replicas: 2\n');
  write('typo.yaml', 'version: 1\nacepted: []\n');
  const server = `https://127.0.0.1:${await freePort()}`;
  const kubeconfigs = {
    admin: plane.kubeconfig,
    forbidden: (await plane.account('nobody', [])).kubeconfig,
    stranger: plane.writeKubeconfig({ token: 'wrong' }),
    unreachable: plane.writeKubeconfig({ token: 'any' }, { server }),
  };
  for (const [name, path] of Object.entries(kubeconfigs)) write(name, readFileSync(path));
});
afterAll(() => plane?.stop());

it.concurrent.each([
  ['audit -f sound.yaml', 0],
  ['audit -f faulty.yaml', 1],
  ['audit -f faulty.yaml --fail-on critical', 0],
  ['audit -f faulty.yaml --fail-on never', 0],
  ['audit -f faulty.yaml --check rule-matches-nothing', 0],
  ['audit -f faulty.yaml --check match-policy-exact --require-complete', 1],
  ['audit -f sound.yaml --require-complete', 2],
  ['audit --kubeconfig admin --require-complete', 0],
  ['diff -f sound.yaml --proposed faulty.yaml', 1],
  ['diff -f faulty.yaml --against faulty.yaml', 0],
  ['diff -f faulty.yaml --against sound.yaml', 1],
  ['--help', 0],
])('%s exits with %i', async (line, code) => {
  const result = await run(line);
  expect(result.code, result.stderr).toBe(code);
  expect(result.stdout).not.toBe('');
});

it.concurrent.each([
  ['audit -f broken.yaml', /broken\.yaml:\d/],
  ['audit -f missing.yaml', /missing\.yaml: no such file/],
  ['audit -f values.yaml', /values\.yaml: no Kubernetes objects/],
  ['audit -f -', /standard input: no Kubernetes objects/],
  ['audit -f sound.yaml --config typo.yaml', /acepted/],
  ['audit -f sound.yaml --demo', /cannot be used with/],
  ['audit', /kubeconfig/i],
  ['audit --kubeconfig missing', /missing/],
  ['audit --kubeconfig admin --context other', /other/],
  ['audit --kubeconfig unreachable', /refused/i],
  ['audit --kubeconfig stranger', /401|credentials/],
  ['audit --kubeconfig forbidden', /403.*ClusterRole/],
  ['snapshot --kubeconfig forbidden', /403/],
  ['audit --demo --colour', /unknown option '--colour'/],
  ['audit --demo -o xml', /'xml' is invalid/],
  ['audit --demo --check match-policy', /no check "match-policy".*match-policy-exact/],
  ['adit --demo', /unknown command 'adit'/],
  ['coverage gizmos --demo', /gizmos/],
  ['explain --demo', /--object/],
  ['diff --demo', /--against/],
  ['diff -f - --proposed -', /Standard input cannot hold both/],
])('%s exits with 2 and one message', async (line, cause) => {
  const { code, stdout, stderr } = await run(line);
  expect(stderr).toMatch(cause);
  expect(stderr).toMatch(/^hookscope: .+\n( {2}.+\n)?$/);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
});

it('reads standard input as it reads a file', async () => {
  const ids = ({ findings }) => findings.map(({ id }) => id);
  expect(ids(await json('audit -f -', FAULTY))).toEqual([EXACT]);
  expect(ids(await json('audit -f faulty.yaml'))).toEqual([EXACT]);
});

describe('in a pipe', () => {
  const hookscope = `"${process.execPath}" "${resolve('dist/hookscope.js')}"`;

  beforeAll(() => {
    const webhooks = Array.from({ length: 200 }, (_, index) =>
      make.webhook({ name: `w${index}.shop.acme.dev`, matchPolicy: 'Exact' }),
    );
    write('large.yaml', yaml(make.crd(), make.validating(webhooks)));
  });

  it('gives a slow reader all of a large result, with its exit code', async () => {
    const { code, stdout } = await plane.shell(
      `set -o pipefail; ${hookscope} audit -f large.yaml -o json | (read -rn1; sleep 1; echo {; cat)`,
    );
    expect(stdout.length).toBeGreaterThan(4 * 65_536);
    expect(JSON.parse(stdout).webhooks).toHaveLength(200);
    expect(code).toBe(1);
  });

  it.each([
    ['audit -f large.yaml -o json | head -1', 1],
    ['audit -f large.yaml -o json --fail-on never | head -1', 0],
    ['audit -f large.yaml -o json --require-complete | head -1', 2],
    ['audit -f large.yaml -o json --require-complete 2>&1 | true', 2],
    ['diff -f large.yaml --against sound.yaml -o json | head -1', 1],
    ['snapshot -f large.yaml | head -c1', 0],
    ['audit -f sound.yaml > /dev/full', 2],
  ])('%s exits %i', async (line, code) => {
    expect(await plane.shell(`set -o pipefail; ${hookscope} ${line}`)).toMatchObject({ code });
  });

  it('is quiet when the reader leaves early', async () => {
    const result = await plane.shell(
      `set -o pipefail; ${hookscope} coverage --demo -o json | head -c1`,
    );
    expect(result).toMatchObject({ code: 0, stdout: '{', stderr: '' });
  });
});

describe('SARIF locations', () => {
  const startLine = FAULTY.split('\n').indexOf('  - name: widget.shop.acme.dev') + 1;

  async function locationFor(path, input?) {
    const sarif = JSON.parse((await run(['audit', '-f', path, '-o', 'sarif'], input)).stdout);
    expect(codeScanningErrors(sarif)).toEqual([]);
    return sarif.runs[0].results[0].locations[0].physicalLocation;
  }

  it('are relative to the working directory, however the path is written', async () => {
    const file = write('my hooks/#1.yaml', FAULTY);
    const link = join(plane.folder, '../link');
    symlinkSync(dirname(file), link);
    for (const path of [file, link, './my hooks/', '../scratch/my hooks//#1.yaml']) {
      expect(await locationFor(path)).toEqual({
        artifactLocation: { uri: 'my%20hooks/%231.yaml' },
        region: { startLine },
      });
    }
  });

  it('are file URLs outside it, and name the object for standard input', async () => {
    const file = write('../outside.yaml', FAULTY);
    expect((await locationFor(file)).artifactLocation.uri).toBe(pathToFileURL(file).href);
    expect((await locationFor('-', FAULTY)).artifactLocation.uri).toBe(
      'kubernetes/files/ValidatingWebhookConfiguration/shop',
    );
  });
});

describe('hookscope.yaml', () => {
  function auditWith(config) {
    write('hookscope.yaml', dump({ version: 1, ...config }));
    return run('audit -f faulty.yaml --config hookscope.yaml');
  }
  const accepting = (overrides) => ({
    accepted: [{ finding: EXACT, reason: 'Nobody uses v1beta1.', ...overrides }],
  });

  it.each([
    [
      'keeps an accepted finding listed',
      accepting({ expires: '2999-01-01' }),
      0,
      `ACCEPTED ${EXACT}`,
    ],
    [
      'reports an expired acceptance',
      accepting({ expires: '2020-01-01' }),
      1,
      'expired on 2020-01-01',
    ],
    [
      'reports an unmatched acceptance',
      accepting({ finding: `${EXACT}x` }),
      1,
      'matches no finding',
    ],
    [
      'applies the name pattern',
      { namePattern: '.+\\.example\\.com' },
      1,
      'name-pattern-mismatch:',
    ],
    [
      "prefers a webhook's runbook to its check's",
      {
        runbooks: {
          checks: { 'match-policy-exact': 'https://wiki.example.com/exact' },
          webhooks: { 'widget.shop.acme.dev': 'https://wiki.example.com/widget' },
        },
      },
      1,
      'https://wiki.example.com/widget',
    ],
  ])('%s', async (_, config, code, text) => {
    expect(await auditWith(config)).toMatchObject({ code, stdout: expect.stringContaining(text) });
  });
});

describe('a snapshot', () => {
  it('of partial manifests stays partial', async () => {
    write('partial.json', (await run('snapshot -f faulty.yaml')).stdout);
    const [saved, original] = [
      await json('audit -f partial.json'),
      await json('audit -f faulty.yaml'),
    ];
    expect(saved.cluster.complete).toBe(false);
    expect(saved.notEvaluated).toContainEqual(
      expect.objectContaining({ check: 'service-missing' }),
    );
    expect({ ...saved, cluster: {} }).toEqual({ ...original, cluster: {} });
    expect((await run('audit -f partial.json --complete')).code).toBe(2);
  });

  it('is judged at its own time', async () => {
    const dumped = SOUND + '---\n' + yaml(...make.runningApp());
    const saved = JSON.parse((await run('snapshot -f - --complete', dumped)).stdout);
    const checksAt = async (observedAt) => {
      const input = JSON.stringify({ ...saved, cluster: { ...saved.cluster, observedAt } });
      return (await json('audit -f -', input)).findings.map(({ check }) => check);
    };
    expect(await checksAt('2026-06-01T00:00:00Z')).not.toContain('ca-bundle-expiry');
    expect(await checksAt('2999-01-01T00:00:00Z')).toContain('ca-bundle-expiry');
  });

  it('of format 1 audits', async () => {
    const { code, stdout } = await run(['audit', '-f', FORMAT_1]);
    expect(stdout).toMatch(/^Audit of shop-prod .*2026-01-31T12:00:00/m);
    expect(stdout).toContain('WARNING match-policy-exact:');
    expect(code).toBe(1);
  });
});
