// The state and the actions that the pages of a relation project share.
import type { GraphDecision } from '@fewlabel/relation-data';
import type { UseMutationResult } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import type { ProjectDetails, Upload } from '../../../src/projects/schemas';
import type { DecisionResult, GraphStatus } from '../../../src/relations/graph-schemas';
import type { Overview, TrainingOptions } from '../../../src/relations/schemas';
import { requestJson, useAction } from '../api';
import { useDraft } from '../drafts';

export interface Workbench {
  readonly project: ProjectDetails;
  readonly overview: Overview;
  readonly graph: GraphStatus;
  /** The API path of the project's graph. */
  readonly graphPath: string;
  /** Changes when a job ends, so that a query that uses it as its revision is fetched again. */
  readonly revision: string;
  /** Whether `overview` and `graph` are still those from before the last job ended. */
  readonly isStale: boolean;
}

export interface WorkbenchProps {
  readonly workbench: Workbench;
}

export type Tab =
  'examples' | 'mark' | 'review' | 'scores' | 'triples' | 'graph' | 'export' | 'extract';
export type JobName = 'denoise' | 'train' | 'resume' | 'update' | 'read' | 'extract';
type Settings = Pick<TrainingOptions, 'size' | 'negativeLabel'>;
type QueryValue = string | number | readonly string[] | undefined;

/** Omits empty values, and repeats the name for each item of a list. */
export function formatQuery(parameters: Record<string, QueryValue>): string {
  const entries = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => (value === '' ? [] : [[name, String(value)]])),
  );
  return new URLSearchParams(entries).toString();
}

export function listUploads({ uploads }: ProjectDetails, role: Upload['role']): Upload[] {
  return uploads.filter((upload) => upload.role === role);
}

/** Whether the uploads give automatically labelled examples. */
export function hasDistantExamples({ project }: Workbench): boolean {
  const hasRole = (role: Upload['role']): boolean => listUploads(project, role).length > 0;
  return hasRole('examples') || (hasRole('triples') && hasRole('text'));
}

/** The relations of the graph and of the model. */
export function listRelations({ graph, overview }: Workbench): string[] {
  const labels = [
    ...graph.relations.map(({ relation }) => relation),
    ...(overview.model?.relations ?? overview.denoising?.labels ?? []),
  ];
  return [...new Set(labels)].filter((label) => !overview.noRelationLabels.includes(label));
}

export function useOpenTab({ project }: Workbench): (tab: Tab) => void {
  const [, navigate] = useLocation();
  return (tab) => navigate(`/relations/${project.id}/${tab}`);
}

/** The settings of the next run: the user's edits, or else those of the last run. */
export function useSettings({
  project,
  overview: { resumable, model, denoising },
}: Workbench): [Settings, (change: Partial<Settings>) => void] {
  const [draft, setDraft] = useDraft<Settings>(`${project.id}/settings`);
  const { size = 'auto', negativeLabel } = (resumable ?? model ?? denoising)?.choices ?? {};
  const settings = draft ?? { size, negativeLabel };
  return [settings, (change) => setDraft({ ...settings, ...change })];
}

export function useJobStarter(workbench: Workbench): UseMutationResult<unknown, Error, JobName> {
  const { project, graphPath } = workbench;
  const [{ size, negativeLabel }] = useSettings(workbench);
  const [threshold] = useDraft<{ value?: number }>(`${project.id}/threshold`);
  const choices = {
    examples: workbench.overview.examples,
    gold: listUploads(project, 'gold').at(-1)?.id,
    size,
    negativeLabel: negativeLabel?.trim() || undefined,
  };
  return useAction((job: JobName) => {
    if (job === 'read') return requestJson('POST', `${graphPath}/read`);
    if (job === 'extract')
      return requestJson('POST', `${graphPath}/extract`, {
        minConfidence: threshold && (threshold.value ?? null),
      });
    const body = job === 'denoise' || job === 'train' ? choices : undefined;
    return requestJson('POST', `/relations/${project.id}/${job}`, body);
  });
}

interface DecisionActions {
  /** `onSaved` is called only if the decision was stored or is already in effect. */
  decide(decision: GraphDecision, onSaved?: () => void): void;
  /** Undoes the decision `id`, or else the last one that this browser tab made. */
  undo(id?: number): void;
  readonly canUndo: boolean;
  readonly isPending: boolean;
  readonly error: Error | null;
}

export function useDecisions({ project, graphPath }: Workbench): DecisionActions {
  const [appliedIds = [], setAppliedIds] = useDraft<number[]>(`${project.id}/applied`);
  const action = useAction(
    async (input: { decision: GraphDecision; onSaved?: () => void } | { id: number }) => {
      if ('id' in input) {
        setAppliedIds(appliedIds.filter((id) => id !== input.id));
        return requestJson('DELETE', `${graphPath}/decisions/${input.id}`);
      }
      const body = { decisions: [input.decision] };
      const { applied } = await requestJson<DecisionResult>('POST', `${graphPath}/decisions`, body);
      setAppliedIds([...appliedIds, ...applied]);
      return input.onSaved?.();
    },
  );
  return {
    decide: (decision, onSaved) => action.mutate({ decision, onSaved }),
    undo: (id = appliedIds.at(-1)) => id !== undefined && action.mutate({ id }),
    canUndo: appliedIds.length > 0,
    isPending: action.isPending,
    error: action.error,
  };
}
