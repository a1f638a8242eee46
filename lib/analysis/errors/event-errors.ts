import { isDnsLabel } from '@/lib/base/names';
import type { FailedRequest } from './failed-request';
import { parseMessage, type ParsedError } from './parse';

/** The message of an Event or a condition, and the object that it is about. */
export interface EventText {
  readonly message: string;
  readonly kind?: string;
  readonly namespace?: string;
}

/** These apply objects in other namespaces than their own. */
const DEPLOYER =
  /^(Kustomization|HelmRelease|HelmChart|Application(Set)?|App|PackageInstall|Bundle(Deployment)?)$/i;
const POD_CREATOR = /^(ReplicaSet|ReplicationController|DaemonSet|Job|StatefulSet)$/i;
const CREATES_POD = /Error creating:|[Cc]reate Pod \S+ in StatefulSet/;

/** The errors in a message, with what the object tells of the request that failed. */
export function errorsInEvent({ message, kind = '', namespace = '' }: EventText): ParsedError[] {
  const implied: FailedRequest = {
    namespace: isDnsLabel(namespace) && !DEPLOYER.test(kind) ? namespace : undefined,
    resource: POD_CREATOR.test(kind) && CREATES_POD.test(message) ? 'pods' : undefined,
  };
  return parseMessage(message).map(({ request, ...error }) => ({
    ...error,
    request: {
      ...request,
      namespace: request.namespace ?? implied.namespace,
      resource: request.resource ?? implied.resource,
    },
  }));
}
