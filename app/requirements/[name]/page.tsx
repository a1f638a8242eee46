import { preloaded } from '@/app/preloaded';
import { RequirementPage } from '@/components/requirements/RequirementPage';

export default preloaded(RequirementPage, 'requirement');
