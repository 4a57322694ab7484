// The selection in the timeline, and the edits that the mouse and the keyboard share.
import { useRef, useState } from 'react';
import type { Correction, Edit } from '../../../../src/video/schemas';
import { requestJson, useAction } from '../../api';
import { createAddition, createRejection, listActions, roundSeconds } from './lanes';
import type { Lane, LaneAction, Segment } from './lanes';

export interface Editor {
  readonly lanes: readonly Lane[];
  readonly selected?: LaneAction;
  /** The start of an action whose end and label are still to be given. */
  readonly pendingStart?: number;
  readonly error: Error | null;
  selectAction(target?: LaneAction): void;
  setPendingStart(seconds?: number): void;
  addAction(lane: Lane, segment: Segment): void;
  markInstant(lane: Lane, seconds: number): void;
  confirmAction(target: LaneAction): void;
  rejectAction(target: LaneAction): void;
  /** Relabels an action, moves it, or both. */
  changeAction(target: LaneAction, lane: Lane, segment: Segment): void;
  /** Removes the edit `id` or, without it, the last one that was made on this page. */
  undoEdit(id?: number): void;
}

const MIN_ACTION_SECONDS = 0.1;

export function useEditor(path: string, lanes: readonly Lane[], duration: number): Editor {
  // An action is selected by a time within it, so that it stays selected when an edit replaces it.
  const [selection, setSelection] = useState<{ label: string; zone?: string; time: number }>();
  const [pendingStart, setPendingStart] = useState<number>();
  const editIds = useRef<number[]>([]);
  const save = useAction(async (change: { corrections: Correction[] } | { undo?: number }) => {
    if ('corrections' in change) {
      editIds.current.push((await requestJson<Edit>('POST', `${path}/edits`, change)).id);
      return;
    }
    const id = change.undo ?? editIds.current.at(-1);
    if (id === undefined) return;
    await requestJson('DELETE', `${path}/edits/${id}`);
    editIds.current = editIds.current.filter((other) => other !== id);
  }, 'edits');
  const selectSegment = ({ label, zone }: Lane, [start, end]: Segment): void => {
    setPendingStart(undefined);
    setSelection({ label, zone, time: (start + end) / 2 });
  };
  const clampTime = (seconds: number): number =>
    Math.min(duration, Math.max(0, roundSeconds(seconds)));
  const addAfter = (previous: Correction[], lane: Lane, [start, end]: Segment): void => {
    const segment: Segment = [clampTime(start), clampTime(end)];
    if (!(segment[1] - segment[0] >= MIN_ACTION_SECONDS)) return;
    save.mutate({ corrections: [...previous, createAddition(lane, segment)] });
    selectSegment(lane, segment);
  };
  const selected =
    selection &&
    listActions(lanes).findLast(
      ({ lane, action: { segment } }) =>
        lane.label === selection.label &&
        lane.zone === selection.zone &&
        segment[0] <= selection.time &&
        selection.time <= segment[1],
    );
  return {
    lanes,
    selected,
    pendingStart,
    error: save.error,
    setPendingStart,
    selectAction: (target) =>
      target ? selectSegment(target.lane, target.action.segment) : setSelection(undefined),
    addAction: (lane, segment) => addAfter([], lane, segment),
    markInstant: ({ label, zone }, seconds) =>
      save.mutate({ corrections: [{ labels: [label], zone, time: clampTime(seconds) }] }),
    confirmAction: ({ lane, action }) => addAfter([], lane, action.segment),
    rejectAction: ({ lane, action }) =>
      save.mutate({ corrections: [createRejection(lane, action.segment)] }),
    changeAction: (target, lane, segment) =>
      addAfter([createRejection(target.lane, target.action.segment)], lane, segment),
    undoEdit: (id) => save.mutate({ undo: id }),
  };
}
