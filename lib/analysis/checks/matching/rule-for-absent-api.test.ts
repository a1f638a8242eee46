import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, rule, validating, validator, webhook } from '@/lib/model/examples/builders';
import { ruleForAbsentApi } from './rule-for-absent-api';

const forRay = (resource: string) =>
  webhook({
    name: `${resource}.shop.acme.dev`,
    rules: [rule({ apiGroups: ['ray.io'], resources: [resource] })],
  });

describeCheck(ruleForAbsentApi, {
  'one finding for each configuration': {
    given: [validating([forRay('rayjobs'), forRay('rayclusters')])],
    finds: [{ severity: 'info', message: '2 rules for resources that are not installed' }],
  },
  'the API is installed': {
    given: [validating([forRay('rayjobs')]), crd({ group: 'ray.io', kind: 'RayJob' })],
    finds: [],
  },
  'a slip belongs to rule-matches-nothing': {
    given: [validator({ rules: [rule({ resources: ['widget'] })] })],
    finds: [],
  },
  'manifests cannot say what is installed': {
    given: [validating([forRay('rayjobs')])],
    complete: false,
    finds: [{ message: 'these manifests do not define' }],
  },
});
