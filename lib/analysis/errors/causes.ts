import { RESTORE, type FaultCause } from './faults';

export interface CauseInfo {
  /** Completes "The API server could not call the webhook:", or stands alone for other errors. */
  readonly meaning: string;
  readonly cure: string;
  /** The fault that Hookscope would see in the cluster's objects while this cause lasts. */
  readonly visibleAs?: FaultCause;
}

const FAILED_CALLS = {
  'backend-error': {
    meaning: 'the backend answered with a server error.',
    cure: "Read the backend's logs for the failing handler.",
  },
  'service-port-mismatch': {
    meaning: 'its Service does not have that port.',
    cure: RESTORE['service-port-mismatch'],
    visibleAs: 'service-port-mismatch',
  },
  'no-endpoints': {
    meaning: 'its Service had no ready endpoints.',
    cure: RESTORE['service-without-endpoints'],
    visibleAs: 'service-without-endpoints',
  },
  'connection-refused': {
    meaning: 'nothing was listening. Either no pod was ready, or the targetPort is wrong.',
    cure: "Get the backend running and ready, and see that it listens on the Service's targetPort.",
    visibleAs: 'service-without-endpoints',
  },
  'headless-service': {
    meaning: 'its Service is headless, so there is no address to dial.',
    cure: 'Create the Service again without clusterIP: None.',
  },
  'ca-bundle-unusable': {
    meaning: 'its caBundle is not a PEM certificate.',
    cure: RESTORE['ca-bundle-unusable'],
    visibleAs: 'ca-bundle-unusable',
  },
  'unknown-authority': {
    meaning: "its caBundle does not hold the CA of the backend's certificate.",
    cure: 'Put the CA that signed the serving certificate into caBundle. After a rotation, restart the backend so that it loads the new certificate.',
  },
  'certificate-expired': {
    meaning: 'a certificate has expired or is not valid yet.',
    cure: 'Renew the serving certificate, and the CA if that expired too. Then restart the backend.',
  },
  'certificate-name-mismatch': {
    meaning: "the backend's certificate is for another name.",
    cure: 'Issue the serving certificate for the host in the URL: SERVICE.NAMESPACE.svc for a Service.',
  },
  'certificate-without-san': {
    meaning: "the backend's certificate has no subject alternative name for that host.",
    cure: 'Issue the serving certificate with the host as a subject alternative name.',
  },
  'plain-http': {
    meaning: 'the backend answered without TLS.',
    cure: "Point the Service's targetPort at the backend's TLS port, not at its metrics or health port.",
  },
  timeout: {
    meaning: 'the backend did not answer in time.',
    cure: 'See whether the backend is overloaded, and whether a firewall or NetworkPolicy lets the control plane reach its port.',
  },
  unreachable: {
    meaning: 'the control plane has no route to the backend.',
    cure: 'Repair the network path or the DNS name between the control plane and the backend.',
  },
  'connection-dropped': {
    meaning: 'the backend dropped the connection.',
    cure: "Look for a panic or a restart in the backend's logs, and for a sidecar that intercepts its port or demands a client certificate.",
  },
  'path-not-found': {
    meaning: 'the backend does not serve that path.',
    cure: 'Bring the configuration and the backend to the same release, or correct the path.',
  },
  'invalid-response': {
    meaning: 'the backend did not answer with a valid AdmissionReview.',
    cure: 'See that the Service reaches the webhook and not another server, and that the handler returns the uid of the request.',
  },
  'service-missing': {
    meaning: 'its Service did not exist.',
    cure: RESTORE['service-missing'],
    visibleAs: 'service-missing',
  },
  'address-not-allowed': {
    meaning: "the control plane refuses to dial the backend's address.",
    cure: "Give the backend an address in the nodes' network, with hostNetwork or a load balancer. A managed control plane cannot reach an overlay network.",
  },
  'proxy-intercepted': {
    meaning: 'the call went to an HTTP proxy, which did not pass it on.',
    cure: "Add .svc and the Service and pod address ranges to NO_PROXY in the API server's environment, or the host if the webhook has a URL. Then restart the API server.",
  },
  'client-certificate-required': {
    meaning: 'the backend demands a client certificate, and got none that it accepts.',
    cure: "Turn off the client certificate check on the webhook's port, in the backend or its sidecar. Or give the API server a certificate for it, through --admission-control-config-file.",
  },
  'tls-handshake-failed': {
    meaning: 'the TLS handshake with the backend failed.',
    cure: 'See in its logs that the backend has loaded a valid serving certificate, that it demands no client certificate, and that it allows a TLS version and a cipher that the API server offers.',
  },
  'call-failed': {
    meaning: 'the text does not say why in a way that Hookscope knows.',
    cure: "Read the end of the error, and the backend's logs. Words that follow the URL may be the status text of an HTTP proxy: then add .svc to the API server's NO_PROXY.",
  },
} as const satisfies Record<string, CauseInfo>;

