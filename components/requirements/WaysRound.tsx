import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Section } from '@/components/ui/Page';
import { Table } from '@/components/ui/Table';
import type { WayRound } from '@/lib/analysis/requirements/ways-round';
import { links } from '@/lib/model/links/links';

type Way = WayRound & { readonly requirement?: string };

const KINDS = {
  namespace: 'Namespace',
  label: 'Object label',
  condition: 'Condition',
  'fail-open': 'Failing open',
  'namespace-label': 'Namespace label',
};

const STATUSES = {
  'not-granted': ['warning', 'Not granted'],
  expired: ['warning', 'Expired'],
  unused: ['info', 'Unused'],
  granted: ['accepted', 'Granted'],
  possible: ['info', 'Possible'],
} as const;

const REQUIREMENT_COLUMN = {
  Requirement: ({ requirement = '' }: Way) => (
    <AppLink href={links.requirement(requirement)} className="link name whitespace-nowrap">
      {requirement}
    </AppLink>
  ),
};

const COLUMNS = {
  'Way round': ({ kind, name }: Way) => (
    <>
      <span className="text-muted">{KINDS[kind]}</span> <span className="name">{name}</span>
    </>
  ),
  Status: ({ status, expires }: Way) => (
    <>
      <Badge tone={STATUSES[status][0]}>{STATUSES[status][1]}</Badge>
      {expires && <div className="whitespace-nowrap text-muted">Last day {expires}</div>}
    </>
  ),
  Why: ({ reason, detail }: Way) => (
    <>
      {reason && <div>{reason}</div>}
      {detail && <div className="text-muted">{detail}</div>}
    </>
  ),
};

export function WaysRound({ ways, omitted }: { ways: readonly Way[]; omitted: number }): ReactNode {
  if (ways.length === 0) return null;
  return (
    <Section title="Exemptions and other ways round">
      <Table<Way>
        label="Ways round"
        rows={ways}
        columns={{ ...(ways[0]?.requirement && REQUIREMENT_COLUMN), ...COLUMNS }}
      />
      {omitted > 0 && <p className="text-muted">The export lists {omitted} more.</p>}
    </Section>
  );
}
