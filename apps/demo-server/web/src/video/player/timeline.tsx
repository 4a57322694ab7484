// A lane for each action, and the attention curve. A click anywhere moves the player there.
import { ActionIcon, Box, Group, Kbd, Stack, Text } from '@mantine/core';
import { IconZoomIn, IconZoomOut } from '@tabler/icons-react';
import { useEffect, useMemo, useRef, useState, type MouseEvent, type ReactNode } from 'react';
import type { Recording } from '../../../../src/video/schemas';
import { formatClockTime, formatPercent, getSeriesColor } from '../../format';
import { useStrings } from '../../locales/language';
import { Hint, Section } from '../../ui/section';
import { useStepFormatter } from '../labels';
import { EditToolbar } from './edit-toolbar';
import { TimelineLane } from './timeline-lane';
import type { Editor } from './use-editor';

const CURVE_POINTS = 600;
const CURVE_HEIGHT = 32;
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];
const MAX_TICKS = 5;
const ZOOM_FACTOR = 4;
const MAX_ZOOM = 256;
/** Zooming stops when at most this many seconds are visible. */
const MIN_VISIBLE_SECONDS = 30;

/** Max-pools the activity to at most `pointCount` values, so that a short action remains visible. */
function createCurvePath(
  { activity, snippetSeconds, duration }: Recording,
  pointCount: number,
): string {
  const width = Math.max(1, duration / snippetSeconds / pointCount);
  const points = Array.from({ length: Math.ceil(activity.length / width) }, (_, i) => {
    const value = Math.max(0, ...activity.slice(Math.floor(i * width), Math.ceil((i + 1) * width)));
    return `V${(1 - value).toFixed(2)}H${((i + 1) * width * snippetSeconds).toFixed(2)}`;
  });
  return `M0 1${points.join('')}V1`;
}

export function Timeline({
  recording,
  editor,
  time,
  onSeek,
}: {
  recording: Recording;
  editor: Editor;
  time: number;
  onSeek(seconds: number): void;
}): ReactNode {
  const [{ video: strings }, formatStep] = [useStrings(), useStepFormatter()];
  const { duration, unread, labels } = recording;
  const [zoom, setZoom] = useState(1);
  const viewport = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!viewport.current) return;
    const { scrollWidth, scrollLeft, clientWidth } = viewport.current;
    const x = (scrollWidth * time) / duration;
    if (x < scrollLeft || x > scrollLeft + clientWidth)
      viewport.current.scrollLeft = x - clientWidth / 2;
  }, [time, zoom]);
  const getOffset = (seconds: number): string => formatPercent(Math.min(1, seconds / duration), 4);
  const step = TICK_STEPS.find((seconds) => duration / zoom / seconds <= MAX_TICKS) ?? duration;
  const seekToPointer = ({ clientX, currentTarget }: MouseEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    editor.selectAction();
    onSeek((duration * (clientX - left)) / width);
  };
  const curve = useMemo(() => createCurvePath(recording, CURVE_POINTS * zoom), [recording, zoom]);
  const getColor = (label: string): string => {
    const color = labels.includes(label) ? getSeriesColor(labels.indexOf(label)) : 'gray.6';
    return `var(--mantine-color-${color.replace('.', '-')})`;
  };
  const zoomButtons = duration > MIN_VISIBLE_SECONDS && (
    <ActionIcon.Group>
      <ActionIcon
        variant="default"
        aria-label={strings.player.zoomOut}
        disabled={zoom === 1}
        onClick={() => setZoom(zoom / ZOOM_FACTOR)}
      >
        <IconZoomOut size={16} />
      </ActionIcon>
      <ActionIcon
        variant="default"
        aria-label={strings.player.zoomIn}
        disabled={zoom >= MAX_ZOOM || duration / zoom <= MIN_VISIBLE_SECONDS}
        onClick={() => setZoom(zoom * ZOOM_FACTOR)}
      >
        <IconZoomIn size={16} />
      </ActionIcon>
    </ActionIcon.Group>
  );
  return (
    <Section title={strings.timeline} aside={zoomButtons}>
      <Group align="start" wrap="nowrap" gap="xs">
        <Stack gap={4} maw="36%">
          {editor.lanes.map(({ label, zone }, i) => {
            const name = formatStep({ action: label, zone });
            return (
              <div key={i} className="lane-name" data-zone={zone} title={name}>
                {i < 9 && (
                  <Kbd size="xs" mr={6} visibleFrom="sm">
                    {i + 1}
                  </Kbd>
                )}
                {name}
              </div>
            );
          })}
          <Text size="sm" c="dimmed" lh={`${CURVE_HEIGHT}px`} truncate>
            {strings.attention}
          </Text>
        </Stack>
        <Box ref={viewport} flex={1} miw={0} style={{ overflowX: zoom > 1 ? 'auto' : 'clip' }}>
          <Stack
            gap={4}
            w={formatPercent(zoom)}
            className="timeline"
            role="group"
            aria-label={strings.timeline}
            onClick={seekToPointer}
          >
            {editor.lanes.map((lane, i) => (
              <TimelineLane
                key={i}
                {...{ lane, duration, unread, editor, onSeek }}
                color={getColor(lane.label)}
              />
            ))}
            <svg
              role="img"
              aria-label={strings.attention}
              width="100%"
              height={CURVE_HEIGHT}
              viewBox={`0 0 ${duration} 1`}
              preserveAspectRatio="none"
            >
              <path d={curve} fill="var(--mantine-color-gray-5)" />
            </svg>
            <Box pos="relative" h={16}>
              {Array.from(
                { length: Math.floor((duration * (1 - 0.12 / zoom)) / step) + 1 },
                (_, i) => (
                  <span key={i} className="tick" style={{ left: getOffset(i * step) }}>
                    {formatClockTime(i * step)}
                  </span>
                ),
              )}
            </Box>
            {editor.pendingStart !== undefined && (
              <div
                className="playhead pending-start"
                style={{ left: getOffset(editor.pendingStart) }}
              />
            )}
            <div className="playhead" style={{ left: getOffset(time) }} />
          </Stack>
        </Box>
      </Group>
      {unread.length > 0 && <Hint>{strings.missingSegments}</Hint>}
      <EditToolbar editor={editor} time={time} />
    </Section>
  );
}
