import { preloaded } from '@/app/preloaded';
import { TriagePage } from '@/components/triage/TriagePage';

export default preloaded(TriagePage, 'triage');
