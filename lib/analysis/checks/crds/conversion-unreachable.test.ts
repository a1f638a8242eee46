import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { clientConfig, crd, endpointSlice, version } from '@/lib/model/examples/builders';
import { conversionUnreachable } from './conversion-unreachable';

const gone = clientConfig({ app: 'legacy' });

describeCheck(conversionUnreachable, {
  'two CRDs share the missing Service': {
    given: [crd({ conversion: gone }), crd({ kind: 'Gadget', conversion: gone })],
    finds: [{ severity: 'critical', message: 'Requests in v1beta1 fail', withheld: 'drop fields' }],
  },
  'one served version': {
    given: [crd({ conversion: gone, versions: [version('v1')] })],
    finds: [{ severity: 'warning', message: 'No served version needs conversion' }],
  },
  'the wrong port': {
    given: [crd({ conversion: clientConfig({ port: 9443 }) })],
    finds: [{ message: 'no port 9443' }],
  },
  'no endpoints': {
    given: [crd({ conversion: clientConfig() }), endpointSlice({ ready: 0 })],
    finds: [{ message: 'no ready endpoints' }],
  },
  'a placeholder bundle': {
    given: [crd({ conversion: clientConfig({ caBundle: 'Cg==' }) })],
    finds: [{ message: 'no PEM certificate' }],
  },
  'a URL': { given: [crd({ conversion: { url: 'https://hooks.acme.dev/convert' } })], finds: [] },
});
