// Writes the table of built-in resources that files are judged by, from a real API server's
// discovery. KUBE_VERSION picks the release: npx tsx scripts/generate-built-ins.ts
// What later releases add is in built-ins.ts beside the table, and when, in releases.ts.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { startControlPlane } from '@/e2e/support/control-plane';
import { servedVersionsOf, type ApiGroupDiscoveryList } from '@/lib/model/snapshot/discovery';

const TABLE = path.resolve(import.meta.dirname, '../lib/model/snapshot/built-ins.json');
const accept = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

const plane = await startControlPlane({ audit: false });
try {
  const answers = await Promise.all(
    ['/api', '/apis'].map((root) =>
      plane.request<ApiGroupDiscoveryList>('GET', root, undefined, { accept }),
    ),
  );
  const failed = answers.find(({ status }) => status !== 200);
  if (failed) throw new Error(`Discovery answered ${failed.status}.`);

  const served = answers.flatMap(({ body }) => servedVersionsOf(body));
  const options = { ...(await resolveConfig(TABLE)), filepath: TABLE };
  writeFileSync(TABLE, await format(JSON.stringify(served), options));
} finally {
  await plane.stop();
}
