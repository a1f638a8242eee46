// Commands that only read. Names from a cluster are joined to a prefix, so none can pass as a flag.
import { SERVICE_NAME_LABEL } from '@/lib/model/snapshot/objects';
import type { ServiceRef, WebhookRef, WebhookType } from '@/lib/model/snapshot/snapshot';
import { configurationArgument } from './commands';
import type { Kubectl } from './kubectl';

export function showConfiguration(kubectl: Kubectl, type: WebhookType, name: string): string {
  return kubectl('get', configurationArgument(type, name), '-o', 'yaml', '--show-managed-fields');
}

export function showWebhook(
  kubectl: Kubectl,
  { type, configuration, webhook }: WebhookRef,
): string {
  const output = `jsonpath={.webhooks[?(@.name=="${webhook}")]}`;
  return kubectl('get', configurationArgument(type, configuration), '-o', output);
}

export function showCrd(kubectl: Kubectl, name: string): string {
  return kubectl('get', `customresourcedefinition/${name}`, '-o', 'yaml');
}

export function showSystemPods(kubectl: Kubectl): string {
  return kubectl('--namespace=kube-system', 'get', 'pods', '-o', 'wide');
}

export function showEndpoints(kubectl: Kubectl, service: ServiceRef): string {
  const selector = `--selector=${SERVICE_NAME_LABEL}=${service.name}`;
  return [
    kubectl(`--namespace=${service.namespace}`, 'get', 'endpointslices', selector),
    kubectl(`--namespace=${service.namespace}`, 'get', 'services,pods', '-o', 'wide'),
  ].join('\n');
}

/** In every namespace, because the wrong namespace is the usual slip. */
export function showCertificates(kubectl: Kubectl): string {
  return kubectl('get', 'certificates.cert-manager.io', '--all-namespaces', '-o', 'wide');
}
