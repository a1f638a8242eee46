import * as z from 'zod';
import { OPERATIONS, splitApiVersion, type Kind } from '@/lib/model/snapshot/objects';
import { fields, time } from './shape-problems';

// Fields and their types. Where a misspelt field would change a verdict, `fields` lists all that
// the API has; elsewhere `z.object` lists only those that Hookscope reads.

const text = z.string();
const texts = z.array(text);
const labels = z.record(text, text);
const unread = z.unknown().optional();

const metadata = fields({
  name: text.min(1, 'is required'),
  namespace: text.optional(),
  uid: text.optional(),
  resourceVersion: text.optional(),
  generation: z.int().optional(),
  creationTimestamp: time.optional(),
  deletionTimestamp: time.optional(),
  labels: labels.optional(),
  annotations: labels.optional(),
  ownerReferences: z
    .array(
      fields({
        apiVersion: text,
        kind: text,
        name: text,
        uid: text,
        controller: z.boolean().optional(),
        blockOwnerDeletion: z.boolean().optional(),
      }),
    )
    .optional(),
  managedFields: z
    .array(z.object({ manager: text, operation: text, time, fieldsV1: z.object({}) }).partial())
    .optional(),
  finalizers: unread,
  generateName: unread,
  selfLink: unread,
  deletionGracePeriodSeconds: unread,
  // Older API servers wrote these.
  clusterName: unread,
  initializers: unread,
});

const header = { apiVersion: text, kind: text, metadata };
const conditions = z.array(z.object({ type: text, status: text, message: text.optional() }));

const selector = fields({
  matchLabels: labels.optional(),
  matchExpressions: z
    .array(
      fields({
        key: text,
        operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
        values: texts.optional(),
      }),
    )
    .optional(),
});

const rule = {
  apiGroups: texts,
  apiVersions: texts,
  resources: texts,
  operations: z.array(z.enum([...OPERATIONS, '*'])),
  scope: z.enum(['Cluster', 'Namespaced', '*']).optional(),
};

const clientConfig = fields({
  url: text.optional(),
  service: fields({
    namespace: text,
    name: text,
    port: z.int().optional(),
    path: text.optional(),
  }).optional(),
  caBundle: text.optional(),
});

const matching = {
  matchPolicy: z.enum(['Exact', 'Equivalent']).optional(),
  namespaceSelector: selector.optional(),
  objectSelector: selector.optional(),
};
const failurePolicy = z.enum(['Fail', 'Ignore']).optional();
const reinvocationPolicy = z.enum(['Never', 'IfNeeded']).optional();
const matchConditions = z.array(fields({ name: text, expression: text })).optional();

const webhook = {
  name: text,
  clientConfig,
  rules: z.array(fields(rule)).optional(),
  ...matching,
  failurePolicy,
  matchConditions,
  sideEffects: z.enum(['None', 'NoneOnDryRun', 'Some', 'Unknown']).optional(),
  timeoutSeconds: z.int().optional(),
  admissionReviewVersions: texts.optional(),
};

const policyRules = z.array(fields({ ...rule, resourceNames: texts.optional() })).optional();
const matchResources = fields({
  ...matching,
  resourceRules: policyRules,
  excludeResourceRules: policyRules,
}).optional();
const policySpec = {
  failurePolicy,
  matchConstraints: matchResources,
  matchConditions,
  paramKind: unread,
  variables: unread,
};
const bindingSpec = { policyName: text, matchResources, paramRef: unread };

const scope = z.enum(['Namespaced', 'Cluster']);
const strategy = z.enum(['None', 'Webhook']).optional();
const validation = fields({ openAPIV3Schema: unread }).optional();
const subresources = fields({ status: z.object({}), scale: z.object({}) })
  .partial()
  .optional();
