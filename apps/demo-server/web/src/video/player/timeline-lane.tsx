// One lane of the timeline. Dragging moves an action, resizes it, or adds one where there is none.
import { useRef, useState, type CSSProperties, type PointerEvent, type ReactNode } from 'react';
import { formatClockTime, formatPercent } from '../../format';
import { useStrings } from '../../locales/language';
import { useStepFormatter } from '../labels';
import type { Action, Lane, Segment } from './lanes';
import type { Editor } from './use-editor';

/** A pointer that moves less than this has clicked, not dragged. */
const MIN_DRAG_PIXELS = 5;

interface Drag {
  readonly clientX: number;
  readonly time: number;
  readonly action?: Action;
  readonly edge?: string;
}

function getDraggedSegment(
  { time, action, edge }: Drag,
  currentTime: number,
  duration: number,
): Segment {
  const [start, end] = action?.segment ?? [time, time];
  if (action && !edge) {
    const shift = Math.min(duration - end, Math.max(-start, currentTime - time));
    return [start + shift, end + shift];
  }
  const anchor = edge === 'start' ? end : start;
  return [Math.min(anchor, currentTime), Math.max(anchor, currentTime)];
}

export function getSegmentStyle([start, end]: Segment, duration: number): CSSProperties {
  const toPercent = (seconds: number): string => formatPercent(Math.min(1, seconds / duration), 4);
  return { left: toPercent(start), width: toPercent(Math.min(end, duration) - start) };
}

export function TimelineLane({
  lane,
  color,
  duration,
  unread,
  editor,
  onSeek,
}: {
  lane: Lane;
  color: string;
  duration: number;
  unread: readonly Segment[];
  editor: Editor;
  onSeek(seconds: number): void;
}): ReactNode {
  const strings = useStrings().video.player;
  const name = useStepFormatter()({ action: lane.label, zone: lane.zone });
  const element = useRef<HTMLDivElement>(null);
  const drag = useRef<Drag>(undefined);
  const [preview, setPreview] = useState<Segment>();
  const getTime = ({ clientX }: { clientX: number }): number => {
    const { left = 0, width = 1 } = element.current?.getBoundingClientRect() ?? {};
    return duration * Math.min(1, Math.max(0, (clientX - left) / width));
  };
  const startDrag = (event: PointerEvent, action?: Action): void => {
    event.stopPropagation();
    const { clientX, button, pointerId, pointerType, target } = event;
    // A finger scrolls the timeline, unless it is on the selected action.
    const isScrolling = pointerType === 'touch' && (!action || action !== editor.selected?.action);
    if (button !== 0 || isScrolling) return;
    drag.current = {
      clientX,
      action,
      time: getTime(event),
      edge: (target as HTMLElement).dataset.edge,
    };
    (target as Element).setPointerCapture(pointerId);
  };
  const isDragClick = useRef(false);
  const continueDrag = (event: PointerEvent): void => {
    if (
      !drag.current ||
      (!isDragClick.current && Math.abs(event.clientX - drag.current.clientX) < MIN_DRAG_PIXELS)
    )
      return;
    isDragClick.current = true;
    const segment = getDraggedSegment(drag.current, getTime(event), duration);
    setPreview(segment);
    onSeek(drag.current.action && !drag.current.edge ? segment[0] : getTime(event));
  };
  const cancelDrag = (): void => {
    drag.current = undefined;
    setPreview(undefined);
  };
  const finishDrag = (event: PointerEvent): void => {
    if (drag.current && isDragClick.current) {
      const { action } = drag.current;
      const segment = getDraggedSegment(drag.current, getTime(event), duration);
      if (action) editor.changeAction({ lane, action }, lane, segment);
      else editor.addAction(lane, segment);
    }
    cancelDrag();
  };
  return (
    <div
      ref={element}
      className="lane"
      role="group"
      aria-label={strings.lane(name)}
      style={{ color }}
      onPointerDownCapture={() => (isDragClick.current = false)}
      onPointerDown={startDrag}
      onPointerMove={continueDrag}
      onPointerUp={finishDrag}
      onPointerCancel={cancelDrag}
      onClickCapture={(event) => isDragClick.current && event.detail > 0 && event.stopPropagation()}
      onDoubleClick={(event) =>
        event.target === event.currentTarget && editor.markInstant(lane, getTime(event))
      }
    >
      {unread.map((segment) => (
        <div
          key={segment[0]}
          className="missing-segment"
          style={getSegmentStyle(segment, duration)}
        />
      ))}
      {lane.actions.map((action) => {
        const { segment, score, isCandidate, corrected } = action;
        const status = corrected
          ? strings.confirmed
          : isCandidate
            ? strings.candidate(formatPercent(score))
            : formatPercent(score);
        const title = `${name} ${segment.map(formatClockTime).join('–')} · ${status}`;
        return (
          <button
            key={`${isCandidate} ${segment[0]}`}
            type="button"
            className="action"
            data-candidate={isCandidate || undefined}
            data-corrected={corrected || undefined}
            aria-pressed={action === editor.selected?.action}
            style={getSegmentStyle(segment, duration)}
            title={title}
            aria-label={title}
            onPointerDown={(event) => startDrag(event, action)}
            onClick={(event) => {
              event.stopPropagation();
              editor.selectAction({ lane, action });
              onSeek(segment[0]);
            }}
          >
            <span data-edge="start" />
            <span data-edge="end" />
          </button>
        );
      })}
      {preview && <div className="drag-preview" style={getSegmentStyle(preview, duration)} />}
    </div>
  );
}
