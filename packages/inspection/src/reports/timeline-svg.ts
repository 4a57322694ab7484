// Draws timelines as SVG: a row for each label, above the activity curve.
import type { Detection } from '../detections/detection.js';
import { formatTime, type Segment } from '@fewlabel/video-io';
import { escapeMarkup } from './markup.js';

const [PLOT_WIDTH, MARGIN, ROW_HEIGHT, CURVE_HEIGHT] = [860, 24, 24, 36];
const COLORS = ['#0072b2', '#c25400', '#00825f', '#a8508a', '#5b4fb3', '#8a6d00', '#47738c'];
const TICK_SECONDS = [
  1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400,
];
const [MAX_TICKS, MIN_WIDTH_FOR_SCORE] = [10, 34];

function drawText(x: number, y: number, content: string, attributes = ''): string {
  return `<text x="${x}" y="${y}" ${attributes}>${escapeMarkup(content)}</text>`;
}

/** In pixels. Chinese characters are twice as wide as letters. */
function estimateTextWidth(content: string): number {
  return [...content].reduce((width, character) => width + (character > '\u2e80' ? 13 : 7.5), 0);
}

/** The polygon of the activity curve. Each pixel has the maximum of its snippets, so that short actions are visible. */
function formatCurvePoints(
  { activity, snippetSeconds, duration }: Detection,
  left: number,
  baseline: number,
): string {
  const getSnippetIndex = (pixel: number): number =>
    Math.floor((pixel * duration) / PLOT_WIDTH / snippetSeconds);
  const points = Array.from({ length: PLOT_WIDTH + 1 }, (_, pixel) => {
    const scores = activity.slice(
      getSnippetIndex(pixel),
      Math.max(getSnippetIndex(pixel) + 1, getSnippetIndex(pixel + 1)),
    );
    return `${left + pixel},${Math.round(baseline - CURVE_HEIGHT * Math.max(0, ...scores))}`;
  });
  return `${left},${baseline} ${points.join(' ')} ${left + PLOT_WIDTH},${baseline}`;
}

/** Draws one recording's panel, with its top at y = 0. */
function drawPanel(
  id: string,
  detection: Detection,
  left: number,
): { elements: string[]; height: number } {
  const { labels, timeline, duration, unread, problem } = detection;
  const elements = [drawText(MARGIN, 16, id, 'font-weight="bold" font-size="15"')];
  if (problem) elements.push(drawText(MARGIN, 36, problem, 'fill="#b3261e"'));
  const top = problem ? 46 : 26;
  if (duration === 0) return { elements, height: top + ROW_HEIGHT };
  const getX = (time: number): number =>
    Math.round(10 * (left + (PLOT_WIDTH * time) / duration)) / 10;
  const drawBar = ([start, end]: Segment, y: number, height: number, attributes: string): string =>
    `<rect x="${getX(start)}" y="${y}" width="${Math.max(1, getX(end) - getX(start)).toFixed(1)}" height="${height}" ${attributes}/>`;
  const drawRowLabel = (y: number, name: string): string =>
    drawText(left - 10, y, name, 'text-anchor="end"');
  const baseline = top + ROW_HEIGHT * labels.length + CURVE_HEIGHT + 8;
  const tick = TICK_SECONDS.find((seconds) => duration / seconds <= MAX_TICKS) ?? duration;
  for (let time = 0; time <= duration; time += tick) {
    elements.push(`<path d="M${getX(time)} ${top}V${baseline + 4}" stroke="#e3e3e3"/>`);
    elements.push(
      drawText(
        getX(time),
        baseline + 18,
        formatTime(time),
        'text-anchor="middle" font-size="11" fill="#666"',
      ),
    );
  }
  elements.push(
    ...unread.map((segment) =>
      drawBar(segment, top, baseline - top, 'fill="#b3261e" opacity="0.12"'),
    ),
  );
  labels.forEach((label, row) => {
    const y = top + ROW_HEIGHT * row;
    elements.push(drawRowLabel(y + 16, label));
    for (const { segment, score } of timeline.filter((action) => action.label === label)) {
      elements.push(
        drawBar(segment, y + 2, ROW_HEIGHT - 4, `rx="3" fill="${COLORS[row % COLORS.length]}"`),
      );
      if (getX(segment[1]) - getX(segment[0]) >= MIN_WIDTH_FOR_SCORE)
        elements.push(
          drawText(getX(segment[0]) + 4, y + 16, score.toFixed(2), 'font-size="11" fill="#fff"'),
        );
    }
  });
  elements.push(drawRowLabel(baseline - 12, 'activity'));
  elements.push(
    `<polygon points="${formatCurvePoints(detection, left, baseline)}" fill="#c5cbd3" stroke="#7b8490"/>`,
  );
  return { elements, height: baseline + 2 * ROW_HEIGHT };
}

export function formatTimelineSvg(detections: ReadonlyMap<string, Detection>): string {
  const names = new Set(['activity', ...[...detections.values()].flatMap(({ labels }) => labels)]);
  const left = Math.ceil(MARGIN + 10 + Math.max(...[...names].map(estimateTextWidth)));
  let height = MARGIN / 2;
  const panels = [...detections].map(([id, detection]) => {
    const [panel, top] = [drawPanel(id, detection, left), height];
    height += panel.height;
    return `<g transform="translate(0 ${top})">\n${panel.elements.join('\n')}\n</g>`;
  });
  const width = left + PLOT_WIDTH + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="#222">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...panels,
    '</svg>\n',
  ].join('\n');
}
