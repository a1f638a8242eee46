// Which requests a policy that cannot be evaluated refuses, or lets pass.
// Mirrors k8s.io/apiserver: admission/plugin/policy/validating/dispatcher.go.
import type { PolicyGuard } from '@/lib/analysis/admission/guards';
import { callStateOf, type CallState } from '@/lib/analysis/calls/state';
import { paramResourceOf } from '@/lib/analysis/health/param-kind';
import { enforcementOf, type Enforcement } from '@/lib/model/snapshot/enforcement';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

/** The error is in the policy's paramKind, which comes before any binding, or only in this binding. */
export function misconfiguredPart(
  { binding }: PolicyGuard,
  { share, lacksParamKind, outage }: CallState,
): 'policy' | 'binding' | undefined {
  if (!share) return undefined;
  const named = outage?.rejections.map(({ error }) => error.binding) ?? [];
  if (lacksParamKind || named.includes(undefined)) return 'policy';
  return named.includes(binding.name) ? 'binding' : undefined;
}

/** A paramRef with no namespace is looked up in each request's own, so it may be missing in only some. */
export function hasParamsPerNamespace(
  snapshot: Snapshot,
  { subject, binding }: PolicyGuard,
): boolean {
  const { paramRef } = binding;
  return (
    paramRef !== undefined &&
    !paramRef.namespace &&
    paramResourceOf(snapshot, subject)?.namespaced !== false
  );
}

/** What a binding does now, which is not what it says while it is misconfigured. */
export function enforcementNow(snapshot: Snapshot, guard: PolicyGuard): Enforcement {
  const state = callStateOf(snapshot, guard.subject);
  const effect = state.refuses ? 'refused' : 'unchecked';
  return {
    ...enforcementOf(guard.subject, guard.binding),
    misconfigured: misconfiguredPart(guard, state) && effect,
  };
}
