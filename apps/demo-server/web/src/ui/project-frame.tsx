// The common layout of a project page: its name, its tabs, and the status of its last job.
import { Group, Stack, Tabs } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { JobKind, ProjectDetails } from '../../../src/projects/schemas';
import { isActive } from '../api';
import { JobStatus } from './job-status';
import { ProjectTitle } from './project-title';

export interface PageProps {
  readonly project: ProjectDetails;
  /** The URL segment after the project id. */
  readonly view?: string;
}

interface Props<Tab extends string> extends PageProps {
  names: Record<Tab, string>;
  /** A tab without a page cannot be opened yet. */
  pages: Record<NoInfer<Tab>, ReactNode>;
  /** The tab to show when the URL has none. */
  defaultTab: NoInfer<Tab>;
  /** The tab to open when a job succeeds that this page has seen running. */
  tabAfterJob?: Partial<Record<JobKind, NoInfer<Tab>>>;
  actions?: ReactNode;
}

export function ProjectFrame<Tab extends string>({
  project,
  view,
  names,
  pages,
  defaultTab,
  tabAfterJob,
  actions,
}: Props<Tab>): ReactNode {
  const [, navigate] = useLocation();
  const openTab = (tab: string | null): void => navigate(`/${project.bench}/${project.id}/${tab}`);
  const tabs = Object.keys(names) as Tab[];
  const displayed = tabs.find((tab) => tab === view && pages[tab]) ?? defaultTab;
  const job = project.jobs.findLast(({ kind }) => kind !== 'convert');
  const [observedJobId, setObservedJobId] = useState<string>();
  useEffect(() => {
    if (job && isActive(job)) return setObservedJobId(job.id);
    const next = job?.id === observedJobId && job?.status === 'done' && tabAfterJob?.[job.kind];
    if (!next) return;
    setObservedJobId(undefined);
    openTab(next);
  });
  return (
    <Tabs value={displayed} onChange={openTab}>
      <Stack>
        <Group justify="space-between" mih={36}>
          <ProjectTitle project={project} />
          {actions}
        </Group>
        <Tabs.List>
          {tabs.map((tab) => (
            <Tabs.Tab key={tab} value={tab} disabled={!pages[tab]}>
              {names[tab]}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <JobStatus job={job} />
        <Tabs.Panel value={displayed}>
          <Stack>{pages[displayed]}</Stack>
        </Tabs.Panel>
      </Stack>
    </Tabs>
  );
}
