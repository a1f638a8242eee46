import { chmodSync, rmSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { filesUnder } from './build-files';

const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

/**
 * Hookscope uses `KubeConfig` only for the `gcp` and `azure` auth providers. The typed API
 * clients and the `fetch` that it also imports would add 700 KB.
 */
const withoutTypedClients: Plugin = {
  name: 'without-typed-clients',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node-fetch|\.\/gen\/index\.js)$/ }, ({ path, importer }) =>
      /client-node.dist.config\.js$/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'module.exports = {}',
    }));
  },
};

/** Bundles the command line. Each `import()` becomes a chunk, so a command loads only its own. */
export async function buildCli(): Promise<void> {
  const oldChunks = filesUnder('dist').filter((file) => /^dist\/[^/]+\.js$/.test(file));
  for (const chunk of oldChunks) rmSync(chunk);

  await build({
    entryPoints: { hookscope: 'lib/cli/main.ts', worker: 'lib/server/api/work/worker-main.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // Names are kept, so that a stack trace in a bug report can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    // Bundled CommonJS libraries still `require` Node's own modules.
    banner: { js: BANNER },
    plugins: [withoutTypedClients],
    logLevel: 'warning',
  });
  chmodSync('dist/hookscope.js', 0o755);
}
