// The value of each library expression on each text, set against the API server's. A condition looks
// its value up in an empty map, so that the refusal quotes it.
// For more garbled texts: SEED=7 TEXTS=1000 npx vitest run e2e/cluster/cel-libraries.test.ts
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LIBRARIES, shown, type Library } from '@/e2e/differential/libraries';
import { awaitConfigurations, minorVersionOf } from '@/e2e/differential/observe';
import { startControlPlane, type ControlPlane } from '@/e2e/support/control-plane';
import { evaluate } from '@/lib/analysis/admission/cel/evaluate';
import { open } from '@/lib/analysis/admission/cel/knowledge';
import { unique } from '@/lib/base/collections';
import { podRule, validating, webhook } from '@/lib/model/examples/builders';

const SEED = Number(process.env.SEED ?? 1);
const TEXTS = Number(process.env.TEXTS ?? 20);

const conditionFor = (library: Library, expression: string) =>
  `{'': true}['«' + ${shown(library, expression)} + '»']`;

/** The start of one text, a character of any, and the end of another. */
function garbled({ texts }: Library): string[] {
  const pieces = (cut: (characters: string[], at: number) => string[]) =>
    fc
      .tuple(fc.constantFrom(...texts), fc.nat())
      .map(([text, at]) => cut([...text], at % (text.length + 1)).join(''));
  const spliced = fc.tuple(
    pieces((characters, at) => characters.slice(0, at)),
    fc.constantFrom('', '', ...unique(texts.join(''))),
    pieces((characters, at) => characters.slice(at)),
  );
  return fc
    .sample(spliced, { seed: SEED, numRuns: TEXTS, unbiased: true })
    .map((all) => all.join(''));
}

let plane: ControlPlane;
let minorVersion: number;

/** A release evaluates its newest libraries only in what a later one has stored. */
async function store(configuration: { metadata: { name: string } }): Promise<void> {
  const key = `/registry/validatingwebhookconfigurations/${configuration.metadata.name}`;
  const base64 = (text: string) => Buffer.from(text).toString('base64');
  const body = JSON.stringify({ key: base64(key), value: base64(JSON.stringify(configuration)) });
  expect((await fetch(`${plane.etcdUrl}/v3/kv/put`, { method: 'POST', body })).status).toBe(200);
}

async function install(library: Library): Promise<void> {
  const asking = webhook({
    rules: [podRule({ resources: ['configmaps'] })],
    objectSelector: { matchLabels: { library: library.name } },
    matchConditions: library.expressions.map((expression, index) => ({
      name: `asked-${index}`,
      expression: conditionFor(library, expression),
    })),
  });
  const configuration = { ...validating([asking]), metadata: { name: library.name } };
  if (library.since === minorVersion) await store(configuration);
  else {
    const path = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
    const { body } = await plane.request<{ message?: string }>('POST', path, configuration);
    expect(body.message).toBeUndefined();
  }
  await awaitConfigurations(plane, 'validating');
}

beforeAll(async () => {
  plane = await startControlPlane({ audit: false });
  minorVersion = await minorVersionOf(plane);
});

afterAll(() => plane?.stop());

test.for(LIBRARIES)(
  '$name gives the values and errors that the API server does',
  async (library, { skip }) => {
    skip(library.since > minorVersion);
    await install(library);
    const results = [];
    for (const text of unique([...library.texts, ...garbled(library)])) {
      const object = {
        metadata: {
          name: 'asked',
          labels: { library: library.name },
          annotations: { [library.name]: text },
        },
      };
      const path = '/api/v1/namespaces/default/configmaps?dryRun=All';
      const { body } = await plane.request<{ message: string }>('POST', path, object);

      for (const expression of library.expressions) {
        const condition = conditionFor(library, expression);
        const [, said = body.message] = body.message.split(`'${condition}' resulted in error: `);
        const truth = evaluate(condition, open({ object }), { minorVersion: () => minorVersion });
        const valueIn = (message: string) =>
          /^no such key: («[^»]*»)/.exec(message)?.[1] ?? 'error';
        const ours = truth.is === 'error' ? valueIn(truth.why) : JSON.stringify(truth);
        results.push({ expression, text, real: valueIn(said), ours });
      }
    }
    expect(results.some(({ real }) => real === 'error')).toBe(true);
    expect(results.some(({ real }) => real !== 'error')).toBe(true);
    const wrong = results.filter(({ real, ours }) => real !== ours);
    expect(wrong.map((each) => JSON.stringify(each))).toEqual([]);
  },
);
