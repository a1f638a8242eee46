import type { ReactNode } from 'react';

interface Props {
  label: string;
  isFolder?: boolean;
  onChoose: (files: File[]) => void;
}

/** What `-f FOLDER` reads. The rest, which may be large, is not sent. */
function mayBeManifest({ webkitRelativePath: path }: File): boolean {
  return /\.(ya?ml|json)$/i.test(path) && !/\/(\.git|node_modules)\//.test(path);
}

export function FileChooser({ label, isFolder, onChoose }: Props): ReactNode {
  function choose(input: HTMLInputElement): void {
    const files = [...(input.files ?? [])];
    // So that the same files can be chosen again after an edit.
    input.value = '';
    if (files.length > 0) onChoose(isFolder ? files.filter(mayBeManifest) : files);
  }

  return (
    <label className="control cursor-pointer outline-offset-1 outline-link hover:bg-raised has-focus-visible:outline-2">
      {label}
      <input
        type="file"
        multiple
        className="sr-only"
        onChange={({ target }) => choose(target)}
        {...(isFolder && { webkitdirectory: '' })}
      />
    </label>
  );
}
