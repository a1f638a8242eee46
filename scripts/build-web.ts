import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { METHODS } from 'node:http';
import { build } from 'esbuild';
import type { RouteHandler, Routes } from '@/lib/server/http/routes';
import { filesUnder } from './build-files';

const WEB = 'dist/web';

/** Builds the dashboard as a folder that needs nothing installed and can be moved anywhere. */
export async function buildWeb(): Promise<void> {
  execFileSync(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
  });

  // `npm pack` drops symbolic links.
  cpSync('.next/standalone', WEB, { recursive: true, dereference: true });
  cpSync('.next/static', `${WEB}/.next/static`, { recursive: true });
  if (existsSync('public')) cpSync('public', `${WEB}/public`, { recursive: true });
  // Next's own server would serve the dashboard without the guard.
  rmSync(`${WEB}/server.js`);
  forgetBuildFolder();

  const routes: Routes = { handlers: await listHandlers(), assets: listAssets() };
  writeFileSync(`${WEB}/routes.json`, JSON.stringify(routes));
}

function forgetBuildFolder(): void {
  const records = filesUnder(`${WEB}/.next`).filter((file) => /required-server-files/.test(file));
  for (const file of records) {
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, text.replaceAll(JSON.stringify(process.cwd()), '"."'));
  }
}

/** Next.js records no route's methods, so they are read from each handler's exports. */
async function listHandlers(): Promise<RouteHandler[]> {
  const { metafile } = await build({
    entryPoints: ['app/**/route.ts'],
    outbase: 'app',
    outdir: 'app',
    format: 'esm',
    metafile: true,
    write: false,
  });
  return Object.entries(metafile.outputs).map(([file, { exports }]) => ({
    path: file.slice('app'.length, -'/route.js'.length),
    methods: exports.filter((name) => METHODS.includes(name)),
  }));
}

function listAssets(): string[] {
  return [
    ...filesUnder('.next/static').map((file) => file.replace('.next', '/_next')),
    ...filesUnder('public').map((file) => file.replace('public', '')),
  ];
}