const crdVersions = z.array(
  fields({
    name: text,
    served: z.boolean().optional(),
    storage: z.boolean().optional(),
    deprecated: z.boolean().optional(),
    schema: validation,
    subresources,
    deprecationWarning: unread,
    additionalPrinterColumns: unread,
    selectableFields: unread,
  }),
);
const crdSpec = {
  group: text,
  names: fields({
    plural: text,
    kind: text,
    singular: text.optional(),
    shortNames: texts.optional(),
    listKind: unread,
    categories: unread,
  }),
  preserveUnknownFields: z.boolean().optional(),
};
const crdStatus = z.object({ storedVersions: texts, conditions }).partial().optional();

const legacyCrd = fields({
  ...header,
  spec: fields({
    ...crdSpec,
    scope: scope.optional(),
    version: text.optional(),
    versions: crdVersions.optional(),
    validation,
    subresources,
    conversion: fields({
      strategy,
      webhookClientConfig: clientConfig.optional(),
      conversionReviewVersions: texts.optional(),
    }).optional(),
    additionalPrinterColumns: unread,
    selectableFields: unread,
  }),
  status: crdStatus,
});

function withSpec(spec: z.ZodRawShape): z.ZodType {
  return z.object({ ...header, spec: z.object(spec).partial().optional() });
}

const workload = withSpec({
  replicas: z.int(),
  template: z.object({ metadata: z.object({ labels: labels.optional() }).optional() }),
});

const SHAPES: Readonly<Record<Kind, z.ZodType>> = {
  ValidatingWebhookConfiguration: fields({
    ...header,
    webhooks: z.array(fields(webhook)).optional(),
  }),
  MutatingWebhookConfiguration: fields({
    ...header,
    webhooks: z.array(fields({ ...webhook, reinvocationPolicy })).optional(),
  }),
  CustomResourceDefinition: fields({
    ...header,
    spec: fields({
      ...crdSpec,
      scope,
      versions: crdVersions,
      conversion: fields({
        strategy,
        webhook: fields({ clientConfig, conversionReviewVersions: texts }).partial().optional(),
      }).optional(),
    }),
    status: crdStatus,
  }),
  ValidatingAdmissionPolicy: fields({
    ...header,
    spec: fields({ ...policySpec, validations: unread, auditAnnotations: unread }),
    status: unread,
  }),
  MutatingAdmissionPolicy: fields({
    ...header,
    spec: fields({ ...policySpec, mutations: unread, reinvocationPolicy }),
  }),
  ValidatingAdmissionPolicyBinding: fields({
    ...header,
    spec: fields({
      ...bindingSpec,
      validationActions: z.array(z.enum(['Deny', 'Warn', 'Audit'])).optional(),
    }),
  }),
  MutatingAdmissionPolicyBinding: fields({ ...header, spec: fields(bindingSpec) }),
  Service: withSpec({
    type: text,
    selector: labels,
    ports: z.array(z.object({ name: text.optional(), port: z.int() })),
  }),
  EndpointSlice: z.object({
    ...header,
    addressType: text.optional(),
    ports: z.array(z.object({ name: text, port: z.int() }).partial()).optional(),
    endpoints: z
      .array(
        z.object({
          addresses: texts,
          conditions: z.object({ ready: z.boolean().optional() }).optional(),
          targetRef: z.object({ name: text.optional() }).optional(),
          nodeName: text.optional(),
        }),
      )
      .optional(),
  }),
  Deployment: workload,
  StatefulSet: workload,
  DaemonSet: workload,
  Certificate: z.object({
    ...header,
    spec: z.object({ dnsNames: texts.optional() }).optional(),
    status: z.object({ conditions: conditions.optional() }).optional(),
  }),
  APIService: withSpec({ group: text, service: z.object({}) }),
  Namespace: z.object(header),
  ClusterRole: z.object(header),
  ClusterRoleBinding: z.object(header),
};

export function isLegacy({ apiVersion }: { apiVersion: string }): boolean {
  return splitApiVersion(apiVersion).version === 'v1beta1';
}

export function shapeOf(type: { apiVersion: string; kind: Kind }): z.ZodType {
  return type.kind === 'CustomResourceDefinition' && isLegacy(type) ? legacyCrd : SHAPES[type.kind];
}
