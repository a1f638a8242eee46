// One line per check. Their order here does not matter.
export { callsFailing } from './observed/calls-failing';
export { callsSlow } from './observed/calls-slow';
export { failingOpen } from './observed/failing-open';

export { caBundleExpiry } from './backends/ca-bundle-expiry';
export { caBundleUnusable } from './backends/ca-bundle-unusable';
export { caInjectionBroken } from './backends/ca-injection-broken';
export { certificateNameMismatch } from './backends/certificate-name-mismatch';
export { serviceMissing } from './backends/service-missing';
export { servicePortMismatch } from './backends/service-port-mismatch';
export { serviceWithoutEndpoints } from './backends/service-without-endpoints';
export { singleReplica } from './backends/single-replica';

export { blocksOwnPods } from './lockouts/blocks-own-pods';
export { blocksSystemNamespace } from './lockouts/blocks-system-namespace';
export { interceptsControlPlane } from './lockouts/intercepts-control-plane';
export { sideEffectsBlockDryRun } from './lockouts/side-effects-block-dry-run';
export { timeoutsAddUp } from './lockouts/timeouts-add-up';

export { equivalentDoubleCall } from './matching/equivalent-double-call';
export { matchConditionError } from './matching/match-condition-error';
export { matchPolicyExact } from './matching/match-policy-exact';
export { namespaceSelectorMatchesNothing } from './matching/namespace-selector-matches-nothing';
export { objectSelectorBypass } from './matching/object-selector-bypass';
export { ruleForAbsentApi } from './matching/rule-for-absent-api';
export { ruleMatchesNothing } from './matching/rule-matches-nothing';
export { subresourceBypass } from './matching/subresource-bypass';
export { webhookWithoutRules } from './matching/webhook-without-rules';

export { duplicateRegistration } from './names/duplicate-registration';
export { nameCollision } from './names/name-collision';
export { nameContradictsWebhook } from './names/name-contradicts-webhook';
export { nameGroupMismatch } from './names/name-group-mismatch';
export { namePatternMismatch } from './names/name-pattern-mismatch';
export { namePlaceholderDomain } from './names/name-placeholder-domain';
export { nameScaffoldDefault } from './names/name-scaffold-default';
export { pathMismatch } from './names/path-mismatch';

export { competingManagers } from './ownership/competing-managers';
export { fieldManagerConflict } from './ownership/field-manager-conflict';
export { orphanedConfiguration } from './ownership/orphaned-configuration';
export { ownerBlocksPruning } from './ownership/owner-blocks-pruning';
export { ownerInvalid } from './ownership/owner-invalid';
export { ownerNamespace } from './ownership/owner-namespace';
export { unmanagedConfiguration } from './ownership/unmanaged-configuration';

export { conversionUnreachable } from './crds/conversion-unreachable';
export { schemaSiblingDrift } from './crds/schema-sibling-drift';
export { schemaVersionDrift } from './crds/schema-version-drift';
export { storedVersionsStale } from './crds/stored-versions-stale';
