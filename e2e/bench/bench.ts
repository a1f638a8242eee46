// `npm run bench`, or `npm run bench -- PART...` for some of it. See docs/performance.md.
import { benchAuditLog } from './audit-log';
import { benchChanges } from './changes';
import { benchEngine } from './engine';
import { benchEvents } from './events';
import { benchFleet } from './fleet';
import { benchHistory } from './history';
import { benchRealCluster } from './real-cluster';
import { benchRequests } from './requests';
import { benchRequirements } from './requirements';
import { benchShapes } from './shapes';
import { benchTraffic } from './traffic';
import { benchWhatIf } from './what-if';

const PARTS: Record<string, () => Promise<void>> = {
  cluster: benchRealCluster,
  changes: benchChanges,
  history: benchHistory,
  events: benchEvents,
  shapes: benchShapes,
  engine: benchEngine,
  fleet: benchFleet,
  traffic: benchTraffic,
  requests: benchRequests,
  requirements: benchRequirements,
  'what-if': benchWhatIf,
  'audit-log': benchAuditLog,
};

// Node parses that file at every start, for about 0.1 s, and nothing here needs it.
delete process.env.NODE_EXTRA_CA_CERTS;

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". Use ${Object.keys(PARTS).join(', ')}.`);
  await part();
}
