import { describeView, WEBHOOK } from './fixtures/cases';
import { trafficOf } from '@/lib/questions/traffic/traffic';
import { trafficView } from './traffic';

const METRICS = `apiserver_admission_webhook_request_total{name="${WEBHOOK}",type="admit"} 3
apiserver_admission_webhook_request_total{name="${WEBHOOK}",type="validating"} 7`;
const context = { traffic: async (ref) => trafficOf(METRICS, ref) };

describeView("a webhook's traffic", trafficView, {
  'is that of its type': {
    context,
    query: { name: WEBHOOK, type: 'validating' },
    shows: { calls: 7 },
  },
  'is the mutating one, if no type is given': {
    context,
    query: { name: WEBHOOK },
    shows: { calls: 3 },
  },
  'is none for another name': { context, query: { name: 'other.acme.dev' }, shows: { calls: 0 } },
  'refuses an unknown type': { context, query: { type: 'admit' }, refuses: '"admit"' },
});
