import type { ReactNode } from 'react';
import { capitalize } from '@/lib/base/words';
import { describeEnforcement, enforces, type Enforcement } from '@/lib/model/snapshot/enforcement';
import { Mark } from '@/components/matrix/Mark';

/** What a binding does, with the mark that it has in the matrix. */
export function EnforcementLabel({ type, actions }: Enforcement): ReactNode {
  return (
    <span className="whitespace-nowrap">
      <Mark state={enforces({ type, actions }) ? 'policy' : 'not-enforced'} />{' '}
      {capitalize(describeEnforcement({ type, actions }))}
    </span>
  );
}
