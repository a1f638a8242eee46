import { preloaded } from '@/app/preloaded';
import { ConfigurationPage } from '@/components/configurations/ConfigurationPage';

export default preloaded(ConfigurationPage, 'configuration');
