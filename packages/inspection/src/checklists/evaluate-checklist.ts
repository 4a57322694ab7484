// Applies the checklist rules to a round's actions.
import { FewlabelError, type Message } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import {
  getSegmentLength,
  mergeSegments,
  roundToMillisecond,
  subtractSegments,
  type Segment,
} from '@fewlabel/video-io';
import type { Action, Detection, ZoneDetection } from '../detections/detection.js';
import { messages } from '../messages.js';
import { CHECKLIST_RULES, PRESENCE_LABEL, type Occurrences, type Requirement } from './rules.js';

/** One occurrence of an action in a round. Its segment counts from the start of the round. */
export interface Evidence extends Action {
  /** The camera that shows it. Present if the round passes through several. */
  readonly camera?: string;
  /** The zone in which it was detected, for a row that names one. */
  readonly zone?: string;
  /** Where to see it. Absent if none of it is in usable footage. */
  readonly source?: {
    /** The recording's path. */
    readonly file: string;
    /** The middle of the occurrence, in seconds from the start of that recording. */
    readonly time: number;
    /** The polygon of `zone`. */
    readonly polygon?: ZoneDetection['polygon'];
  };
}

/** What a round shows of the action in one row of the checklist. */
interface Observation {
  /** The action, as the checklist spells it. */
  readonly action: string;
  /** The camera, if the row names one. */
  readonly camera?: string;
  /** The zone, if the row names one. */
  readonly zone?: string;
  /** The total seconds of the occurrences, without time in unread segments. */
  readonly seconds: number;
  /** The occurrences, in seconds from the start of the round. */
  readonly evidence: readonly Evidence[];
}

/** The result for one required action. */
export interface Finding extends Observation {
  /** Why the requirement is not met. Absent if it is met. */
  readonly shortfall?: (typeof CHECKLIST_RULES)[number]['shortfall'];
  /** The minimum number of occurrences and of seconds. */
  readonly required: {
    /** The minimum number of occurrences. */
    readonly count: number;
    /** The minimum total duration of the occurrences, in seconds. */
    readonly seconds: number;
  };
}

/** The result for one forbidden action. */
export interface ForbiddenFinding extends Observation {
  /** Whether the action was seen in usable footage. */
  readonly occurred: boolean;
}

/** What the cameras of one round show, in seconds from its start. */
export interface Footage {
  /** Sorted by start. */
  readonly actions: readonly Evidence[];
  /** Gives the unread segments of the camera and zone of an action. */
  getUnread(action: Evidence): readonly Segment[];
}

/** Rejects rows that repeat or contradict each other. */
export function validateRows(checklist: readonly Requirement[]): void {
  const createError = (detail: Message): FewlabelError => new FewlabelError('INVALID_DATA', detail);
  const rows = checklist.map((row) => ({
    ...row,
    label: normalizeLabel(row.action),
    camera: row.camera && normalizeLabel(row.camera),
    zone: row.zone && normalizeLabel(row.zone),
  }));
  const keys = new Set<string>();
  for (const { action, label, camera, zone, forbidden, seconds, count, order } of rows) {
    if (forbidden && (seconds || count || order !== undefined))
      throw createError(messages.forbiddenWithAmount({ action }));
    const isContradicted =
      forbidden &&
      rows.some(
        (other) =>
          !other.forbidden &&
          other.label === label &&
          (!camera || other.camera === camera) &&
          (!zone || other.zone === zone),
      );
    if (isContradicted) throw createError(messages.requiredAndForbidden({ action }));
    const key = JSON.stringify([label, order, camera, zone]);
    if (keys.has(key)) throw createError(messages.duplicateRequirement({ action }));
    keys.add(key);
  }
}

