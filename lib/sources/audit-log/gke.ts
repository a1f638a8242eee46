// Cloud Logging rewrites the Event as a LogEntry, with its annotations among the labels.
import { fieldsOf, textOf, type Fields } from './fields';

/** A Namespace's own subresources look like resources within it. */
const RESOURCE_NAME =
  /^(?<group>[^/]+)\/(?<apiVersion>[^/]+)\/(?:namespaces\/(?<namespace>[^/]+)\/(?!(?:status|finalize)$))?(?<resource>[^/]+)(?:\/(?<name>[^/]+))?(?:\/(?<subresource>[^/]+))?/;

export function fromGke({ protoPayload, labels, operation, insertId, timestamp }: Fields): unknown {
  const payload = fieldsOf(protoPayload);
  if (payload.serviceName !== 'k8s.io') return undefined;
  const { group, ...target } =
    RESOURCE_NAME.exec(textOf(payload.resourceName, 1000) ?? '')?.groups ?? {};
  const { id = insertId, first, last } = fieldsOf(operation);
  const status = fieldsOf(payload.status);
  const response = fieldsOf(payload.response);
  return {
    auditID: id,
    stage: first && !last ? 'RequestReceived' : 'ResponseComplete',
    verb: textOf(payload.methodName)?.split('.').at(-1),
    requestURI: fieldsOf(labels)['command.gke.io/dryRun'] ? '?dryRun=All' : '',
    requestReceivedTimestamp: timestamp,
    userAgent: fieldsOf(payload.requestMetadata).callerSuppliedUserAgent,
    user: { username: fieldsOf(payload.authenticationInfo).principalEmail },
    objectRef: { ...target, apiGroup: group === 'core' ? '' : group },
    // The status is gRPC's, where 0 is success. Only a logged response has the HTTP status.
    responseStatus: status.code
      ? { code: response.code ?? 400, message: response.message ?? status.message }
      : { code: 200 },
    requestObject: payload.request,
    responseObject: response,
    annotations: labels,
  };
}