/** The codes that triage gives as its `cause`. They are part of the API. */
export const CAUSES = {
  ...FAILED_CALLS,
  denied: {
    meaning: 'The webhook is working: it looked at the request and denied it.',
    cure: "Do what the denial asks, or ask the webhook's owner for an exception.",
  },
  'policy-denied': {
    meaning: 'An admission policy denied the request. No webhook is involved.',
    cure: "Do what the denial asks, or ask the policy's owner for an exception.",
  },
  'dry-run-unsupported': {
    meaning: 'The webhook declares side effects, so the API server refuses dry runs that match it.',
    cure: 'Send the request without a dry run, or upgrade the project so that it declares sideEffects: None.',
  },
  'condition-error': {
    meaning:
      'A matchCondition failed to evaluate under failurePolicy Fail. The backend was never called.',
    cure: 'Guard the missing field in the condition with has().',
  },
  'patch-failed': {
    meaning:
      'A mutating webhook returned a patch that does not apply. The error does not say which.',
    cure: 'Give the object the field that the patch expects, or correct the handler.',
  },
  'patch-not-allowed': {
    meaning:
      'A mutating webhook returned a patch for a request that has no object, such as a DELETE. No failurePolicy covers that.',
    cure: "Take that operation out of the webhook's rules, or make the handler return no patch for it.",
  },
  'immutable-field-mutated': {
    meaning:
      'An update changed a part of a pod that cannot change. If the request did not, a mutating webhook did. The error does not say which.',
    cure: 'Make the webhook that changes pods run on CREATE only. If you changed the field yourself, create the pod again instead.',
  },
  'mutation-made-invalid': {
    meaning:
      'The pod failed validation, which runs after the mutators. If your manifest does not have this fault, a mutator added it. The error does not say which.',
    cure: 'Compare the field that the error names with your manifest. If that is right, upgrade or correct the mutator: an old one drops fields that it does not know, and one that runs twice adds duplicates.',
  },
  'pod-security-denied': {
    meaning:
      'Pod Security admission refused the pod: no webhook failed or denied it. It judges a pod after the mutating webhooks, so the fault may be in something that one of them added.',
    cure: "Correct what the error names: in the workload, or in the injector's settings if the workload has no such container or volume. Otherwise relax the namespace's pod-security.kubernetes.io/enforce label.",
  },
  'security-constraint-denied': {
    meaning:
      'No SecurityContextConstraints or PodSecurityPolicy allows the pod: no webhook failed or denied it. The fault may be in something that a mutating webhook added.',
    cure: "Let the pod's service account use a constraint or policy that allows what the error names, or take that out of the workload or the injector's settings.",
  },
  'quota-denied': {
    meaning:
      'A ResourceQuota or LimitRange refused the request: no webhook failed or denied it. It counts a pod after the mutating webhooks, so a container that one of them added may be the cause.',
    cure: "Set or lower the requests and limits that the error names: in the workload, or in the injector's settings if the workload has no such container. Otherwise raise the namespace's limit.",
  },
  'ca-bundle-rejected': {
    meaning:
      'The API server refused a CRD whose conversion caBundle is not a PEM certificate. No webhook was called.',
    cure: "Delete the placeholder caBundle, often Cg==, from the CRD's manifest, and let the CA injector write the field.",
  },
  'conversion-config-rejected': {
    meaning:
      "The API server refused a CRD whose conversion strategy and webhook settings do not agree. No webhook was called. Often the new manifest drops conversion, while a CA injector's caBundle stays in the live CRD.",
    cure: 'If conversion is meant to go, first migrate the stored objects. Then take the injection annotation off the live CRD, replace its whole spec.conversion with strategy None, and apply again. Otherwise give the manifest both strategy Webhook and a clientConfig.',
  },
  'stored-version-removed': {
    meaning:
      'The API server refused a CRD that drops a version in which objects may still be stored. No webhook was called.',
    cure: 'Keep that version in spec.versions for now. Rewrite every object so that it is stored in the new version, and only then take the old one out of status.storedVersions.',
  },
  'apply-conflict': {
    meaning:
      "A server-side apply would change a webhook's field that another manager owns. No webhook was called.",
    cure: 'Leave that field out of the manifest, or stop the other manager from writing it. --force-conflicts lasts only until that manager writes it again.',
  },
  'request-timeout': {
    meaning:
      'The whole request ran out of time. Slow webhooks can cause that, but so can etcd, and the error names no webhook.',
    cure: 'Find the slow backend by its observed traffic, and restore it.',
  },
  'call-slow': {
    meaning:
      'The API server traced a call to the webhook because it was slow. The trace does not say that the call failed.',
    cure: 'Give the backend more CPU or more replicas, or narrow the rules so that it sees fewer requests.',
  },
  'conversion-failed': {
    meaning:
      "A CRD's conversion webhook failed. It is not an admission webhook, so no failurePolicy or selector helps.",
    cure: 'Restore the conversion backend.',
  },
  unrecognized: {
    meaning:
      'Hookscope finds no admission error in this text. Paste the whole message, including any part such as "failed calling webhook".',
    cure: '',
  },
} as const satisfies Record<string, CauseInfo>;

