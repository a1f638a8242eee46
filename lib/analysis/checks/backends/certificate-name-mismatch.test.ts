import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { certificate, validator } from '@/lib/model/examples/builders';
import { INJECT_CA_FROM } from '@/lib/model/snapshot/objects';
import { certificateNameMismatch } from './certificate-name-mismatch';

const injected = { annotations: { [INJECT_CA_FROM]: 'shop-system/shop-webhook' } };
const issuedFor = (dnsName: string) => [validator({}, injected), certificate({ dnsName })];

describeCheck(certificateNameMismatch, {
  'only the fully qualified name': {
    given: issuedFor('shop-webhook.shop-system.svc.cluster.local'),
    finds: [{ severity: 'critical', summary: 'Add shop-webhook.shop-system.svc' }],
  },
  'failing open': {
    given: [
      validator({ failurePolicy: 'Ignore' }, injected),
      certificate({ dnsName: 'other.svc' }),
    ],
    finds: [{ severity: 'warning' }],
  },
  'a wildcard for the Service': { given: issuedFor('*.shop-system.svc'), finds: [] },
  'a wildcard for two labels': { given: issuedFor('*.svc'), finds: [{ severity: 'critical' }] },
  'a CA, which has no names': {
    given: [validator({}, injected), { ...certificate(), spec: {} }],
    finds: [],
  },
});
