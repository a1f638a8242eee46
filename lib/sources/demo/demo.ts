import { BUILT_INS } from '@/lib/model/snapshot/built-ins';
import type { Capture } from '@/lib/model/snapshot/capture';
import type { ServedVersion } from '@/lib/model/snapshot/discovery';
import { INPUT_NAMES } from '@/lib/model/snapshot/inputs';
import { trimObject } from '@/lib/model/snapshot/trim';
import { fixedSource, type Source } from '@/lib/sources/source';
import { DEMO_CONFIG } from './config';
import { denial } from './denial';
import { earlierCaptures } from './earlier';
import { operators } from './operators';
import { outage } from './outage';
import { placed } from './placement';
import { platform } from './platform';
import { demoTraffic } from './traffic';

/** An aggregated API, where only the extension server knows whether webhooks run. */
const PACKAGES_API: ServedVersion = {
  group: 'packages.acme.dev',
  version: 'v1',
  resources: [
    {
      resource: 'packagerevisions',
      kind: 'PackageRevision',
      singular: 'packagerevision',
      shortNames: [],
      namespaced: true,
      verbs: ['create', 'update', 'delete'],
      subresources: [],
    },
  ],
};

/** An invented cluster with a little of everything that Hookscope can show. */
export function demoCapture(now: Date, id = 'demo'): Capture {
  return {
    cluster: { id, source: 'demo', observedAt: now.toISOString(), serverVersion: 'v1.34.3' },
    complete: true,
    inputs: INPUT_NAMES.map((resource) => ({ resource, state: 'synced' })),
    discovery: [...BUILT_INS, PACKAGES_API],
    objects: placed([...platform, ...operators, ...outage(now), ...denial(now)]).map(trimObject),
    traffic: demoTraffic(now),
  };
}

export function demoSource(now: Date, id?: string): Source {
  const capture = demoCapture(now, id);
  return { ...fixedSource(capture), config: DEMO_CONFIG, earlier: () => earlierCaptures(capture) };
}
