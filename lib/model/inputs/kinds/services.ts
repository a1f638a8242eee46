import type { InputKind } from '@/lib/model/inputs/input-kind';
import type { KubeObject, Labels } from '@/lib/model/inputs/kubernetes';
import { byName } from '@/lib/model/inputs/scopes';
import { identityOf, lastWriteOf } from '@/lib/model/inputs/trimming';

export interface ServiceObject extends KubeObject<'Service'> {
  readonly spec?: {
    readonly type?: string;
    readonly selector?: Labels;
    readonly ports?: readonly {
      readonly name?: string;
      readonly port: number;
      readonly targetPort?: number | string;
    }[];
  };
}

export const services: InputKind<ServiceObject, 'services'> = {
  group: '',
  kind: 'Service',
  namespaced: true,
  list: 'services',
  chartValue: 'backends',
  scope: { ...byName(({ backends }) => backends), merged: () => ({}) },
  trim: ({ metadata, spec }) => ({
    metadata: {
      ...identityOf(metadata),
      ...lastWriteOf(metadata),
      creationTimestamp: metadata.creationTimestamp,
    },
    spec: {
      type: spec?.type,
      selector: spec?.selector,
      ports: spec?.ports?.map(({ name, port, targetPort }) => ({ name, port, targetPort })),
    },
  }),
  shape: ({ object, some, list, text, int, intOrText, labels, header }) =>
    object({
      ...header,
      spec: some({
        type: text,
        selector: labels,
        ports: list(object({ name: text.optional(), port: int, targetPort: intOrText.optional() })),
      }),
    }),
};
