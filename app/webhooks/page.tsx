import { preloaded } from '@/app/preloaded';
import { WebhooksPage } from '@/components/webhooks/WebhooksPage';

export default preloaded(WebhooksPage, 'webhooks');
