import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlPlane } from '../support/control-plane';
import { serveHookscope } from '../support/hookscope';
import { startTunnel } from '../support/tunnel';
import { untilIdle } from './measure';

/** Until the connections that only the first lists needed have been closed as idle. */
const SETTLING_MS = 25_000;

/** How many connections a settled server holds to the API server. */
export async function connectionsTo(plane: ControlPlane, env?: NodeJS.ProcessEnv): Promise<number> {
  const tunnel = await startTunnel('http');
  const kubeconfig = plane.writeKubeconfig({ token: plane.token }, { 'proxy-url': tunnel.url });
  const args = ['--kubeconfig', kubeconfig, '--traffic-interval', 'off'];
  const server = await serveHookscope(args, { env });
  await sleep(SETTLING_MS);
  await untilIdle(server.pid);
  const connections = tunnel.openConnections();

  await server.stop();
  tunnel.stop();
  return connections;
}
