import type { AsOf } from '@/lib/questions/changes/history';
import { clusterStatus, type ClusterStatus } from './clusters';
import { defineView } from './view';

export interface MomentView {
  readonly status: ClusterStatus;
  readonly asOf?: AsOf;
}

/** What the header and the banners say of the cluster, on a page that shows the past. */
export const momentView = defineView({
  parameters: {},
  needsAnyOf: [],
  build({ analysis, asOf }): MomentView {
    return { status: clusterStatus(analysis), asOf };
  },
});
