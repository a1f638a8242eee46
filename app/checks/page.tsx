import { preloaded } from '@/app/preloaded';
import { ChecksPage } from '@/components/checks/ChecksPage';

export default preloaded(ChecksPage, 'checks');
