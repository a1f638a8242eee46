// Coverage changes as sentences. Each is true of every resource, version and operation that it names.
import { endpointName, type Address } from '@/lib/analysis/admission/endpoints';
import { groupBy } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { lookup } from '@/lib/model/snapshot/lookup';
import { resourceName, webhookKey, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { cellKey, type CoverageChange, type CoverageChanges } from './coverage-changes';
import { settingsNews } from './settings-news';

export interface News {
  readonly kind: 'lost' | 'gained' | 'changed';
  readonly text: string;
}

interface Words {
  readonly verb: 'mutated' | 'validated';
  readonly guards: string;
  readonly operations: string;
}

type Phrase = (words: Words, change: CoverageChange) => string;

interface Claim {
  readonly address: Address;
  readonly predicate: string;
}

const LIMITED = 'where a selector or condition allows';

const lost: Phrase = ({ verb, guards, operations }, { unguarded }) =>
  `are no longer ${verb} by ${guards} on ${operations}${unguarded ? ', nor by anything else' : ''}`;
const gained: Phrase = ({ verb, guards, operations }, { conditional }) =>
  `are now ${verb} by ${guards} on ${operations}${conditional ? `, ${LIMITED}` : ''}`;
const narrowed: Phrase = ({ guards, operations }) =>
  `now reach ${guards} on ${operations} only ${LIMITED}`;
const widened: Phrase = ({ guards, operations }) => `now always reach ${guards} on ${operations}`;
const bypassed: Phrase = ({ guards, operations }) =>
  `now bypass ${guards} on ${operations}, because matchPolicy is Exact`;

/** The operations that changed alike on one endpoint share a claim. */
function claimsOf(changes: readonly CoverageChange[], phrase: Phrase): Claim[] {
  const predicateOf = (change: CoverageChange, operations: string): string => {
    const guards = [
      ...change.webhooks.map(({ webhook }) => webhook),
      ...change.policies.map(({ policy }) => `the policy ${policy}`),
    ];
    const verb = change.type === 'mutating' ? 'mutated' : 'validated';
    return phrase({ verb, guards: listOf(guards, 3), operations }, change);
  };
  const groups = groupBy(changes, (change) =>
    [endpointName(change), change.version, change.type, predicateOf(change, '')].join(' '),
  );
  return [...groups.values()].map((alike) => ({
    address: alike[0],
    predicate: predicateOf(alike[0], listOf(alike.map(({ operation }) => operation))),
  }));
}

/** Empty when these are all the versions that are served, so that the bare name is true. */
function versionsLabel(address: Address, versions: readonly string[], snapshot: Snapshot): string {
  const api = lookup(snapshot).resources.get(resourceName(address.resource, address.group));
  const isAll = api?.versions.every(({ name, served }) => !served || versions.includes(name));
  return isAll ? '' : listOf(versions, Infinity);
}

/** Endpoints share a sentence only if the same is true of the same versions of each. */
function tell(kind: News['kind'], claims: readonly Claim[], snapshot: Snapshot): News[] {
  const byEndpoint = groupBy(
    claims,
    (claim) => `${endpointName(claim.address)} ${claim.predicate}`,
  );
  const clauses = [...byEndpoint.values()].map((alike) => {
    const [{ address, predicate }] = alike;
    const versions = alike.map((claim) => claim.address.version);
    return {
      name: endpointName(address),
      versions: versionsLabel(address, versions, snapshot),
      predicate,
    };
  });
  const sentences = groupBy(clauses, ({ versions, predicate }) => `${versions} ${predicate}`);
  return [...sentences.values()].map((alike) => {
    const [{ versions, predicate }] = alike;
    const names = listOf(alike.map(({ name }) => name));
    const subject =
      versions && alike.length > 1 ? `In ${versions}, ${names}` : `${versions} ${names}`;
    return { kind, text: `${subject.trim()} ${predicate}.` };
  });
}

function bypassesNotToldAsLosses(changes: CoverageChanges): CoverageChange[] {
  const callsIn = (change: CoverageChange): string[] =>
    change.webhooks.map((webhook) => `${cellKey(change, change.operation)} ${webhookKey(webhook)}`);
  const losses = new Set(changes.lost.flatMap(callsIn));
  return changes.bypassed.filter((change) => !callsIn(change).every((call) => losses.has(call)));
}

export function newsOf(changes: CoverageChanges, before: Snapshot, after: Snapshot): News[] {
  const claiming = (addresses: readonly Address[], predicate: string): Claim[] =>
    addresses.map((address) => ({ address, predicate }));
  return [
    ...tell('lost', claimsOf(changes.lost, lost), after),
    ...tell('lost', claimsOf(bypassesNotToldAsLosses(changes), bypassed), after),
    ...tell('lost', claimsOf(changes.narrowed, narrowed), after),
    ...tell('gained', claimsOf(changes.gained, gained), after),
    ...tell('gained', claimsOf(changes.widened, widened), after),
    ...settingsNews(before, after),
    ...tell('changed', claiming(changes.added, 'are newly served'), after),
    ...tell('changed', claiming(changes.removed, 'are no longer served'), before),
  ];
}
