// Nothing here talks to a server, so a seed always gives the same rounds.
import fc, { type Arbitrary } from 'fast-check';
import type { UserInfo } from '@/lib/analysis/admission/request';
import { unique, uniqueBy } from '@/lib/base/collections';
import { rule } from '@/lib/model/examples/builders';
import {
  NAMESPACE_NAME_LABEL,
  OPERATIONS,
  type Labels,
  type LabelSelector,
  type MatchCondition,
  type Operation,
  type RuleManifest,
  type WebhookManifest,
} from '@/lib/model/snapshot/objects';
import type { WebhookType } from '@/lib/model/snapshot/snapshot';
import { LIBRARIES, shown } from './libraries';
import { LABEL_VALUES, NAMED_LABELS, TARGETS, USERS, type Place } from './world';

type PlannedWebhook = Partial<WebhookManifest> & { readonly isDead?: boolean };

export interface PlannedConfiguration {
  readonly type: WebhookType;
  readonly name: string;
  readonly webhooks: readonly PlannedWebhook[];
}

export interface PlannedRequest extends Place {
  readonly operation: Operation;
  readonly subresource: string;
  readonly labels: Labels;
  readonly annotations: Labels;
  readonly userInfo: UserInfo;
}

export interface Round {
  readonly configurations: readonly PlannedConfiguration[];
  readonly requests: readonly PlannedRequest[];
}

const REQUESTS_PER_ROUND = 100;

/** Many of these fail on some requests: there is no object on DELETE, for one. */
const CONDITIONS = [
  "request.operation != 'DELETE'",
  "!request.userInfo.username.startsWith('system:')",
  "request.namespace != 'bare'",
  "request.name.startsWith('blue-')",
  "request.resource.version == 'v1'",
  "request.kind.version == 'v1'",
  'request.kind.group == request.requestResource.group',
  "request.subResource != 'status'",
  "!has(request.subResource) || request.subResource == 'scale'",
  'oldObject == null',
  "!object.metadata.name.startsWith('green-')",
  "has(object.metadata.labels) && 'env' in object.metadata.labels",
  "oldObject.metadata.labels.tier == 'web'",
  "object.apiVersion.endsWith('v1')",
  'object.spec.replicas > 2',
  "object.?metadata.?labels.?env.orValue('dev') == 'dev'",
  "oldObject.?metadata.labels[?'tier'].hasValue()",
  "request.?subResource.orValue('status') == 'status'",
];

const SUBRESOURCE_OPERATIONS: Readonly<Record<string, Operation>> = {
  exec: 'CONNECT',
  attach: 'CONNECT',
  portforward: 'CONNECT',
  eviction: 'CREATE',
  binding: 'CREATE',
};

const NAMES = Object.keys(NAMED_LABELS);
const pick = fc.constantFrom;

function some<T>(items: readonly T[], most: number): Arbitrary<T[]> {
  return fc.shuffledSubarray([...items], { minLength: 1, maxLength: Math.min(most, items.length) });
}

function sometimes<T>(value: Arbitrary<T>): Arbitrary<T | undefined> {
  return fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 2 },
    { arbitrary: value, weight: 1 },
  );
}

/** Targets with more ways in come up more often. */
const anyTarget = pick(
  ...TARGETS.flatMap((target) =>
    target.served.flatMap(({ subresources }) => ['', ...subresources].map(() => target)),
  ),
);

function selectorOver(values: Readonly<Record<string, string[]>>): Arbitrary<LabelSelector> {
  const requirement = pick(...Object.entries(values)).chain(([key, choices]) =>
    fc.oneof(
      fc.record({ key: pick(key), operator: pick('In', 'NotIn'), values: some(choices, 2) }),
      fc.record({ key: pick(key), operator: pick('Exists', 'DoesNotExist') }),
    ),
  );
  return fc.record({
    matchLabels: sometimes(pick(...Object.values(NAMED_LABELS))),
    matchExpressions: fc.array(requirement, { maxLength: 2 }),
  });
}

const anyRule: Arbitrary<RuleManifest> = anyTarget.chain(({ resource, served, retired = [] }) => {
  const subresources = unique(['status', ...served.flatMap((way) => way.subresources)]);
  return some([...served, ...retired], 2).chain((ways) =>
    fc.record({
      apiGroups: pick(['*'], unique(ways.map(({ group }) => group))),
      apiVersions: sometimes(pick(['*'])).map(
        (any) => any ?? unique(ways.map(({ version }) => version)),
      ),
      resources: pick(...subresources).chain((subresource) =>
        pick(
          [resource],
          [resource, `${resource}/${subresource}`],
          [`${resource}/*`],
          [`*/${subresource}`],
          ['*'],
          ['*/*'],
        ),
      ),
      operations: fc.oneof(pick(['*'] as const), some(OPERATIONS, 3)),
      scope: sometimes(pick('*', 'Namespaced', 'Cluster')),
    }),
  );
});

