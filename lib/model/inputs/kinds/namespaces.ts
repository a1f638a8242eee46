import type { InputKind } from '@/lib/model/inputs/input-kind';
import type { KubeObject } from '@/lib/model/inputs/kubernetes';
import { identityOf } from '@/lib/model/inputs/trimming';

export type NamespaceObject = KubeObject<'Namespace'>;

export const namespaces: InputKind<NamespaceObject> = {
  group: '',
  kind: 'Namespace',
  namespaced: false,
  canOwn: true,
  chartValue: 'always',
  scope: 'whole-cluster',
  trim: ({ metadata }) => ({ metadata: { ...identityOf(metadata), labels: metadata.labels } }),
  shape: ({ object, header }) => object(header),
};
