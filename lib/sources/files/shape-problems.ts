import * as z from 'zod';
import { nearMatches } from '@/lib/base/words';
import { quote, type FieldProblem } from './located';

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
};

export const time = z.iso.datetime({
  offset: true,
  error: 'must be a time such as 2026-01-31T12:00:00Z',
});

/** `. Did you mean "x"?`, or nothing. */
export function suggestion(typed: string, candidates: Iterable<string>): string {
  const [nearest] = nearMatches(typed, candidates, 1);
  return nearest === undefined ? '' : `. Did you mean ${quote(nearest)}?`;
}

/** An object that takes only these fields, and offers the nearest for a misspelt one. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<z.core.util.Writeable<Shape>, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return undefined;
      const advice = suggestion(issue.keys[0] ?? '', known) || `. Known here: ${known.join(', ')}`;
      return `is an unknown field${advice}`;
    },
  });
}

function describe(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'a list' : 'a mapping';
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (input === undefined || input === null) return 'is required';
  if (issue.code === 'invalid_value') {
    const allowed = issue.values.map(String);
    const advice = typeof input === 'string' && input ? suggestion(input, allowed) : '';
    return `must be one of ${allowed.join(', ')}, not ${describe(input)}${advice}`;
  }
  if (issue.code !== 'invalid_type') return undefined;
  const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
  const lacksQuotes = issue.expected === 'string' && typeof input !== 'object';
  return `must be ${expected}, not ${describe(input)}${lacksQuotes ? '. Put it in quotes.' : ''}`;
}

/** The first way in which a value departs from a shape. zod gathers every problem, so bound the size. */
export function shapeProblem(
  shape: z.ZodType,
  value: unknown,
  { allowUnknownFields = false } = {},
): FieldProblem | undefined {
  const issues = shape.safeParse(value, { error: wordIssue }).error?.issues ?? [];
  // A misspelt field comes first, because it is the reason why the right one is missing.
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown && !allowUnknownFields) {
    return { path: [...unknown.path, ...unknown.keys.slice(0, 1)], message: unknown.message };
  }
  return issues.find((issue) => issue.code !== 'unrecognized_keys');
}