/** The length of a value tells true from false, and many others apart. */
function anyLibraryCondition(minorVersion: number): Arbitrary<string> {
  return pick(...LIBRARIES.filter(({ since }) => since < minorVersion)).chain((library) =>
    fc
      .tuple(pick(...library.expressions), fc.nat(1))
      .map(([expression, rest]) => `size(${shown(library, expression)}) % 2 == ${rest}`),
  );
}

function named(expressions: readonly string[]): MatchCondition[] {
  return expressions.map((expression, index) => ({ name: `condition-${index}`, expression }));
}

const anyWebhook = (libraryCondition: Arbitrary<string>): Arbitrary<PlannedWebhook> =>
  fc.record({
    rules: fc.array(anyRule, { minLength: 1, maxLength: 3 }),
    matchPolicy: pick('Exact', 'Equivalent', undefined),
    failurePolicy: pick('Fail', 'Ignore', 'Ignore'),
    isDead: fc.nat(7).map((roll) => roll === 0),
    namespaceSelector: sometimes(selectorOver({ ...LABEL_VALUES, [NAMESPACE_NAME_LABEL]: NAMES })),
    objectSelector: sometimes(selectorOver(LABEL_VALUES)),
    matchConditions: sometimes(
      fc.oneof(some(CONDITIONS, 2), some(CONDITIONS, 2), exactly(1, libraryCondition)).map(named),
    ),
  });

/** These match every request, so that each one meets a few library functions. */
function libraryConfiguration(condition: Arbitrary<string>): Arbitrary<PlannedConfiguration> {
  const rules = [
    rule({ apiGroups: ['*'], apiVersions: ['*'], resources: ['*/*'], operations: ['*'] }),
  ];
  return exactly(4, condition).map((expressions) => ({
    type: 'validating',
    name: 'libraries',
    webhooks: expressions.map((each) => ({
      rules,
      failurePolicy: 'Ignore',
      matchConditions: named([each]),
    })),
  }));
}

const anyConfiguration = (libraryCondition: Arbitrary<string>): Arbitrary<PlannedConfiguration> =>
  fc.record({
    type: pick('mutating', 'validating'),
    // Byte order, numeric order and the order of creation all differ.
    name: fc.tuple(pick('a', 'a-', 'a.'), fc.nat(30)).map((parts) => parts.join('')),
    webhooks: fc.array(anyWebhook(libraryCondition), { minLength: 1, maxLength: 4 }),
  });

const anyTexts = fc.record(
  Object.fromEntries(LIBRARIES.map(({ name, texts }) => [name, pick(...texts)])),
);

const anyRequest: Arbitrary<PlannedRequest> = anyTarget.chain((target) =>
  pick(...target.served).chain((via) =>
    fc
      .record({
        action: pick<Pick<PlannedRequest, 'operation' | 'subresource'>[]>(
          { operation: 'CREATE', subresource: '' },
          { operation: 'UPDATE', subresource: '' },
          { operation: 'DELETE', subresource: '' },
          ...via.subresources.map((subresource) => ({
            operation: SUBRESOURCE_OPERATIONS[subresource] ?? 'UPDATE',
            subresource,
          })),
        ),
        namespace: target.namespaced ? pick(...NAMES) : pick(''),
        name: pick(...NAMES),
        labels: pick(...Object.values(NAMED_LABELS)),
        annotations: anyTexts,
        userInfo: pick(...USERS),
      })
      .map(({ action, name, ...rest }) => {
        const isNew = action.operation === 'CREATE' && !action.subresource;
        return { target, via, ...action, ...rest, name: isNew ? `${name}-new` : name };
      }),
  ),
);

function exactly<T>(length: number, item: Arbitrary<T>): Arbitrary<T[]> {
  return fc.array(item, { minLength: length, maxLength: length });
}

/** Each round has about forty webhooks of its own. */
export function generateRounds(seed: number, requests: number, minorVersion: number): Round[] {
  const condition = anyLibraryCondition(minorVersion);
  const round = fc.record({
    configurations: fc
      .tuple(exactly(16, anyConfiguration(condition)), libraryConfiguration(condition))
      .map((all) => uniqueBy(all.flat(), ({ type, name }) => `${type} ${name}`)),
    requests: exactly(REQUESTS_PER_ROUND, anyRequest),
  });
  const numRuns = Math.ceil(requests / REQUESTS_PER_ROUND);
  return fc.sample(round, { seed, numRuns, unbiased: true });
}
