import { withQuery, type Query } from '@/lib/model/links/links';

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

/** Throws an `ApiError` for anything but success. */
export async function fetchOk(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    throw new ApiError('Hookscope does not answer.', 'unreachable');
  });
  if (response.ok) return response;

  // A proxy in between may answer with a page of its own.
  const body = (await response.json().catch(() => ({}))) as {
    error?: { code: string; message: string };
  };
  throw new ApiError(
    body.error?.message ?? `Hookscope answered with status ${response.status}.`,
    body.error?.code ?? (response.status === 401 ? 'unauthorized' : 'unreachable'),
  );
}

export async function fetchJson<Document>(
  path: string,
  query: Query,
  init?: RequestInit,
): Promise<Document> {
  const response = await fetchOk(withQuery(path, query), init);
  return (await response.json()) as Document;
}
