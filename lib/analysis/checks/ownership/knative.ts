import type { Fix } from '@/lib/analysis/fixes/fix';
import type { Configuration } from '@/lib/model/snapshot/snapshot';

/** The projects that are built on Knative's webhook library, and since when it can be told to stop. */
const PROJECTS = [
  {
    suffix: '.knative.dev',
    name: 'Knative',
    deployment: "Knative's webhook Deployment",
    since: '1.16',
  },
  {
    suffix: '.pipeline.tekton.dev',
    name: 'Tekton Pipelines',
    deployment: 'the Deployment tekton-pipelines-webhook',
    since: '0.69',
  },
];

function releaseOf({ object: { metadata } }: Configuration): string | undefined {
  const labels = metadata.labels ?? {};
  const label = labels['app.kubernetes.io/version'] ?? labels['pipeline.tekton.dev/release'];
  return /\d+\.\d+/.exec(label ?? '')?.[0];
}

/** Knative's webhook library writes the Namespace reference again unless it is told not to. */
export function withKnativeAdvice(configuration: Configuration, fix: Fix): Fix {
  const project = PROJECTS.find(({ suffix }) => configuration.name.endsWith(suffix));
  if (!project) return fix;
  const { name, deployment, since } = project;
  const release = releaseOf(configuration);
  const setting = `set WEBHOOK_DISABLE_NAMESPACE_OWNERSHIP=true on ${deployment}`;
  if (release && release.localeCompare(since, 'en', { numeric: true }) < 0) {
    return {
      summary: `Upgrade to ${name} ${since} or later, ${setting}, and then remove the ownerReference.`,
      withheld: `${name} ${release} has no such setting, and would add the ownerReference again.`,
    };
  }
  const advice = `First ${setting}${release ? '' : ` (${since} or later)`}. That stops ${name} from adding the ownerReference again, but does not remove it.`;
  return { ...fix, summary: `${advice} ${fix.summary}` };
}
