import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, mutating, podRule, validator, webhook } from '@/lib/model/examples/builders';
import { nameContradictsWebhook } from './name-contradicts-webhook';

const mutator = (name: string) => mutating([webhook({ name })]);

describeCheck(nameContradictsWebhook, {
  'a mutator named validate': {
    given: [mutator('validate.shop.acme.dev')],
    finds: [{ severity: 'info', message: 'like a validating webhook' }],
  },
  'a validator named with m and its kind': {
    given: [validator({ name: 'mwidget.kb.io' })],
    finds: [{ message: 'like a mutating webhook' }],
  },
  'a name that says both': { given: [mutator('mutate-and-validate.shop.acme.dev')], finds: [] },
  'a validator named default': { given: [validator({ name: 'default.shop.acme.dev' })], finds: [] },
  'another installed kind': {
    given: [validator({ name: 'vgadget.kb.io' }), crd({ kind: 'Gadget' })],
    finds: [{ message: 'named after Gadget' }],
  },
  'a kind that is not installed': { given: [validator({ name: 'vgadget.kb.io' })], finds: [] },
  'a built-in kind used as a word': {
    given: [
      mutating([webhook({ name: 'namespace.sidecar-injector.istio.io', rules: [podRule()] })]),
    ],
    finds: [],
  },
});
