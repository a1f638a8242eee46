import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  endpointSlice,
  mutating,
  service,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { serviceWithoutEndpoints } from './service-without-endpoints';

const unready = endpointSlice({ ready: 0, unready: 2 });

describeCheck(serviceWithoutEndpoints, {
  'none is ready, behind two webhooks': {
    given: [validator(), mutating([webhook({ failurePolicy: 'Ignore' })]), unready],
    finds: [{ severity: 'critical', message: 'are refused' }],
  },
  'failing open': {
    given: [validator({ failurePolicy: 'Ignore' }), unready],
    finds: [{ severity: 'warning', message: 'pass unchecked' }],
  },
  'failing closed on nothing': {
    given: [validator({ rules: [] }), unready],
    finds: [{ severity: 'warning', message: 'No request matches' }],
  },
  'one is ready': { given: [validator(), endpointSlice({ ready: 1, unready: 1 })], finds: [] },
  'ready only for another port': {
    given: [validator(), endpointSlice({ portName: 'metrics' })],
    finds: [{ severity: 'critical' }],
  },
  'an ExternalName Service': {
    given: [validator(), service({ type: 'ExternalName' }), unready],
    finds: [],
  },
});
