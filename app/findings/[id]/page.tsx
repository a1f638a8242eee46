import { preloaded } from '@/app/preloaded';
import { FindingPage } from '@/components/findings/FindingPage';

export default preloaded(FindingPage, 'finding');
