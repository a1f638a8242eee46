// The kinds of value that views take from a URL.
import * as z from 'zod';
import { FAMILIES } from '@/lib/analysis/checks/families';
import { findCheck } from '@/lib/analysis/checks/registry';
import { UserError } from '@/lib/base/errors';
import type { Query } from '@/lib/model/links/links';
import { WEBHOOK_TYPES, type WebhookType } from '@/lib/model/snapshot/snapshot';

export type ParametersOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** An empty value counts as unset, and parameters that the shape lacks are ignored. */
export function parseParameters<Shape extends z.ZodRawShape>(
  shape: Shape,
  query: Query,
): ParametersOf<Shape> {
  const given = Object.fromEntries(Object.entries(query).filter(([, value]) => value));
  const result = z.object(shape).safeParse(given, {
    error: ({ path = [] }) => {
      const name = String(path[0]);
      return query[name]
        ? `The parameter ${name} cannot be "${query[name]}".`
        : `The parameter ${name} is missing.`;
    },
  });
  if (result.success) return result.data;
  throw new UserError(result.error.issues.map(({ message }) => message).join(' '));
}

export function oneOf<Value extends string>(
  noun: string,
  values: readonly Value[],
): z.ZodOptional<z.ZodEnum<{ [Each in Value]: Each }>> {
  const choices = `${values.slice(0, -1).join(', ')} or ${values.at(-1)}`;
  return z
    .enum(values, { error: ({ input }) => `There is no ${noun} "${input}". Use ${choices}.` })
    .optional();
}

/** What a page is about. Any text will do: the view says when there is no such thing. */
export const subjectName = z.string().default('');

export const optionalText = z.string().optional();

/** What was typed into a filter box. `readPastedName` says what it stands for. */
export const searchText = z.string().trim().toLowerCase().default('');

export const toggle = optionalText.transform((value) => value === 'true');

export const commaList = optionalText.transform((value) => value?.split(',') ?? []);

/** An RFC 3339 time, as milliseconds. The `+` of an offset that was not escaped arrives as a space. */
export const instant = z
  .string()
  .transform((text) =>
    text
      .trim()
      .toUpperCase()
      .replace(/^(.{10}) /, '$1T')
      .replace(' ', '+'),
  )
  .pipe(
    z.iso.datetime({
      offset: true,
      error: ({ input }) =>
        `"${input}" is not a time. Use RFC 3339 with a zone, such as 2026-01-31T03:02:00Z.`,
    }),
  )
  .transform(Date.parse)
  .optional();

export const webhookType = oneOf('type', WEBHOOK_TYPES);

export const checkOrFamily = z
  .string()
  .refine((name) => Object.hasOwn(FAMILIES, name) || findCheck(name), {
    error: ({ input }) => `There is no check or family of checks called "${input}".`,
  })
  .optional();

/** The types that a `type` filter lets through. */
export function typesFor(type: WebhookType | undefined): readonly WebhookType[] {
  return type ? [type] : WEBHOOK_TYPES;
}
