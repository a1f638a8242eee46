// Pins a release: npx tsx e2e/released/record.ts PATH/TO/hookscope.js
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { dump } from 'js-yaml';
import { runHookscope } from '@/e2e/support/hookscope';
import { fixture } from './facts';
import { surfaceOf } from './surface';

const bin = path.resolve(process.argv[2]);
const version = (await runHookscope(['--version'], { bin })).stdout.trim();
const heading = `# Recorded from release ${version} by record.ts. Never edit or record it again.\n`;
const surface = dump(await surfaceOf(bin), { flowLevel: 2, lineWidth: -1 });
writeFileSync(fixture(`surface-${version}.yaml`), heading + surface, { flag: 'wx' });
