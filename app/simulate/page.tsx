import { preloaded } from '@/app/preloaded';
import { SimulatorPage } from '@/components/simulator/SimulatorPage';

export default preloaded(SimulatorPage, 'simulator');
