// Says which model and documents made the graph, and what is out of date.
import type { ReactNode } from 'react';
import { useLanguage, useStrings } from '../locales/language';
import { Hint } from '../ui/section';
import { Warnings } from '../ui/states';
import type { Workbench, WorkbenchProps } from './workbench';

/** Returns a function that names a model by its job's position among the project's models, and its time. */
export function useModelNamer({ project }: Workbench): (jobId: string) => string {
  const [strings, [language]] = [useStrings().relations, useLanguage()];
  const jobs = project.jobs.filter(
    ({ kind, status }) => status === 'done' && (kind === 'train' || kind === 'update'),
  );
  return (jobId) => {
    const index = jobs.findIndex(({ id }) => id === jobId);
    if (index < 0) return '';
    const options = { dateStyle: 'medium', timeStyle: 'short' } as const;
    const time = new Date(jobs[index].created).toLocaleString(language, options);
    return strings.modelName(index + 1, time);
  };
}

export function GraphProvenance({ workbench }: WorkbenchProps): ReactNode {
  const strings = useStrings().relations.provenance;
  const formatModel = useModelNamer(workbench);
  const { files } = workbench.graph;
  const extracted = files.filter(({ modelJobs }) => modelJobs.length > 0);
  const models = [...new Set(extracted.flatMap(({ modelJobs }) => modelJobs))].map(formatModel);
  const ids = new Set(extracted.map(({ upload }) => upload));
  const names = workbench.project.uploads.filter(({ id }) => ids.has(id)).map(({ name }) => name);
  const staleCount = files.filter(
    ({ state }) => state !== 'extracted' && state !== 'failed',
  ).length;
  const failedCount = files.filter(({ state }) => state === 'failed').length;
  return (
    <>
      {models.length > 0 && <Hint>{strings.extractedBy(models, names)}</Hint>}
      <Warnings
        messages={[
          workbench.overview.model && staleCount > 0 ? strings.outdated(staleCount) : undefined,
          failedCount > 0 ? strings.failed(failedCount) : undefined,
        ]}
      />
    </>
  );
}