/** Rejects a checklist with invalid rows, or that names an action which a model cannot detect. */
export function validateChecklist(
  checklist: readonly Requirement[],
  detections: readonly Pick<Detection, 'file' | 'labels' | 'duration' | 'inView'>[],
): void {
  validateRows(checklist);
  const needsInView = checklist.some(
    ({ action, zone }) => !zone && normalizeLabel(action) === PRESENCE_LABEL,
  );
  for (const { file, labels, duration, inView } of detections) {
    const knownLabels = new Set(labels.map(normalizeLabel));
    if (needsInView && !inView && duration > 0 && !knownLabels.has(PRESENCE_LABEL))
      throw new FewlabelError('INVALID_DATA', messages.missingInView(), { file });
    knownLabels.add(PRESENCE_LABEL);
    const action = checklist.find((row) => !knownLabels.has(normalizeLabel(row.action)))?.action;
    if (action !== undefined)
      throw new FewlabelError('INVALID_DATA', messages.unknownAction({ action, labels }));
  }
}

/**
 * For each requirement, the occurrences that follow every lower order. An order is complete once each
 * of its actions has started for the first time, which is the earliest that the next order can begin.
 */
function selectOrderedActions(
  checklist: readonly Requirement[],
  actions: readonly Action[],
  evidence: readonly Action[][],
): Action[][] {
  const ordered = [...evidence];
  const orders = new Set(checklist.flatMap(({ order }) => order ?? []).sort((a, b) => a - b));
  let completedIndex = -1;
  for (const currentOrder of orders) {
    const laterActions = new Set(actions.slice(completedIndex + 1));
    checklist.forEach(({ order }, i) => {
      if (order !== currentOrder) return;
      ordered[i] = evidence[i].filter((action) => laterActions.has(action));
      completedIndex = Math.max(completedIndex, actions.indexOf(ordered[i][0]));
    });
  }
  return ordered;
}

/** Time in which several cameras show the action counts once, and so does such an occurrence. */
function measureOccurrences(actions: readonly Evidence[], footage: Footage): Occurrences {
  const usable = actions.flatMap((action) =>
    subtractSegments(action.segment, action.corrected ? [] : footage.getUnread(action)),
  );
  const seconds = mergeSegments(usable).reduce(
    (sum, segment) => sum + getSegmentLength(segment),
    0,
  );
  const count = mergeSegments(actions.map(({ segment }) => segment)).length;
  return { count, seconds: roundToMillisecond(seconds) };
}

function selectEvidence({ action, camera, zone }: Requirement, { actions }: Footage): Evidence[] {
  const label = normalizeLabel(action);
  return actions.filter(
    (other) =>
      other.zone === zone &&
      normalizeLabel(other.label) === label &&
      (!camera || !other.camera || other.camera === camera),
  );
}

/** Evaluates the rows that are not forbidden. */
export function evaluateRequired(checklist: readonly Requirement[], footage: Footage): Finding[] {
  const rows = checklist.filter(({ forbidden }) => !forbidden);
  const evidence = rows.map((row) => selectEvidence(row, footage));
  const orderedEvidence = selectOrderedActions(rows, footage.actions, evidence);
  return rows.map((requirement, i) => {
    const { action, camera, zone, count = 1, seconds = 0 } = requirement;
    const input = {
      requirement: { ...requirement, count, seconds },
      all: measureOccurrences(evidence[i], footage),
      ordered: measureOccurrences(orderedEvidence[i], footage),
    };
    return {
      action,
      camera,
      zone,
      shortfall: CHECKLIST_RULES.find((rule) => rule.isViolated(input))?.shortfall,
      required: { count, seconds },
      seconds: input.all.seconds,
      evidence: evidence[i],
    };
  });
}

export function evaluateForbidden(
  checklist: readonly Requirement[],
  footage: Footage,
): ForbiddenFinding[] {
  return checklist
    .filter(({ forbidden }) => forbidden)
    .map((row) => {
      const evidence = selectEvidence(row, footage);
      const { seconds } = measureOccurrences(evidence, footage);
      const { action, camera, zone } = row;
      return { action, camera, zone, occurred: seconds > 0, seconds, evidence };
    });
}
