import { preloaded } from '@/app/preloaded';
import { ResourcePage } from '@/components/resources/ResourcePage';

export default preloaded(ResourcePage, 'resource');
