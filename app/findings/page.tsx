import { preloaded } from '@/app/preloaded';
import { FindingsPage } from '@/components/findings/FindingsPage';

export default preloaded(FindingsPage, 'findings');
