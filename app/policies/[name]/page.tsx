import { preloaded } from '@/app/preloaded';
import { PolicyPage } from '@/components/policies/PolicyPage';

export default preloaded(PolicyPage, 'policy');
