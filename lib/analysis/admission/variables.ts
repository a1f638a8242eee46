import { own } from '@/lib/base/collections';
import { apiVersionOf } from '@/lib/model/snapshot/objects';
import { ABSENT, open, type Open } from './cel/knowledge';
import type { Endpoint, GroupVersion } from './endpoints';
import {
  hasObject,
  hasOldObject,
  isNamespaceObject,
  type AdmissionRequest,
  type RequestObject,
} from './request';

/** Subresource kinds that live in another group than their parent. */
const FOREIGN_KINDS: Readonly<Record<string, GroupVersion>> = {
  Scale: { group: 'autoscaling', version: 'v1' },
  Eviction: { group: 'policy', version: 'v1' },
  TokenRequest: { group: 'authentication.k8s.io', version: 'v1' },
};

function kindIn(endpoint: Endpoint, via: GroupVersion): GroupVersion & { kind: string } {
  const foreign = endpoint.subresource ? own(FOREIGN_KINDS, endpoint.kind) : undefined;
  const { group, version } = foreign ?? via;
  return { group, version, kind: endpoint.kind };
}

/** The API server leaves empty request fields out, so reading one is an error. */
function textField(value: string | undefined): unknown {
  return value === '' ? ABSENT : value;
}

function namespaceField(request: AdmissionRequest): unknown {
  if (!request.endpoint.api.namespaced && !isNamespaceObject(request)) return ABSENT;
  return request.namespace || open();
}

function objectAs(
  sent: GroupVersion,
  object: RequestObject | undefined,
  request: AdmissionRequest,
): unknown {
  const { endpoint, labels } = request;
  const type = { apiVersion: apiVersionOf(kindIn(endpoint, sent)), kind: endpoint.kind };
  if (!object && request.operation === 'CONNECT') return open({ ...type, metadata: ABSENT });
  if (!object) {
    const known = labels && (Object.keys(labels).length > 0 ? labels : ABSENT);
    const namespace = endpoint.api.namespaced ? request.namespace : undefined;
    return open({ ...type, metadata: open({ labels: known, namespace }) });
  }
  if (type.apiVersion === apiVersionOf(kindIn(endpoint, endpoint))) return object;
  if (endpoint.api.origin === 'custom' && !endpoint.api.conversion) return { ...object, ...type };
  // Conversion code may rewrite any field, and it keeps what does not fit in annotations.
  const { name, namespace, labels: kept = ABSENT } = object.metadata ?? {};
  return open({ ...type, metadata: open({ name, namespace, labels: kept }) });
}

/** The CEL variables of a matchCondition. `authorizer` and `params` are always unknown. */
export function variablesFor(request: AdmissionRequest, sent: GroupVersion): Open {
  const { endpoint, userInfo } = request;
  const resource = {
    group: endpoint.group,
    version: endpoint.version,
    resource: endpoint.resource,
  };
  return open({
    object: hasObject(request) ? objectAs(sent, request.object, request) : null,
    oldObject: hasOldObject(request) ? objectAs(sent, request.oldObject, request) : null,
    request: open({
      operation: request.operation,
      kind: kindIn(endpoint, sent),
      // Conditions see the client's version here, unlike a review or a policy's validations.
      resource,
      subResource: textField(endpoint.subresource),
      requestKind: kindIn(endpoint, endpoint),
      requestResource: resource,
      requestSubResource: textField(endpoint.subresource),
      namespace: namespaceField(request),
      name: textField(request.name),
      userInfo: open({ username: userInfo?.username, groups: userInfo?.groups }),
      dryRun: request.dryRun,
    }),
  });
}
