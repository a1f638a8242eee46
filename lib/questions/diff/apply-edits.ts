import type { Edit } from '@/lib/analysis/fixes/fix';
import type { Capture } from '@/lib/model/snapshot/capture';
import type { ClusterObject, ConfigurationObject } from '@/lib/model/snapshot/objects';
import { configurationKind } from '@/lib/model/snapshot/snapshot';

function applyEdit(object: ConfigurationObject, edit: Edit): ConfigurationObject[] {
  switch (edit.action) {
    case 'delete':
      return [];
    case 'patch':
      return [
        {
          ...object,
          webhooks: object.webhooks?.map((each) =>
            each.name === edit.webhook ? { ...each, ...edit.set } : each,
          ),
        },
      ];
    case 'remove-owner': {
      const ownerReferences = object.metadata.ownerReferences?.filter(
        ({ uid }) => uid !== edit.uid,
      );
      return [{ ...object, metadata: { ...object.metadata, ownerReferences } }];
    }
  }
}

/** The cluster as it would be after running the commands of a fix. */
export function applyEdits(capture: Capture, edits: readonly Edit[]): Capture {
  const apply = (objects: readonly ClusterObject[], edit: Edit): ClusterObject[] =>
    objects.flatMap((object) => {
      const isTarget =
        object.kind === configurationKind(edit.type) && object.metadata.name === edit.configuration;
      return isTarget ? applyEdit(object as ConfigurationObject, edit) : [object];
    });
  return { ...capture, objects: edits.reduce(apply, capture.objects) };
}
