import { preloaded } from '@/app/preloaded';
import { PoliciesPage } from '@/components/policies/PoliciesPage';

export default preloaded(PoliciesPage, 'policies');
