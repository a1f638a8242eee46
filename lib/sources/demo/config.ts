import { NO_CONFIG, REQUIREMENT_DEFAULTS, type Config } from '@/lib/model/config/config';

/** What the demo's team has promised. Scaling gets past the replica limit, so one does not hold. */
export const DEMO_CONFIG: Config = {
  ...NO_CONFIG,
  requirements: [
    {
      ...REQUIREMENT_DEFAULTS,
      name: 'pod-images',
      resources: ['pods'],
      guardedBy: ['images.policy.acme.dev'],
      exemptions: [
        { kind: 'namespace', name: 'kube-system', reason: 'The cluster must start without it.' },
        { kind: 'namespace', name: 'policy-system', reason: 'Its own pods must be able to start.' },
        {
          kind: 'condition',
          name: 'not-break-glass',
          reason: 'For incidents. Each use is audited.',
        },
      ],
    },
    {
      ...REQUIREMENT_DEFAULTS,
      name: 'production-replicas',
      resources: ['deployments.apps', 'deployments.apps/scale'],
      namespaceSelector: { matchLabels: { env: 'prod' } },
    },
  ],
};
