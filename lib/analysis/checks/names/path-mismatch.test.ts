import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  clientConfig,
  crd,
  mutating,
  podRule,
  rule,
  validating,
  webhook,
} from '@/lib/model/examples/builders';
import { pathMismatch } from './path-mismatch';

const calling = (path: string, rules = [rule()]) =>
  webhook({ clientConfig: clientConfig({ path }), rules });

describeCheck(pathMismatch, {
  'a mutating path on a validator': {
    given: [validating([calling('/mutate-shop-acme-dev-v1-widget')])],
    finds: [
      { severity: 'warning', message: 'a mutating handler', withheld: 'every request fails' },
    ],
  },
  'a mutating path on a mutator': {
    given: [mutating([calling('/mutate-shop-acme-dev-v1-widget')])],
    finds: [],
  },
  'a path that is not generated': { given: [validating([calling('/mutate')])], finds: [] },
  'another installed kind': {
    given: [validating([calling('/validate-shop-acme-dev-v1-gadget')]), crd({ kind: 'Gadget' })],
    finds: [{ message: 'the handler for Gadget' }],
  },
  'a kind that is not installed': {
    given: [validating([calling('/validate-shop-acme-dev-v1-gadget')])],
    finds: [],
  },
  'another core kind': {
    given: [validating([calling('/validate-core-v1-service', [podRule()])])],
    finds: [{ message: 'the handler for Service' }],
  },
});
