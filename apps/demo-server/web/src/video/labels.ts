// The names of actions and checklist steps.
import type { ProjectDetails } from '../../../src/projects/schemas';
import type { Overview } from '../../../src/video/schemas';
import { useStrings } from '../locales/language';

/** The checklist action that only requires a person to be there. */
export const PRESENCE_LABEL = 'present';

export interface Step {
  readonly action: string;
  readonly camera?: string;
  readonly zone?: string;
}

export function listKnownActions({ uploads }: ProjectDetails, { model }: Overview): string[] {
  const modelLabels = model?.labels.map(({ label }) => label) ?? [];
  return [...new Set([...uploads.flatMap(({ tags = [] }) => tags), ...modelLabels])].sort();
}

/** Returns a function that names a step, such as `squatting at cabinet 3`. */
export function useStepFormatter(): (step: Step) => string {
  const strings = useStrings().video;
  return ({ action, camera, zone }) => {
    const name = action === PRESENCE_LABEL ? strings.presence : action;
    const location = zone ?? camera;
    return location ? strings.stepAt(name, location) : name;
  };
}

export function listCameras({ recordings }: Overview): string[] {
  return [...new Set(recordings.flatMap(({ camera }) => camera || []))].sort();
}