export type Cause = keyof typeof CAUSES;

/** Each narrows a cause, and replaces what it says. They are part of the API. */
export const DETAILS = {
  'tunnel-down': {
    meaning: 'the tunnel from the control plane to the nodes did not carry the call.',
    cure: "Get the tunnel's agents running and connected: usually konnectivity-agent in kube-system, whose own pods a webhook may be blocking. If other webhooks and kubectl logs work, look for a NetworkPolicy between the agents and the backend.",
  },
  'dns-failed': {
    meaning: "the control plane could not resolve the backend's host name.",
    cure: "Correct the host in clientConfig, or the DNS of the control plane. The API server does not use the cluster's DNS, so name a Service under service, not in a url.",
  },
  'wrong-server': {
    meaning: 'the certificate is for an unrelated name, so another server probably answered.',
    cure: "If the name is a node's, the kubelet answered: move the backend and the Service's targetPort off port 10250. Otherwise find what else holds that port or is selected by the Service. A new certificate helps only if the backend itself served this one.",
  },
  'caller-gave-up': {
    meaning: 'the request was cancelled before the backend answered.',
    cure: 'If it happens often, see whether the backend is slow or cannot be reached, or whether the client has a very short timeout.',
  },
  'call-rejected': {
    meaning: 'the backend rejected the call with a 4xx status, and gave no verdict.',
    cure: 'See that the path leads to the webhook, that nothing in front of it asks for credentials, and that it understands the first of admissionReviewVersions.',
  },
  'policy-misconfigured': {
    meaning:
      'An admission policy could not be evaluated, so it refuses every request that it matches. Changing the object will not help.',
    cure: "Create the object that the binding's paramRef names, install the CRD of the policy's paramKind, or correct the expression that the error names.",
  },
  'namespace-terminating': {
    meaning:
      'An admission policy lacks its parameters, which are deleted with their namespace. It now refuses the deletion of what is left there.',
    cure: 'Nothing can be created in a terminating namespace. Make the binding leave that namespace out, or set its parameterNotFoundAction to Allow, until the namespace is gone.',
  },
  'expression-error': {
    meaning:
      'An expression of an admission policy failed to evaluate, and under failurePolicy Fail that refuses the request. It is a fault of the policy, and no verdict on the object.',
    cure: "Have the policy's owner correct the expression that the error quotes. Usually it reads an optional field without has(), or reads object on a DELETE.",
  },
  'delete-denied': {
    meaning: 'A webhook or policy that works denied a deletion.',
    cure: 'Do first what the denial asks, such as removing what still uses the object or lifting its protection. Otherwise ask its owner to let the deletion pass.',
  },
  'eviction-denied': {
    meaning: 'A webhook or policy that works denied the eviction of a pod, which holds up a drain.',
    cure: 'Some deny an eviction while they move the pod themselves, so let the drain try again. If it lasts, do what the denial asks, or ask its owner to let evictions pass.',
  },
  'garbage-collector-denied': {
    meaning:
      'A webhook or policy that works denied a write by the garbage collector, so a deletion cannot finish. The collector only deletes objects, and removes finalizers and owner references.',
    cure: 'Have its owner let system:serviceaccount:kube-system:generic-garbage-collector pass, or skip objects that have a deletionTimestamp. The collector tries again by itself.',
  },
  'objects-unreadable': {
    meaning:
      'Objects are stored in a version that their CRD no longer lists, so they cannot be read. No webhook was called.',
    cure: 'Put that version back into spec.versions, with its conversion. Rewrite or delete every object, and only then drop the version again.',
  },
  'managed-fields-stale': {
    meaning:
      "An object's managedFields name a version that its CRD no longer lists, so server-side apply fails. No webhook was called.",
    cure: "Remove the entries with that apiVersion from the object's metadata.managedFields. Migrating storage does not clean them.",
  },
} as const satisfies Record<string, Partial<CauseInfo>>;

export type Detail = keyof typeof DETAILS;

/** Why a request failed. */
export interface ErrorReason {
  readonly cause: Cause;
  readonly detail?: Detail;
}

export function infoOn({ cause, detail }: ErrorReason): CauseInfo {
  return { ...CAUSES[cause], ...(detail && DETAILS[detail]) };
}

export function isDenial(cause: Cause): boolean {
  return cause === 'denied' || cause === 'policy-denied';
}

export function isFailedCall(cause: Cause): boolean {
  return cause in FAILED_CALLS;
}
