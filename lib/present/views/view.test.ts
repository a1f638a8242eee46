import { expect } from 'vitest';
import { describeView } from './fixtures/cases';
import * as z from 'zod';
import { commaList, searchText, toggle, webhookType } from './parameters';
import { defineView } from './view';

const echo = defineView({
  parameters: {
    q: searchText,
    type: webhookType,
    all: toggle,
    open: commaList,
    limit: z.coerce.number().optional(),
  },
  needsAnyOf: ['services', 'namespaces'],
  build: (_, parameters) => parameters,
});

describeView('the parameters of a view', echo, {
  'have defaults': { shows: { q: '', all: false, open: [] } },
  'are typed': {
    query: { q: ' Pod ', all: 'true', open: 'a,b', limit: '3' },
    shows: { q: 'pod', all: true, open: ['a', 'b'], limit: 3 },
  },
  'are unset when empty': { query: { type: '', open: '' }, shows: { open: [] } },
  'leave out unknown ones': {
    query: { utm_source: 'chat' },
    shows: expect.not.objectContaining({ utm_source: 'chat' }),
  },
  'name the choices': {
    query: { type: 'both' },
    refuses: 'There is no type "both". Use mutating or validating.',
  },
  'name a bad value': { query: { limit: 'ten' }, refuses: 'The parameter limit cannot be "ten".' },
});

describeView('the inputs of a view', echo, {
  'are enough if one was read': { forbidden: ['services'], shows: { q: '' } },
  'are named if none was': { forbidden: ['services', 'namespaces'], refuses: 'services' },
});
