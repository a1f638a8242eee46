const MAX_MEGABYTES = 4;

export const MAX_ERROR_BYTES = MAX_MEGABYTES * 1024 * 1024;

export const TOO_LONG = `The text is longer than the limit of ${MAX_MEGABYTES} MB. Paste only the error, or only warnings: kubectl get events -A -o yaml --field-selector type=Warning`;

export function isTooLong(text: string): boolean {
  return text.length > MAX_ERROR_BYTES || new TextEncoder().encode(text).length > MAX_ERROR_BYTES;
}
