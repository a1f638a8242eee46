import type * as z from 'zod';
import { UserError } from './errors';

/** Parses outside data, or fails with its place and the first field that is wrong. */
export function parseWith<Shape extends z.ZodType>(
  shape: Shape,
  value: unknown,
  place: string,
): z.infer<Shape> {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UserError([place, issue?.path.join('.'), issue?.message].filter(Boolean).join(': '));
}
