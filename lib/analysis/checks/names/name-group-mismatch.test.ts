import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, rule, validator } from '@/lib/model/examples/builders';
import { nameGroupMismatch } from './name-group-mismatch';

const gadgets = crd({ kind: 'Gadget', group: 'infra.shop.acme.dev' });
const named = (name: string) =>
  validator({
    name,
    rules: [rule({ apiGroups: ['infra.shop.acme.dev'], resources: ['gadgets'] })],
  });

describeCheck(nameGroupMismatch, {
  'a label dropped': {
    given: [gadgets, named('check.gadget.infra.acme.dev')],
    finds: [
      {
        severity: 'warning',
        message: 'Did you mean check.gadget.infra.shop.acme.dev?',
        withheld: 'adds the old webhook back',
      },
    ],
  },
  'a label added, after the plural': {
    given: [gadgets, named('gadgets.infra.x.shop.acme.dev')],
    finds: [{ severity: 'warning' }],
  },
  'a label changed, after v and the kind': {
    given: [gadgets, named('vgadget.infra.store.acme.dev')],
    finds: [{ severity: 'warning' }],
  },
  'the right group': { given: [gadgets, named('check.gadget.infra.shop.acme.dev')], finds: [] },
  'another first label': { given: [gadgets, named('gadget.core.shop.acme.dev')], finds: [] },
  'another domain': { given: [gadgets, named('gadget.infra.shop.acme.io')], finds: [] },
  'two labels apart': { given: [gadgets, named('gadget.infra.a.b.acme.dev')], finds: [] },
  'no resource in the name': { given: [gadgets, named('check.infra.acme.dev')], finds: [] },
  'the group is not installed': { given: [named('check.gadget.infra.acme.dev')], finds: [] },
});
