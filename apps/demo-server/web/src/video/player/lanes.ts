// The lanes of a recording's timeline, and the corrections that editing them produces.
import type { Requirement } from '../../../../src/projects/schemas';
import type { Correction, Recording } from '../../../../src/video/schemas';
import { PRESENCE_LABEL } from '../labels';

export type Segment = readonly [number, number];
export type Action = Recording['timeline'][number] & { readonly isCandidate: boolean };

/** One label's actions, in the full frame or in one zone. */
export interface Lane {
  readonly label: string;
  readonly zone?: string;
  readonly actions: readonly Action[];
  /** Whether the next and previous keys skip it: presence, unless the checklist requires it. */
  readonly isSkipped?: boolean;
}

export interface LaneAction {
  readonly lane: Lane;
  readonly action: Action;
}

function createLane(
  label: string,
  { timeline, candidates = [], inView = [] }: Omit<Recording['zones'][number], 'name'>,
  zone?: string,
): Lane {
  const detected = timeline.filter((action) => action.label === label);
  const actions =
    label === PRESENCE_LABEL && detected.length === 0
      ? inView.map((segment) => ({ label, score: 1, segment }))
      : detected;
  return {
    label,
    zone,
    actions: [
      ...candidates
        .filter((action) => action.label === label)
        .map((action) => ({ ...action, isCandidate: true })),
      ...actions.map((action) => ({ ...action, isCandidate: false })),
    ],
  };
}

/** A lane for each label, for presence if it is known, and for each zone step of the checklist. */
export function listLanes(recording: Recording, checklist: readonly Requirement[]): Lane[] {
  const isSameName = (a: string, b = ''): boolean => a.toLowerCase() === b.toLowerCase();
  const labels = [...new Set([...recording.labels, PRESENCE_LABEL])];
  const isInChecklist = ({ label, zone = '' }: Lane): boolean =>
    checklist.some((step) => isSameName(label, step.action) && isSameName(zone, step.zone));
  const lanes = [
    ...(recording.inView ? labels : recording.labels).map((label) => createLane(label, recording)),
    ...recording.zones
      .flatMap((zone) => labels.map((label) => createLane(label, zone, zone.name)))
      .filter((lane) => lane.label === PRESENCE_LABEL || isInChecklist(lane)),
  ];
  return lanes.map((lane) => ({
    ...lane,
    isSkipped: lane.label === PRESENCE_LABEL && !isInChecklist(lane),
  }));
}

export function listActions(lanes: readonly Lane[]): LaneAction[] {
  return lanes
    .flatMap((lane) => lane.actions.map((action) => ({ lane, action })))
    .sort((a, b) => a.action.segment[0] - b.action.segment[0]);
}

export function roundSeconds(seconds: number): number {
  return Math.round(100 * seconds) / 100;
}

export function createAddition({ label, zone }: Lane, [start, end]: Segment): Correction {
  return { labels: [label], zone, start, end };
}

export function createRejection(lane: Lane, segment: Segment): Correction {
  return { ...createAddition(lane, segment), absent: true };
}
