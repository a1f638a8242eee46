import { RESTORE, type FaultCause } from './faults';

/** What can let a request through while its cause remains. */
export type Escape = 'exclude' | 'fail-open' | 'delete';

export interface CauseInfo {
  /** Completes "The API server could not call the webhook:", or stands alone for other errors. */
  readonly meaning: string;
  readonly cure: string;
  readonly escapes: readonly Escape[];
  /** For a failed call: text that the error holds, any one of which shows this cause. */
  readonly signs?: readonly string[];
  /** The fault that Hookscope would see in the cluster's objects while this cause lasts. */
  readonly visibleAs?: FaultCause;
}

const ANY: readonly Escape[] = ['exclude', 'fail-open', 'delete'];

/** The codes that triage gives as its `cause`. They are part of the API. */
export const CAUSES = {
  'backend-error': {
    signs: ['an error on the server ('],
    meaning: 'the backend answered with a server error.',
    cure: "Read the backend's logs for the failing handler.",
    escapes: ANY,
  },
  'service-port-mismatch': {
    signs: ['no service port'],
    meaning: 'its Service does not have that port.',
    cure: RESTORE['service-port-mismatch'],
    escapes: ANY,
    visibleAs: 'service-port-mismatch',
  },
  'no-endpoints': {
    signs: ['no endpoints available'],
    meaning: 'its Service had no ready endpoints.',
    cure: RESTORE['service-without-endpoints'],
    escapes: ANY,
    visibleAs: 'service-without-endpoints',
  },
  'connection-refused': {
    signs: ['connection refused'],
    meaning: 'nothing was listening. Either no pod was ready, or the targetPort is wrong.',
    cure: "Get the backend running and ready, and see that it listens on the Service's targetPort.",
    escapes: ANY,
    visibleAs: 'service-without-endpoints',
  },
  'headless-service': {
    signs: ['cannot route to service with ClusterIP'],
    meaning: 'its Service is headless, so there is no address to dial.',
    cure: 'Create the Service again without clusterIP: None.',
    escapes: ANY,
  },
  'ca-bundle-unusable': {
    signs: ['unable to load root certificates', 'as PEM block'],
    meaning: 'its caBundle is not a PEM certificate.',
    cure: RESTORE['ca-bundle-unusable'],
    escapes: ANY,
    visibleAs: 'ca-bundle-unusable',
  },
  'unknown-authority': {
    signs: ['signed by unknown authority'],
    meaning: "its caBundle does not hold the CA of the backend's certificate.",
    cure: 'Put the CA that signed the serving certificate into caBundle. After a rotation, restart the backend so that it loads the new certificate.',
    escapes: ANY,
  },
  'certificate-expired': {
    signs: ['certificate has expired'],
    meaning: 'a certificate has expired or is not valid yet.',
    cure: 'Renew the serving certificate, and the CA if that expired too. Then restart the backend.',
    escapes: ANY,
  },
  'certificate-name-mismatch': {
    signs: ['certificate is valid for', 'certificate is not valid for any names'],
    meaning: "the backend's certificate is for another name.",
    cure: 'Issue the serving certificate for the host in the URL: SERVICE.NAMESPACE.svc for a Service.',
    escapes: ANY,
  },
  'certificate-without-san': {
    signs: ['legacy Common Name', 'contain any IP SANs'],
    meaning: "the backend's certificate has no subject alternative name for that host.",
    cure: 'Issue the serving certificate with the host as a subject alternative name.',
    escapes: ANY,
  },
  'plain-http': {
    signs: ['HTTP response to HTTPS client', 'does not look like a TLS handshake'],
    meaning: 'the backend answered without TLS.',
    cure: "Point the Service's targetPort at the backend's TLS port, not at its metrics or health port.",
    escapes: ANY,
  },
  timeout: {
    signs: [
      'context deadline exceeded',
      'i/o timeout',
      'Client.Timeout exceeded',
      'TLS handshake timeout',
    ],
    meaning: 'the backend did not answer in time.',
    cure: 'See whether the backend is overloaded, and whether a firewall or NetworkPolicy lets the control plane reach its port.',
    escapes: ANY,
  },
  unreachable: {
    signs: ['no route to host', 'no such host', 'network is unreachable', 'No agent available'],
    meaning: 'the control plane has no route to the backend.',
    cure: 'Repair the network path or the DNS name between the control plane and the backend.',
    escapes: ANY,
  },
  'connection-dropped': {
    signs: [': EOF', 'unexpected EOF', 'connection reset', 'connection lost'],
    meaning: 'the backend dropped the connection.',
    cure: "Look for a panic or a restart in the backend's logs, and for a sidecar that intercepts its port.",
    escapes: ANY,
  },
  'path-not-found': {
    signs: ['could not find the requested resource'],
    meaning: 'the backend does not serve that path.',
    cure: 'Bring the configuration and the backend to the same release, or correct the path.',
    escapes: ANY,
  },
  'invalid-response': {
    signs: ["couldn't get version/kind", 'invalid webhook response', 'json parse error'],
    meaning: 'the backend did not answer with a valid AdmissionReview.',
    cure: 'See that the Service reaches the webhook and not another server, and that the handler returns the uid of the request.',
    escapes: ANY,
  },
  'service-missing': {
    signs: ['" not found'],
    meaning: 'its Service did not exist.',
    cure: RESTORE['service-missing'],
    escapes: ANY,
    visibleAs: 'service-missing',
  },
  'call-failed': {
    meaning: 'the text does not say why in a way that Hookscope knows.',
    cure: "Read the end of the error, and the backend's logs.",
    escapes: ANY,
  },
  denied: {
    meaning: 'The webhook is working: it looked at the request and denied it.',
    cure: "Change the object as the denial asks, or ask the webhook's owner for an exception.",
    escapes: ['exclude'],
  },
  'policy-denied': {
    meaning: 'An admission policy denied the request. No webhook is involved.',
    cure: "Change the object as the denial asks, or ask the policy's owner for an exception.",
    escapes: [],
  },
  'dry-run-unsupported': {
    meaning: 'The webhook declares side effects, so the API server refuses dry runs that match it.',
    cure: 'Send the request without a dry run, or upgrade the project so that it declares sideEffects: None.',
    escapes: ['exclude'],
  },
  'condition-error': {
    meaning:
      'A matchCondition failed to evaluate under failurePolicy Fail. The backend was never called.',
    cure: 'Guard the missing field in the condition with has().',
    escapes: ANY,
  },
  'patch-failed': {
    meaning:
      'A mutating webhook returned a patch that does not apply. The error does not say which.',
    cure: 'Give the object the field that the patch expects, or correct the handler.',
    escapes: ['exclude', 'delete'],
  },
  'request-timeout': {
    meaning:
      'The whole request ran out of time. Slow webhooks can cause that, but so can etcd, and the error names neither.',
    cure: 'Find the slow backend by its observed traffic, and restore it.',
    escapes: ['exclude', 'delete'],
  },
  'conversion-failed': {
    meaning:
      "A CRD's conversion webhook failed. It is not an admission webhook, so no failurePolicy or selector helps.",
    cure: 'Restore the conversion backend.',
    escapes: [],
  },
  unrecognized: {
    meaning:
      'Hookscope finds no admission error in this text. Paste the whole message, including any part such as "failed calling webhook".',
    cure: '',
    escapes: [],
  },
} as const satisfies Record<string, CauseInfo>;

export type Cause = keyof typeof CAUSES;

/** Each narrows one cause, and replaces what it says. They are part of the API. */
export const DETAILS = {
  'tunnel-down': {
    of: 'unreachable',
    signs: ['No agent available'],
    meaning: 'the tunnel from the control plane to the nodes did not carry the call.',
    cure: "Get the tunnel's agents running, such as konnectivity-agent in kube-system.",
  },
  'dns-failed': {
    of: 'unreachable',
    signs: ['no such host'],
    meaning: "the control plane could not resolve the backend's host name.",
    cure: 'Correct the host in clientConfig, or the DNS that the API server uses.',
  },
} as const satisfies Record<string, Partial<CauseInfo> & { of: Cause }>;

export type Detail = keyof typeof DETAILS;

/** Why a request failed. */
export interface Reason {
  readonly cause: Cause;
  readonly detail?: Detail;
}

export function infoOn({ cause, detail }: Reason): CauseInfo {
  return { ...CAUSES[cause], ...(detail && DETAILS[detail]) };
}

export function isFailedCall(cause: Cause): boolean {
  return cause === 'call-failed' || 'signs' in CAUSES[cause];
}
