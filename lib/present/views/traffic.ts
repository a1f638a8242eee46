import type { Traffic } from '@/lib/questions/traffic/traffic';
import { subjectName, webhookType } from './parameters';
import { defineView } from './view';

export const trafficView = defineView({
  parameters: { name: subjectName, type: webhookType },
  needsAnyOf: [],
  build: ({ traffic }, { name, type = 'mutating' }): Promise<Traffic> =>
    traffic({ webhook: name, type }),
});
