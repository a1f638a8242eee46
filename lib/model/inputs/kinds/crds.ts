import type { InputKind } from '@/lib/model/inputs/input-kind';
import { inSpec, withManagersOf } from '@/lib/model/inputs/managed-fields';
import { isInjection, trimCrd, type CrdObject } from '@/lib/model/inputs/trim-crd';
import { isInstallerAnnotation, onlyKeys } from '@/lib/model/inputs/trimming';

export type { Schema } from '@/lib/model/inputs/schema';
export type { CrdObject, CrdVersionManifest } from '@/lib/model/inputs/trim-crd';

export const customresourcedefinitions: InputKind<CrdObject> = {
  group: 'apiextensions.k8s.io',
  kind: 'CustomResourceDefinition',
  namespaced: false,
  required: true,
  canOwn: true,
  chartValue: 'always',
  scope: 'whole-cluster',
  trim: (crd) => ({
    metadata: Object.assign(withManagersOf(crd.metadata, inSpec('versions', 'conversion')), {
      annotations: onlyKeys(
        crd.metadata.annotations,
        (key) => isInjection(key) || isInstallerAnnotation(key),
      ),
    }),
    ...trimCrd(crd),
  }),
  shape(kit, version) {
    const { fields, object, some, list, oneOf, text, texts, flag, unread, clientConfig } = kit;
    const scope = oneOf(['Namespaced', 'Cluster']);
    const strategy = oneOf(['None', 'Webhook']).optional();
    const validation = fields({ openAPIV3Schema: unread }).optional();
    const subresources = fields({ status: object({}), scale: object({}) })
      .partial()
      .optional();
    const versions = list(
      fields({
        name: text,
        served: flag.optional(),
        storage: flag.optional(),
        deprecated: flag.optional(),
        schema: validation,
        subresources,
        deprecationWarning: unread,
        additionalPrinterColumns: unread,
        selectableFields: unread,
      }),
    );
    const v1 = {
      scope,
      versions,
      conversion: fields({
        strategy,
        webhook: fields({ clientConfig, conversionReviewVersions: texts }).partial().optional(),
      }).optional(),
    };
    const v1beta1 = {
      scope: scope.optional(),
      version: text.optional(),
      versions: versions.optional(),
      validation,
      subresources,
      conversion: fields({
        strategy,
        webhookClientConfig: clientConfig.optional(),
        conversionReviewVersions: texts.optional(),
      }).optional(),
      additionalPrinterColumns: unread,
      selectableFields: unread,
    };
    return fields({
      ...kit.header,
      spec: fields({
        group: text,
        names: fields({
          plural: text,
          kind: text,
          singular: text.optional(),
          shortNames: texts.optional(),
          listKind: unread,
          categories: unread,
        }),
        preserveUnknownFields: flag.optional(),
        ...(version === 'v1beta1' ? v1beta1 : v1),
      }),
      status: some({ storedVersions: texts, conditions: kit.conditions }),
    });
  },
};
