import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { validator } from '@/lib/model/examples/builders';
import { competingManagers } from './competing-managers';

const HELM = { 'meta.helm.sh/release-name': 'shop' };
const ARGO_CD = { 'argocd.argoproj.io/instance': 'shop' };
const FLUX = { 'helm.toolkit.fluxcd.io/name': 'shop' };

describeCheck(competingManagers, {
  'Argo CD and Flux': {
    given: [validator({}, { labels: { ...ARGO_CD, ...FLUX } })],
    finds: [
      {
        severity: 'warning',
        message: 'Argo CD application shop and Flux HelmRelease shop',
        withheld: 'belongs in the installers',
      },
    ],
  },
  'Helm and OLM': {
    given: [validator({}, { annotations: HELM, labels: { 'olm.owner': 'shop.v1' } })],
    finds: [{ message: 'OLM operator shop.v1' }],
  },
  'Helm under Argo CD': {
    given: [validator({}, { annotations: HELM, labels: ARGO_CD })],
    finds: [],
  },
  'Helm under Flux': { given: [validator({}, { annotations: HELM, labels: FLUX })], finds: [] },
  'a managed add-on': {
    given: [
      validator(
        {},
        { annotations: HELM, labels: { ...FLUX, 'addonmanager.kubernetes.io/mode': 'Reconcile' } },
      ),
    ],
    finds: [],
  },
});
