import { preloaded } from '@/app/preloaded';
import { WebhookPage } from '@/components/webhooks/WebhookPage';

export default preloaded(WebhookPage, 'webhook');
