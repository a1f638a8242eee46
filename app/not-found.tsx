import type { ReactNode } from 'react';
import { MissingSubject } from '@/components/ui/MissingSubject';
import { links } from '@/lib/model/links/links';

export default function NotFound(): ReactNode {
  return (
    <MissingSubject
      isPage
      missing="No such page"
      explanation="Hookscope has no page at this address. Press / to search."
      suggestions={[
        { label: 'Matrix', href: links.matrix() },
        { label: 'Findings', href: links.findings() },
        { label: 'Triage', href: links.triage() },
      ]}
    />
  );
}
