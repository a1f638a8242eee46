import type { Fix } from '@/lib/analysis/fixes/fix';
import type { Configuration } from '@/lib/model/snapshot/snapshot';

/** Knative's webhook library writes the Namespace reference again unless it is told not to. */
export function withKnativeAdvice({ name }: Configuration, fix: Fix): Fix {
  if (!name.endsWith('.knative.dev')) return fix;
  const advice =
    "First set WEBHOOK_DISABLE_NAMESPACE_OWNERSHIP=true on Knative's webhook Deployment. That stops Knative from adding the ownerReference again, but does not remove it.";
  return { ...fix, summary: `${advice} ${fix.summary}` };
}
