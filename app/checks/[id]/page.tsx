import { preloaded } from '@/app/preloaded';
import { CheckPage } from '@/components/checks/CheckPage';

export default preloaded(CheckPage, 'check');
