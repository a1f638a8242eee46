import { fetchOk } from './api';

/** Saves what a route answers. Unlike a plain link, it can say why that failed. */
export async function download(url: string): Promise<void> {
  const response = await fetchOk(url);
  const disposition = response.headers.get('content-disposition') ?? '';
  const link = document.createElement('a');
  link.download = /filename="(.+)"/.exec(disposition)?.[1] ?? '';
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  // Safari reads the blob only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
