'use client';

import { useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import { FindingList } from '@/components/findings/FindingList';
import { ButtonLink } from '@/components/ui/AppLink';
import { viewPage } from '@/components/ui/Loaded';
import { NamespaceSelect, UnknownNamespace } from '@/components/ui/NamespaceFilter';
import { Page, Section } from '@/components/ui/Page';
import { callsForAction } from '@/lib/analysis/checks/severity';
import { usePathSegments, useUrlQuery } from '@/lib/client/url-state';
import { links, withQuery } from '@/lib/model/links/links';
import type { TargetView } from '@/lib/present/views/chain';
import type { ResourcePageView, ResourceView } from '@/lib/present/views/resource';
import { Chains } from './Chains';
import { Removal } from './Removal';
import { ConversionNote, describeResource } from './ResourceFacts';
import { VersionTable } from './VersionTable';

function Version({
  view,
  version,
  namespace,
}: {
  view: ResourceView;
  version: string;
  namespace?: string;
}): ReactNode {
  const targets = view.targets.filter((target) => target.version === version);
  const isBare = ({ subresource, chains }: TargetView): boolean =>
    subresource !== '' && chains.every((chain) => chain.links.length === 0);
  const bare = targets.filter(isBare);
  if (targets.length === 0) return null;
  return (
    <section className="card min-w-0 space-y-4 p-4">
      {targets
        .filter((target) => !isBare(target))
        .map((target) => (
          <div
            key={target.subresource}
            className="space-y-2.5 not-first:border-t not-first:border-line not-first:pt-4"
          >
            <h2 className="name text-[14px]! font-bold">
              {version}
              {target.subresource && `/${target.subresource}`}
              {version === view.storageVersion && !target.subresource && (
                <span className="ml-2 font-sans text-sm font-normal text-muted">★ stored</span>
              )}
            </h2>
            <Chains resource={view.name} target={target} namespace={namespace} />
          </div>
        ))}
      {bare.length > 0 && (
        <p className="border-t border-line pt-3 text-muted">
          <span className="name">
            {bare.map(({ subresource }) => `/${subresource}`).join(', ')}
          </span>
          : {bare[0]?.whenEmpty}
        </p>
      )}
    </section>
  );
}

function Resource(view: ResourcePageView): ReactNode {
  const router = useRouter();
  const { name, version } = usePathSegments();
  const query = useUrlQuery();
  const { namespace } = query;
  // The table says who is called in each version. The chains say why, for one.
  const shown = view.versions.length === 1 ? view.versions[0] : version;

  // A singular, kind or short name gives way to the one address that a runbook should hold.
  useEffect(() => {
    if (name !== view.name) router.replace(withQuery(links.resource(view.name, version), query));
  }, [name, version, query, view.name, router]);

  return (
    <Page
      title={<span className="name">{view.name}</span>}
      lead={`${view.kind} · ${describeResource(view, namespace)}`}
      actions={
        <>
          {(view.namespaced || namespace) && <NamespaceSelect namespaces={view.namespaces} />}
          {[undefined, ...view.versions].map((each) => (
            <ButtonLink
              key={each ?? 'all'}
              href={links.resource(view.name, each, namespace)}
              aria-current={each === version ? 'page' : undefined}
            >
              {each ?? 'All versions'}
            </ButtonLink>
          ))}
        </>
      }
    >
      <UnknownNamespace namespaces={view.namespaces} />
      {view.table.columns.length > 1 && <VersionTable view={view} namespace={namespace} />}
      <FindingList title="Findings" findings={view.findings.filter(callsForAction)} />
      {view.conversion && (
        <Section title="Conversion webhook">
          <ConversionNote {...view.conversion} />
        </Section>
      )}
      {shown && <Version view={view} version={shown} namespace={namespace} />}
      {view.removals.map((removal) => (
        <Removal key={removal.version} removal={removal} subject={removal.version} />
      ))}
      {view.targets.length === 0 && (
        <p className="text-muted">
          This resource is read-only, and webhooks are never called for reads.
        </p>
      )}
      <FindingList
        title="Worth knowing"
        findings={view.findings.filter((finding) => !callsForAction(finding))}
      />
    </Page>
  );
}

export const ResourcePage = viewPage('resource', Resource, { keepPrevious: true });
