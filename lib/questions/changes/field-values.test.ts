import { expect, it } from 'vitest';
import { podRule } from '@/lib/model/examples/builders';
import { aroundDifference, describeValue } from './field-values';

it.each([
  ['nothing', undefined, '(none)'],
  ['zero', 0, '0'],
  ['a rule', [podRule({ scope: '*' })], 'CREATE pods in core v1, scope *'],
  [
    'a rule for some names',
    [podRule({ scope: '*', resourceNames: ['a'] })],
    'CREATE pods named a in core v1, scope *',
  ],
  [
    'versions',
    [
      { name: 'v1', served: true, storage: true },
      { name: 'v2', served: false, storage: false },
    ],
    'v1 (storage); v2 (not served)',
  ],
])('words %s', (_, value, text) => {
  expect(describeValue(value)).toBe(text);
});

const [LONG, KEPT] = ['x'.repeat(500), 'x'.repeat(40)];

it.each([
  [
    'short values stay whole',
    [`${KEPT}${KEPT}a`, `${KEPT}${KEPT}b`],
    [`${KEPT}${KEPT}a`, `${KEPT}${KEPT}b`],
  ],
  ['a difference at the end shows', [`${LONG}a`, `${LONG}b`], [`…${KEPT}a`, `…${KEPT}b`]],
  [
    'an insertion shows',
    [LONG + LONG, `${LONG}b${LONG}`],
    [`…${KEPT}${KEPT}…`, `…${KEPT}b${KEPT}…`],
  ],
  ['differences far apart both show', [`a${LONG}a`, `b${LONG}b`], [`a${LONG}a`, `b${LONG}b`]],
])('%s', (_, [from, to], excerpts) => {
  expect(Object.values(aroundDifference(from, to))).toEqual(excerpts);
});
