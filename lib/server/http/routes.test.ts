import { expect, test } from 'vitest';
import { methodsAt } from './routes';

const HANDLERS = [
  { path: '/api/v1/views/[name]', methods: ['GET'] },
  { path: '/api/v1/views/upload', methods: ['POST'] },
];

test.each([
  ['/api/v1/views/a.b', ['GET', 'HEAD']],
  ['/api/v1/views/upload', ['POST']],
  ['/api/v1/views/a/b', []],
  ['/api/v1/views', []],
  ['/api', []],
  ['/apiservices', ['GET', 'HEAD']],
])('%s takes %j', (path, methods) => {
  expect(methodsAt(path, HANDLERS)).toEqual(methods);
});
