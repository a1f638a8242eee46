import { expect, it } from 'vitest';
import { namespace } from '@/lib/model/examples/builders';
import { exampleSnapshot } from '@/lib/model/examples/cluster';
import { namespaceChoices } from './namespace-choices';

const withTenants = (length: number) =>
  exampleSnapshot(Array.from({ length }, (_, index) => namespace(`tenant-${index}`)));

it('lists every namespace of a small cluster', () => {
  expect(namespaceChoices(withTenants(2), 'gone')).toMatchObject({
    names: expect.arrayContaining(['default', 'tenant-1']),
    isPartial: false,
    isChosenKnown: false,
  });
});

it('suggests a few of a large cluster, by what was typed', () => {
  const snapshot = withTenants(1000);
  expect(namespaceChoices(snapshot).names).toHaveLength(20);
  expect(namespaceChoices(snapshot, 'tenant-999')).toEqual({
    names: ['tenant-999'],
    isPartial: true,
    isChosenKnown: true,
  });
});
