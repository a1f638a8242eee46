import { preloaded } from '@/app/preloaded';
import { RequirementsPage } from '@/components/requirements/RequirementsPage';

export default preloaded(RequirementsPage, 'requirements');
