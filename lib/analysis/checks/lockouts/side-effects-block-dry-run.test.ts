import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { endpointSlice, validator } from '@/lib/model/examples/builders';
import { sideEffectsBlockDryRun } from './side-effects-block-dry-run';

describeCheck(sideEffectsBlockDryRun, {
  Some: {
    given: [validator({ sideEffects: 'Some' })],
    finds: [{ severity: 'info', withheld: 'does have side effects' }],
  },
  'Unknown, even while it is down': {
    given: [validator({ sideEffects: 'Unknown' }), endpointSlice({ ready: 0 })],
    finds: [{ severity: 'info' }],
  },
  NoneOnDryRun: { given: [validator({ sideEffects: 'NoneOnDryRun' })], finds: [] },
});
