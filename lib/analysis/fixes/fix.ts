import type { WebhookManifest } from '@/lib/model/snapshot/objects';
import type { WebhookRef } from '@/lib/model/snapshot/snapshot';

export type WebhookFields = Partial<
  Pick<WebhookManifest, 'matchPolicy' | 'failurePolicy' | 'namespaceSelector'>
>;

/** What a command does to a configuration, as data, so that its effect can be previewed. */
export type Edit = Pick<WebhookRef, 'type' | 'configuration'> &
  (
    | { readonly action: 'patch'; readonly webhook: string; readonly set: WebhookFields }
    | { readonly action: 'remove-owner'; readonly uid: string }
    | { readonly action: 'delete' }
  );

export interface Command {
  readonly run: string;
  readonly undo: string;
  readonly edit: Edit;
}

export interface Fix {
  /** What to change, in words. */
  readonly summary: string;
  /** Each changes one webhook, or one configuration. */
  readonly commands?: readonly Command[];
  /** Why no command is offered. */
  readonly withheld?: string;
  /** What protection is lost, or what else to know before running it. */
  readonly risk?: string;
  readonly revertedBy?: string;
  /** Settings to paste into another tool. */
  readonly snippet?: { readonly title: string; readonly text: string };
}
