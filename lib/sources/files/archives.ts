import { UserError } from '@/lib/base/errors';

export const ARCHIVE_ADVICE =
  'Render a Helm chart first, with "helm template CHART.tgz > rendered.yaml". Unpack any other archive.';

export function refuseArchive(name: string): void {
  if (/\.(tgz|tar|gz|zip|bz2|xz|zst|7z|rar)$/i.test(name)) {
    throw new UserError(`${name}: an archive, not YAML or JSON. ${ARCHIVE_ADVICE}`);
  }
}
