import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { crd, validator } from '@/lib/model/examples/builders';
import { parseUploads } from './read-manifests';

const json = (object) => Buffer.from(JSON.stringify(object));
const parse = (files) =>
  parseUploads(
    Object.entries(files).map(([name, bytes]) => ({ name, bytes })),
    { now: new Date(0) },
  );
const CHART = gzipSync('name: shop');

it('reads several files as a folder', () => {
  const { capture, notes } = parse({
    'crd.json': json(crd()),
    'hook.json': json(validator()),
    'values.yaml': json({ replicas: 2 }),
  });
  expect(capture.objects).toHaveLength(2);
  expect(notes).toEqual(['Skipped 1 file that is not a manifest: values.yaml']);
});

it.each([
  ['a chart', { 'shop-1.2.0.tgz': CHART }],
  ['a tar file, which is valid UTF-8', { 'shop.tar': Buffer.from('Chart.yaml\0\0\0') }],
  ['a chart among manifests', { 'crd.json': json(crd()), 'shop.tgz': CHART }],
])('answers %s with helm template alone', (_, files) => {
  expect(() => parse(files)).toThrow(/^shop[\w.-]+: an archive(?!.*PowerShell).*helm template/);
});

it('mentions archives where there is no name to go by', () => {
  expect(() => parse({ upload: CHART })).toThrow(/not UTF-8.*helm template/);
});

it.each([
  [{}, 'No file was sent'],
  [{ 'a.yaml': json({}), 'b.md': json({}) }, 'a.yaml and b.md: no Kubernetes objects'],
])('refuses files that hold nothing', (files, message) => {
  expect(() => parse(files)).toThrow(message);
});
