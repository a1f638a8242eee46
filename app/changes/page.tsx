import { preloaded } from '@/app/preloaded';
import { ChangesPage } from '@/components/changes/ChangesPage';

export default preloaded(ChangesPage, 'changes');
