// The one thing to do next in a relation project, shown above every page.
import { Button, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { isBusy } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert } from '../ui/states';
import { hasDistantExamples, listUploads, useJobStarter, useOpenTab } from './workbench';
import type { JobName, Tab, Workbench, WorkbenchProps } from './workbench';

/** The number of marked rows, or of reviewed labels, after which training is the next step. */
export const RECOMMENDED_COUNTS = { marked: 30, reviewed: 60 };

/** Each step's page, and the job that its main or its second button starts. */
const STEPS = {
  resume: { tab: 'scores', job: 'resume' },
  addDocuments: { tab: 'examples' },
  read: { tab: 'examples', job: 'read' },
  addLabels: { tab: 'examples', otherTab: 'mark' },
  mark: { tab: 'mark' },
  denoise: { tab: 'examples', job: 'denoise', otherJob: 'train' },
  review: { tab: 'review', otherJob: 'train' },
  train: { tab: 'scores', job: 'train' },
  retrain: { tab: 'scores', job: 'train' },
  extract: { tab: 'examples', job: 'extract' },
  noTriples: { tab: 'mark' },
  correct: { tab: 'triples', otherTab: 'export' },
  update: { tab: 'triples', job: 'update', otherTab: 'export' },
  export: { tab: 'export' },
} as const;
export type StepName = keyof typeof STEPS;

interface Step {
  readonly name: StepName;
  readonly tab: Tab;
  readonly job?: JobName;
  readonly otherJob?: JobName;
  readonly otherTab?: Tab;
}

function selectStepBeforeTraining(workbench: Workbench): StepName {
  const { project, overview, graph } = workbench;
  if (hasDistantExamples(workbench)) {
    const { denoising, isDenoisingOutdated, reviewed } = overview;
    if (!denoising || isDenoisingOutdated) return 'denoise';
    const rowCount = denoising.kept + denoising.relabelled + denoising.dropped;
    return reviewed < Math.min(rowCount, RECOMMENDED_COUNTS.reviewed) ? 'review' : 'train';
  }
  if (listUploads(project, 'gold').length > 0 || graph.goldRows >= RECOMMENDED_COUNTS.marked)
    return 'train';
  if (graph.documents === 0) return 'addDocuments';
  return graph.relations.length > 0 ? 'mark' : 'addLabels';
}

function selectStepName(workbench: Workbench): StepName {
  const { project, overview, graph } = workbench;
  const hasFiles = (...states: string[]): boolean =>
    graph.files.some(({ state }) => states.includes(state));
  // A failure recurs unless something changes, so only the model page offers to resume after one.
  if (overview.resumable && project.jobs.at(-1)?.status === 'interrupted') return 'resume';
  if (hasFiles('unread')) return 'read';
  if (!overview.model) return selectStepBeforeTraining(workbench);
  if (overview.update?.unknownLabels.length) return 'retrain';
  if (graph.documents === 0) return 'addDocuments';
  if (hasFiles('read', 'outdated')) return 'extract';
  if (overview.modelChanges.some((name) => name === 'reviews' || name === 'decisions'))
    return 'update';
  if (graph.triples === 0) return 'noTriples';
  return graph.unreviewed > 0 ? 'correct' : 'export';
}

export function selectStep(workbench: Workbench): Step {
  const name = selectStepName(workbench);
  return { name, ...STEPS[name] };
}

export function NextStep({ workbench, tab }: WorkbenchProps & { tab: Tab }): ReactNode {
  const strings = useStrings().relations;
  const [start, openTab] = [useJobStarter(workbench), useOpenTab(workbench)];
  const step = selectStep(workbench);
  // The job's progress is shown in this position instead.
  if (isBusy(workbench.project) || workbench.isStale) return null;
  const renderButton = (job: JobName | undefined, target?: Tab, variant?: string): ReactNode => {
    if (job)
      return (
        <Button variant={variant} loading={start.isPending} onClick={() => start.mutate(job)}>
          {strings.jobs[job]}
        </Button>
      );
    return (
      target &&
      target !== tab && (
        <Button variant={variant} onClick={() => openTab(target)}>
          {strings.openTab(strings.tabs[target])}
        </Button>
      )
    );
  };
  const { graph, overview } = workbench;
  const counts = { ...graph, reviewed: overview.reviewed, recommended: RECOMMENDED_COUNTS };
  return (
    <Paper p="sm" bg="indigo.0" component="section" aria-label={strings.nextStep}>
      <Group justify="space-between" gap="xs">
        <Text flex="1 1 320px">
          <Text span fw={600} mr="xs">
            {strings.nextStep}
          </Text>
          {strings.steps[step.name](counts)}
        </Text>
        <Group gap="xs" mih={36}>
          {renderButton(step.otherJob, step.otherTab, 'default')}
          {renderButton(step.job, step.tab)}
        </Group>
      </Group>
      <ErrorAlert error={start.error} />
    </Paper>
  );
}
