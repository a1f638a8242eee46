import {
  LAST_APPLIED,
  SERVICE_NAME_LABEL,
  type ClusterObject,
  type Labels,
  type ObjectMeta,
} from './objects';
import { trimCrd } from './trim-crd';

function identityOf({ name, namespace, uid, deletionTimestamp }: ObjectMeta): ObjectMeta {
  return { name, namespace, uid, deletionTimestamp };
}

function only(labels: Labels | undefined, wanted: (key: string) => boolean): Labels | undefined {
  return labels && Object.fromEntries(Object.entries(labels).filter(([key]) => wanted(key)));
}

const isInjection = (key: string): boolean => key !== LAST_APPLIED && key.includes('inject');

function keptFields(object: ClusterObject): object {
  const { metadata } = object;
  const identity = identityOf(metadata);
  switch (object.kind) {
    case 'MutatingWebhookConfiguration':
    case 'ValidatingWebhookConfiguration':
      return { metadata, webhooks: object.webhooks };
    case 'CustomResourceDefinition':
      return {
        metadata: { ...identity, annotations: only(metadata.annotations, isInjection) },
        ...trimCrd(object),
      };
    case 'Namespace':
      return { metadata: { ...identity, labels: metadata.labels } };
    case 'Service': {
      const { type, selector, ports } = object.spec ?? {};
      return { spec: { type, selector, ports: ports?.map(({ name, port }) => ({ name, port })) } };
    }
    case 'EndpointSlice':
      return {
        metadata: {
          ...identity,
          labels: only(metadata.labels, (key) => key === SERVICE_NAME_LABEL),
        },
        addressType: object.addressType,
        ports: object.ports?.map(({ name, port }) => ({ name, port })),
        endpoints: object.endpoints?.map(({ addresses, conditions, targetRef, nodeName }) => ({
          addresses,
          conditions: { ready: conditions?.ready },
          targetRef: targetRef && { name: targetRef.name },
          nodeName,
        })),
      };
    case 'Deployment':
    case 'StatefulSet':
    case 'DaemonSet': {
      const labels = object.spec?.template?.metadata?.labels;
      return { spec: { replicas: object.spec?.replicas, template: { metadata: { labels } } } };
    }
    case 'Certificate':
      return {
        spec: { dnsNames: object.spec?.dnsNames },
        status: object.status && {
          conditions: object.status.conditions?.map(({ type, status, message }) => ({
            type,
            status,
            message,
          })),
        },
      };
    case 'APIService':
      return { spec: { group: object.spec?.group, service: object.spec?.service } };
    case 'ValidatingAdmissionPolicy':
    case 'MutatingAdmissionPolicy': {
      const { failurePolicy, matchConstraints, matchConditions } = object.spec ?? {};
      return { spec: { failurePolicy, matchConstraints, matchConditions } };
    }
    case 'ValidatingAdmissionPolicyBinding':
    case 'MutatingAdmissionPolicyBinding': {
      const { policyName, validationActions, matchResources } = object.spec ?? {};
      return { spec: { policyName, validationActions, matchResources } };
    }
    case 'ClusterRole':
    case 'ClusterRoleBinding':
      return {};
  }
}

/**
 * Keeps the fields that analysis reads. As an allow-list it bounds memory, and it keeps workload
 * environments, arguments and last-applied copies out of every page and snapshot.
 * Trimming twice changes nothing.
 */
export function trimObject(object: ClusterObject): ClusterObject {
  const { apiVersion, kind, metadata } = object;
  return {
    apiVersion,
    kind,
    metadata: identityOf(metadata),
    ...keptFields(object),
  } as ClusterObject;
}
