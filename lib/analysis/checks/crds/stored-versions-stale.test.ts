import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, version } from '@/lib/model/examples/builders';
import { storedVersionsStale } from './stored-versions-stale';

const storedVersions = ['v1beta1', 'v1'];

describeCheck(storedVersionsStale, {
  'an old version that is served': {
    given: [crd({ storedVersions })],
    finds: [{ severity: 'info', withheld: 'unreadable' }],
  },
  'an old version that is not served': {
    given: [
      crd({ storedVersions, versions: [version('v1beta1', { served: false }), version('v1')] }),
    ],
    finds: [{ severity: 'warning', message: 'stored as v1beta1' }],
  },
  'the storage version alone': { given: [crd({ storedVersions: ['v1'] })], finds: [] },
});
