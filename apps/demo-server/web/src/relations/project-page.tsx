// A relations project.
import './relations.css';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { GraphStatus } from '../../../src/relations/graph-schemas';
import type { Overview } from '../../../src/relations/schemas';
import { isActive, isBusy, useResource } from '../api';
import { useStrings } from '../locales/language';
import { ProjectFrame, type PageProps } from '../ui/project-frame';
import { QueryResult } from '../ui/states';
import { DataPage } from './data-page';
import { ExportPage } from './export-page';
import { Extract } from './extract';
import { GraphPage } from './graph-page';
import { LabelReview } from './label-review';
import { MarkPage } from './mark-page';
import { ModelPage } from './model-page';
import { NextStep, selectStep } from './next-step';
import { TriplesPage } from './triples-page';
import { useJobStarter, type Tab, type Workbench, type WorkbenchProps } from './workbench';

/** Starts reading new uploads, once for each set of them, and not directly after a cancelled job. */
function useAutomaticReading(workbench: Workbench): void {
  const start = useJobStarter(workbench);
  const attemptedKey = useRef('');
  const { project, graph } = workbench;
  const unread = project.uploads.filter(({ id }) =>
    graph.files.some(({ upload, state }) => upload === id && state === 'unread'),
  );
  const key = JSON.stringify(unread);
  useEffect(() => {
    if (unread.length === 0 || key === attemptedKey.current || workbench.isStale) return;
    attemptedKey.current = key;
    if (!isBusy(project) && project.jobs.at(-1)?.status !== 'cancelled') start.mutate('read');
  });
}

function WorkbenchTabs({ workbench, view }: WorkbenchProps & { view?: string }): ReactNode {
  const strings = useStrings().relations;
  const { project, overview, graph } = workbench;
  const { denoising, model } = overview;
  const [defaultTab] = useState<Tab>(() =>
    // A project of version 0.1 has its graphs on that page.
    graph.documents === 0 && project.jobs.some(({ kind }) => kind === 'extract')
      ? 'extract'
      : selectStep(workbench).tab,
  );
  useAutomaticReading(workbench);
  const hasTriples = graph.triples + graph.decisions > 0;
  const contents: Record<Tab, ReactNode> = {
    examples: <DataPage workbench={workbench} />,
    mark: graph.documents > 0 && <MarkPage workbench={workbench} />,
    review: denoising && <LabelReview workbench={workbench} denoising={denoising} />,
    scores: <ModelPage workbench={workbench} />,
    triples: (hasTriples || model) && <TriplesPage workbench={workbench} />,
    graph: hasTriples && <GraphPage workbench={workbench} />,
    export: hasTriples && <ExportPage workbench={workbench} />,
    extract: model && <Extract project={project} />,
  };
  const pages = { ...contents };
  for (const tab of Object.keys(pages) as Tab[])
    pages[tab] &&= (
      <>
        <NextStep workbench={workbench} tab={tab} />
        {contents[tab]}
      </>
    );
  return (
    <ProjectFrame
      // The frame's notice about an interrupted job would say to start it again.
      project={selectStep(workbench).name === 'resume' ? { ...project, jobs: [] } : project}
      view={view}
      names={strings.tabs}
      defaultTab={pages[defaultTab] ? defaultTab : 'examples'}
      tabAfterJob={{ denoise: 'review', train: 'scores', update: 'scores', graph: 'triples' }}
      pages={pages}
    />
  );
}

export function RelationsProject({ project, view }: PageProps): ReactNode {
  const graphPath = `/relations/${project.id}/project-graph`;
  const revision = project.jobs.findLast((job) => !isActive(job))?.id ?? '';
  const overviewQuery = useResource<Overview>(`/relations/${project.id}`, revision);
  const graphQuery = useResource<GraphStatus>(graphPath, revision);
  const isStale = overviewQuery.isPlaceholderData || graphQuery.isPlaceholderData;
  return (
    <QueryResult query={overviewQuery}>
      {(overview) => (
        <QueryResult query={graphQuery}>
          {(graph) => (
            <WorkbenchTabs
              workbench={{ project, overview, graph, graphPath, revision, isStale }}
              view={view}
            />
          )}
        </QueryResult>
      )}
    </QueryResult>
  );
}
