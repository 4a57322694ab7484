// The player's single-key shortcuts.
import { useEffect, useEffectEvent } from 'react';
import { listActions } from './lanes';
import type { Editor } from './use-editor';

export interface PlayerControls {
  getTime(): number;
  seekTo(seconds: number): void;
  togglePlayback(): void;
  toggleSkeleton(): void;
}

const [STEP_SECONDS, FINE_STEP_SECONDS] = [1, 0.2];
const TEXT_OWNERS = 'input:not([type=checkbox]), textarea, select, [role=menu], [role=dialog]';
/** The elements that handle a key themselves, besides `TEXT_OWNERS`. */
const KEY_OWNERS: Record<string, string> = {
  ' ': 'button:not(.action), input, video, summary',
  arrowleft: 'video, [role=tab]',
  arrowright: 'video, [role=tab]',
};

function createKeyMap(
  editor: Editor,
  player: PlayerControls,
  stepSeconds: number,
): Record<string, () => void> {
  const { lanes, selected, pendingStart } = editor;
  const time = player.getTime();
  const selectNeighbor = (direction: 1 | -1): void => {
    const actions = listActions(lanes.filter(({ isSkipped }) => !isSkipped));
    if (direction < 0) actions.reverse();
    const target = selected
      ? actions[actions.findIndex(({ action }) => action === selected.action) + 1]
      : actions.find(({ action }) =>
          direction > 0 ? action.segment[1] > time : action.segment[0] < time,
        );
    if (!target) return;
    editor.selectAction(target);
    player.seekTo(target.action.segment[0]);
  };
  const laneKeys = lanes.slice(0, 9).map((lane, i) => [
    String(i + 1),
    (): void => {
      if (selected) editor.changeAction(selected, lane, selected.action.segment);
      else if (pendingStart === undefined) editor.markInstant(lane, time);
      else editor.addAction(lane, [Math.min(pendingStart, time), Math.max(pendingStart, time)]);
    },
  ]);
  const rejectSelected = (): void => selected && editor.rejectAction(selected);
  return {
    ...Object.fromEntries(laneKeys),
    ' ': player.togglePlayback,
    arrowleft: () => player.seekTo(time - stepSeconds),
    arrowright: () => player.seekTo(time + stepSeconds),
    n: () => selectNeighbor(1),
    p: () => selectNeighbor(-1),
    c: () => selected && editor.confirmAction(selected),
    x: rejectSelected,
    delete: rejectSelected,
    i: () =>
      selected
        ? editor.changeAction(selected, selected.lane, [time, selected.action.segment[1]])
        : editor.setPendingStart(time),
    o: () =>
      selected && editor.changeAction(selected, selected.lane, [selected.action.segment[0], time]),
    z: () => editor.undoEdit(),
    s: player.toggleSkeleton,
    escape: () => {
      editor.selectAction();
      editor.setPendingStart();
    },
  };
}

export function usePlayerKeys(editor: Editor, player: PlayerControls, isEnabled: boolean): void {
  const handleKey = useEffectEvent((event: KeyboardEvent) => {
    const { ctrlKey, metaKey, altKey, shiftKey, repeat, defaultPrevented } = event;
    const key = event.key.toLowerCase();
    const keyMap = createKeyMap(editor, player, shiftKey ? FINE_STEP_SECONDS : STEP_SECONDS);
    if (
      !isEnabled ||
      ctrlKey ||
      metaKey ||
      altKey ||
      defaultPrevented ||
      !Object.hasOwn(keyMap, key)
    )
      return;
    if ((event.target as Element).closest([TEXT_OWNERS, KEY_OWNERS[key] ?? []].flat().join()))
      return;
    event.preventDefault();
    if (!repeat || key.startsWith('arrow')) keyMap[key]();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => handleKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
