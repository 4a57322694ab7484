// Formats a timeline as subtitles: WebVTT for players, and ASS for drawing on the video.
import { formatTime } from '@fewlabel/video-io';
import type { Detection } from '../detections/detection.js';
import { collapseWhitespace, escapeMarkup } from './markup.js';

const WORD_JOINER = '\u2060';

/** ASS has no escape for a backslash, but one that is followed by a word joiner does not start an escape sequence. */
function escapeAss(text: string): string {
  return collapseWhitespace(text).replaceAll('\\', `\\${WORD_JOINER}`).replace(/[{}]/g, '\\$&');
}

/** An ASS script for libass. It draws white text on a dark box at top left: the time, and under it each current action with its confidence. */
export function formatCaptions({ timeline, duration }: Detection, aspectRatio: number): string {
  const seconds = Array.from({ length: Math.ceil(duration) + 2 }, (_, second) => second);
  const edges = [...seconds, ...timeline.flatMap(({ segment }) => segment)];
  const times = [...new Set(edges.map((time) => Math.round(100 * time) / 100))].sort(
    (a, b) => a - b,
  );
  const events = times.slice(1).map((end, i) => {
    const [start, middle] = [times[i], (times[i] + end) / 2];
    const current = timeline.filter(({ segment }) => segment[0] <= middle && middle < segment[1]);
    const lines = current.map(({ label, score }) => `${escapeAss(label)} ${score.toFixed(2)}`);
    const content = [formatTime(Math.floor(start)), ...lines].join('\\N');
    return `Dialogue: ${formatTime(start, 2)},${formatTime(end, 2)},Default,${content}`;
  });
  return [
    '[Script Info]',
    'ScriptType: v4.00+',
    'ScaledBorderAndShadow: yes',
    `PlayResX: ${Math.round(360 * aspectRatio)}`,
    'PlayResY: 360',
    '[V4+ Styles]',
    'Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BorderStyle, Outline, Alignment, MarginL, MarginV',
    'Style: Default,sans-serif,22,&H00FFFFFF,&H00202020,3,3,7,10,10',
    '[Events]',
    'Format: Start, End, Style, Text',
    ...events,
    '',
  ].join('\n');
}

export function formatWebVtt({ timeline, unread }: Detection): string {
  const cues = [
    ...timeline.map(({ label, score, segment }) => ({
      segment,
      text: `${label} ${score.toFixed(2)}`,
    })),
    ...unread.map((segment) => ({ segment, text: '(no footage)' })),
  ]
    .sort((a, b) => a.segment[0] - b.segment[0])
    .map(
      ({ segment, text }) =>
        `${segment.map((time) => formatTime(time, 3)).join(' --> ')}\n${escapeMarkup(text)}\n`,
    );
  return ['WEBVTT\n', ...cues].join('\n');
}
