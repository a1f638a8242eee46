import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { validator } from '@/lib/model/examples/builders';
import { namePatternMismatch } from './name-pattern-mismatch';

describeCheck(namePatternMismatch, {
  'no pattern is set': { given: [validator()], finds: [] },
  'the whole name matches': {
    given: [validator()],
    config: { namePattern: '.+\\.acme\\.dev' },
    finds: [],
  },
  'only a part matches': {
    given: [validator()],
    config: { namePattern: 'acme\\.dev' },
    finds: [{ severity: 'warning' }],
  },
});
