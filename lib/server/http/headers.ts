import { IS_DEVELOPMENT } from './dashboard';
import type { Site } from './site';

export const CSP_HEADER = 'content-security-policy';

export function securityHeaders(nonce: string, { publicUrl }: Site): Map<string, string> {
  const headers = new Map([
    [CSP_HEADER, contentSecurityPolicy(nonce)],
    ['cross-origin-opener-policy', 'same-origin'],
    ['cross-origin-resource-policy', 'same-origin'],
    ['permissions-policy', 'camera=(), geolocation=(), microphone=()'],
    // Under `no-referrer` a browser sends `Origin: null` with our own forms.
    ['referrer-policy', 'same-origin'],
    ['x-content-type-options', 'nosniff'],
    ['x-frame-options', 'DENY'],
  ]);
  const isHttps = publicUrl?.protocol === 'https:';
  if (isHttps) headers.set('strict-transport-security', 'max-age=31536000');
  return headers;
}

function contentSecurityPolicy(nonce: string): string {
  // Hot reloading evaluates code and injects styles.
  const scripts = IS_DEVELOPMENT ? "'strict-dynamic' 'unsafe-eval'" : "'strict-dynamic'";
  const styles = IS_DEVELOPMENT ? "'unsafe-inline'" : `'nonce-${nonce}'`;
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' ${scripts}`,
    `style-src 'self' ${styles}`,
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
