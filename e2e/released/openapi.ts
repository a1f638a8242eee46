import type { Fact } from './facts';

// The schemas list every code and optional field, which no one cluster brings out.

function resolved(api, node) {
  const keys = node.$ref?.split('/').slice(1);
  return keys ? keys.reduce((parent, key) => parent[key], api) : node;
}

/** The codes or the fields of a schema. A schema that has a name is listed once, under that name. */
function* contentsOf(api, subject: string, schema): Iterable<Fact> {
  const { enum: codes = [], properties = {}, allOf = [], oneOf = [], anyOf = [] } = schema;
  for (const code of codes) yield [subject, String(code)];
  for (const [name, child] of Object.entries(properties)) yield* fieldOf(api, subject, name, child);
  for (const part of [...allOf, ...oneOf, ...anyOf]) {
    yield* contentsOf(api, subject, resolved(api, part));
  }
}

function* fieldOf(api, parent: string, name: string, schema): Iterable<Fact> {
  const { type, items } = resolved(api, schema);
  if (items) return yield* fieldOf(api, parent, `${name}[]`, items);
  if (!type) yield [parent, name];
  for (const each of [type ?? []].flat()) yield [parent, `${name}=${each}`];
  yield* contentsOf(api, `${parent}.${name}`, schema);
}

export function* documentedIn(api): Iterable<Fact> {
  for (const [name, schema] of Object.entries(api.components.schemas)) {
    yield* contentsOf(api, name, schema);
  }
  for (const [route, operations] of Object.entries(api.paths)) {
    for (const [method, { parameters = [] }] of Object.entries(operations)) {
      for (const { name, schema } of parameters.map((each) => resolved(api, each))) {
        yield* fieldOf(api, `${method.toUpperCase()} ${route}`, name, schema);
      }
    }
  }
}
