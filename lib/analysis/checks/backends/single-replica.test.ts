import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { endpointSlice, mutating, validator, webhook } from '@/lib/model/examples/builders';
import { singleReplica } from './single-replica';

const one = endpointSlice({ ready: 1, unready: 1 });

describeCheck(singleReplica, {
  'one ready endpoint behind two webhooks': {
    given: [validator(), mutating([webhook()]), one],
    finds: [{ severity: 'info' }],
  },
  'one pod in two address families': {
    given: [
      validator(),
      one,
      {
        ...one,
        metadata: { ...one.metadata, name: 'six' },
        addressType: 'IPv6',
        endpoints: [{ addresses: ['2001:db8::1'] }],
      },
    ],
    finds: [{ severity: 'info' }],
  },
  two: { given: [validator()], finds: [] },
  none: { given: [validator(), endpointSlice({ ready: 0 })], finds: [] },
  'failing open': { given: [validator({ failurePolicy: 'Ignore' }), one], finds: [] },
});
