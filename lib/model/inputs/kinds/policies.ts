import type * as k8s from '@kubernetes/client-node';
import type * as z from 'zod';
import type { InputKind } from '@/lib/model/inputs/input-kind';
import type {
  FailurePolicy,
  Fields,
  Json,
  KubeObject,
  LabelSelector,
  MatchCondition,
  MatchPolicy,
  ObjectMeta,
  RuleManifest,
} from '@/lib/model/inputs/kubernetes';
import type { ShapeKit } from '@/lib/model/inputs/shape-kit';
import { excerpt, MAX_EXPRESSIONS, provenanceOf } from '@/lib/model/inputs/trimming';

export interface MatchResources {
  readonly matchPolicy?: MatchPolicy;
  readonly namespaceSelector?: LabelSelector;
  readonly objectSelector?: LabelSelector;
  readonly resourceRules?: readonly RuleManifest[];
  readonly excludeResourceRules?: readonly RuleManifest[];
}

/** What the type checker found wrong with one of a validating policy's expressions. */
export type TypeWarning = Json<k8s.V1ExpressionWarning>;

export interface ParamKind {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface ParamRef extends Fields<k8s.V1ParamRef, 'name' | 'namespace'> {
  readonly selector?: LabelSelector;
  readonly parameterNotFoundAction?: 'Allow' | 'Deny';
}

export type Validation = Fields<k8s.V1Validation, 'expression' | 'message' | 'messageExpression'>;
export type Variable = Json<k8s.V1Variable>;

export interface Mutation {
  readonly applyConfiguration?: { readonly expression?: string };
  readonly jsonPatch?: { readonly expression?: string };
}

export interface PolicyObject extends KubeObject<
  'ValidatingAdmissionPolicy' | 'MutatingAdmissionPolicy'
> {
  readonly spec?: {
    readonly failurePolicy?: FailurePolicy;
    readonly matchConstraints?: MatchResources;
    readonly matchConditions?: readonly MatchCondition[];
    readonly paramKind?: ParamKind;
    readonly variables?: readonly Variable[];
    readonly validations?: readonly Validation[];
    readonly auditAnnotations?: readonly Fields<k8s.V1AuditAnnotation, 'key'>[];
    readonly mutations?: readonly Mutation[];
  };
  readonly status?: Fields<k8s.V1ValidatingAdmissionPolicyStatus, 'typeChecking'>;
}

export interface BindingObject extends KubeObject<
  'ValidatingAdmissionPolicyBinding' | 'MutatingAdmissionPolicyBinding'
> {
  readonly spec?: Fields<
    k8s.V1ValidatingAdmissionPolicyBindingSpec,
    'policyName' | 'validationActions'
  > & {
    readonly matchResources?: MatchResources;
    readonly paramRef?: ParamRef;
  };
}

const COMMON = {
  group: 'admissionregistration.k8s.io',
  namespaced: false,
  discovered: true,
  chartValue: 'policies',
  scope: 'whole-cluster',
} as const;

function matchResourcesShape({ fields, list, texts, rule, matching }: ShapeKit): z.ZodType {
  const rules = list(fields({ ...rule, resourceNames: texts.optional() })).optional();
  return fields({ ...matching, resourceRules: rules, excludeResourceRules: rules }).optional();
}

function policySpecShape(kit: ShapeKit, ownFields: z.ZodRawShape): z.ZodType {
  const { fields, list, text } = kit;
  return fields({
    failurePolicy: kit.oneOf(['Fail', 'Ignore']).optional(),
    matchConstraints: matchResourcesShape(kit),
    matchConditions: kit.matchConditions.optional(),
    paramKind: fields({ apiVersion: text, kind: text }).optional(),
    variables: list(fields({ name: text, expression: text })).optional(),
    ...ownFields,
  });
}

function bindingShape(kit: ShapeKit, ownFields: z.ZodRawShape = {}): z.ZodType {
  const { fields, text, oneOf, selector, header } = kit;
  const matchResources = matchResourcesShape(kit);
  const paramRef = fields({
    name: text.optional(),
    namespace: text.optional(),
    selector: selector.optional(),
    parameterNotFoundAction: oneOf(['Allow', 'Deny']).optional(),
  }).optional();
  return fields({
    ...header,
    spec: fields({ policyName: text, matchResources, paramRef, ...ownFields }),
  });
}

function bounded<T>(items: readonly T[] | undefined, trim: (item: T) => T): T[] | undefined {
  return items?.slice(0, MAX_EXPRESSIONS).map(trim);
}

function trimExpression({ expression }: { readonly expression?: string }): { expression: string } {
  return { expression: excerpt(expression) ?? '' };
}

function trimSpec(spec: NonNullable<PolicyObject['spec']>): PolicyObject['spec'] {
  const { failurePolicy, matchConstraints, matchConditions, paramKind } = spec;
  return {
    failurePolicy,
    matchConstraints,
    matchConditions,
    paramKind,
    variables: bounded(spec.variables, (each) => ({ name: each.name, ...trimExpression(each) })),
    validations: bounded(spec.validations, (each) => ({
      ...trimExpression(each),
      message: excerpt(each.message),
      messageExpression: excerpt(each.messageExpression),
    })),
    auditAnnotations: bounded(spec.auditAnnotations, ({ key }) => ({ key })),
    mutations: bounded(spec.mutations, ({ applyConfiguration, jsonPatch }) => ({
      applyConfiguration: applyConfiguration && trimExpression(applyConfiguration),
      jsonPatch: jsonPatch && trimExpression(jsonPatch),
    })),
  };
}

/** The generation shows an edit to a part of an expression that is not kept. */
function trimMetadata(metadata: ObjectMeta): ObjectMeta {
  return Object.assign(provenanceOf(metadata), { generation: metadata.generation });
}

function trimPolicy({ metadata, spec = {}, status }: PolicyObject): Partial<PolicyObject> {
  const expressionWarnings = status?.typeChecking?.expressionWarnings?.map(
    ({ fieldRef, warning }) => ({ fieldRef, warning: excerpt(warning) ?? '' }),
  );
  return {
    metadata: trimMetadata(metadata),
    spec: trimSpec(spec),
    ...(expressionWarnings && { status: { typeChecking: { expressionWarnings } } }),
  };
}

function trimBinding({ metadata, spec }: BindingObject): Partial<BindingObject> {
  const { policyName, validationActions, matchResources, paramRef } = spec ?? {};
  return {
    metadata: trimMetadata(metadata),
    spec: { policyName, validationActions, matchResources, paramRef },
  };
}

export const validatingadmissionpolicies: InputKind<PolicyObject, 'policyObjects'> = {
  ...COMMON,
  kind: 'ValidatingAdmissionPolicy',
  list: 'policyObjects',
  trim: trimPolicy,
  shape(kit) {
    const { fields, object, some, list, text, header } = kit;
    const validation = object({
      expression: text,
      message: text.optional(),
      messageExpression: text.optional(),
    });
    const expressionWarnings = list(object({ fieldRef: text, warning: text }));
    return fields({
      ...header,
      spec: policySpecShape(kit, {
        validations: list(validation).optional(),
        auditAnnotations: list(object({ key: text })).optional(),
      }),
      status: some({ typeChecking: some({ expressionWarnings }) }),
    });
  },
};

export const mutatingadmissionpolicies: InputKind<PolicyObject, 'policyObjects'> = {
  ...COMMON,
  kind: 'MutatingAdmissionPolicy',
  list: 'policyObjects',
  trim: trimPolicy,
  shape(kit) {
    const { fields, object, some, list, oneOf, text, header } = kit;
    const patch = some({ expression: text });
    const mutations = list(object({ applyConfiguration: patch, jsonPatch: patch })).optional();
    const reinvocationPolicy = oneOf(['Never', 'IfNeeded']).optional();
    return fields({
      ...header,
      spec: policySpecShape(kit, { mutations, reinvocationPolicy }),
    });
  },
};

export const validatingadmissionpolicybindings: InputKind<BindingObject, 'bindings'> = {
  ...COMMON,
  kind: 'ValidatingAdmissionPolicyBinding',
  list: 'bindings',
  trim: trimBinding,
  shape: (kit) =>
    bindingShape(kit, {
      validationActions: kit.list(kit.oneOf(['Deny', 'Warn', 'Audit'])).optional(),
    }),
};

export const mutatingadmissionpolicybindings: InputKind<BindingObject, 'bindings'> = {
  ...COMMON,
  kind: 'MutatingAdmissionPolicyBinding',
  list: 'bindings',
  trim: trimBinding,
  shape: (kit) => bindingShape(kit),
};
