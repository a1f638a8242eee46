'use client';

import type { ReactNode } from 'react';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Page } from '@/components/ui/Page';
import { usePageView } from '@/lib/client/queries';
import { ColdStart } from './ColdStart';
import { ScenarioAnswer } from './ScenarioAnswer';
import { ScenarioForm } from './ScenarioForm';
import { SinglePointList } from './SinglePointList';

export function WhatIfPage(): ReactNode {
  return (
    <Page
      title="What if"
      lead="See what would break if something were lost, or under another release of Kubernetes. Nothing in the cluster is changed."
    >
      <Loaded query={usePageView('whatIf')}>
        {({ choices, answer, problem, overview }) => (
          <>
            <ScenarioForm {...choices} />
            {problem && (
              <div role="alert">
                <Notice tone="warning">{problem}</Notice>
              </div>
            )}
            {answer && <ScenarioAnswer {...answer} />}
            {overview && <SinglePointList {...overview.singlePoints} />}
            {overview && <ColdStart {...overview.coldStart} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
