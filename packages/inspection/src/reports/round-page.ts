// Formats rounds as one HTML page that has no script and loads nothing.
import { basename } from 'node:path';
import type { Message } from '@fewlabel/core';
import { formatTime } from '@fewlabel/video-io';
import type { Evidence } from '../checklists/evaluate-checklist.js';
import { PRESENCE_LABEL } from '../checklists/rules.js';
import { VERDICTS, type Round } from '../rounds/round.js';
import { getZoneCrop } from '../zones/zone.js';
import { escapeMarkup } from './markup.js';
import { createReportRow, formatSegment, formatStep, type ReportRow } from './round-table.js';
import { listEvidence, type EvidenceItem, type Stills } from './stills.js';

const FULL_FRAME = { left: 0, top: 0, right: 1, bottom: 1 };
/** The other columns of the report are listed below each row. */
const TABLE_COLUMNS = [
  'time',
  'camera',
  'verdict',
  'missing steps',
  'forbidden actions',
  'override',
] as const;
const DETAIL_COLUMNS = ['corrections', 'person in view', 'problems', 'videos'] as const;
const CONTENT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE = `
body { margin: 0 auto; padding: 1.5rem; max-width: 80rem; font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; }
h1 { margin: 0; font-size: 1.5rem; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.5rem; text-align: left; vertical-align: top; overflow-wrap: break-word; }
th::first-letter { text-transform: uppercase; }
tbody { border-top: 1px solid #d0d7de; break-inside: avoid; }
[data-column='time'] { white-space: nowrap; }
dl, small, .note { color: #59636e; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 0.75rem; margin: 0 0 0.5rem; font-size: 0.85rem; }
dd { margin: 0; overflow-wrap: anywhere; }
.pass, .fail, .missed, .unknown, .review { display: inline-block; margin-bottom: 0.2rem; padding: 0.1rem 0.6rem; border-radius: 1rem; font-weight: 600; white-space: nowrap; }
.pass { color: #0f5323; background: #d3f5dc; }
.fail, .missed { color: #86061d; background: #ffdcd7; }
.unknown { color: #633c01; background: #fbeaa8; }
.review { color: #0a3069; background: #d6eaff; }
.evidence { display: flex; flex-wrap: wrap; gap: 0.75rem; }
figure { margin: 0; width: 17rem; overflow-wrap: anywhere; }
.still { position: relative; width: fit-content; }
img { display: block; max-width: 100%; max-height: 15rem; border-radius: 4px; }
svg { position: absolute; inset: 0; width: 100%; height: 100%; }
polygon { fill: #ffd33d22; stroke: #ffd33d; stroke-width: 2; vector-effect: non-scaling-stroke; }
.no-still { padding: 1rem; border-radius: 4px; color: #59636e; background: #eff2f5; }
.uncertain b { color: #0550ae; }
.uncertain img { outline: 3px dashed #0969da; outline-offset: -3px; }
.forbidden b { color: #b3261e; }
.forbidden img { outline: 3px solid #b3261e; outline-offset: -3px; }
@media (max-width: 45rem) {
  thead, td:empty { display: none; }
  h1 { font-size: 1.1rem; }
  table, tbody, tr, td, dl { display: block; }
  dt { font-weight: 600; }
  tbody { padding: 0.5rem 0; }
  td { padding: 0.2rem 0; overflow-wrap: anywhere; }
  td[data-column]::before { content: attr(data-column); display: block; font-size: 0.75rem; color: #59636e; }
}`;

/** The still of a zone shows its crop, which is the image's `viewBox`. */
function formatZoneOutline({ source }: Evidence): string {
  const polygon = source?.polygon;
  if (!polygon) return '';
  const { left, top, right, bottom } = getZoneCrop({ polygon }) ?? FULL_FRAME;
  const viewBox = [left, top, right - left, bottom - top].join(' ');
  return `<svg viewBox="${viewBox}" preserveAspectRatio="none" aria-hidden="true"><polygon points="${polygon.flat().map(Number).join(' ')}"/></svg>`;
}

function formatFigure(item: EvidenceItem, stills: Stills): string {
  const { evidence, isForbidden, needsReview, isDetected } = item;
  const { label, segment, score, source, corrected } = evidence;
  const image = stills.get(evidence);
  const title = `${needsReview ? 'Review: ' : ''}${isForbidden ? 'Forbidden: ' : ''}${formatStep(label, evidence)}`;
  const details = [
    formatSegment(segment),
    corrected
      ? 'confirmed'
      : (label !== PRESENCE_LABEL || score < 1) && `score ${score.toFixed(2)}`,
    !isDetected && 'not counted',
  ];
  return [
    `<figure class="${isForbidden ? 'forbidden' : ''}${needsReview ? ' uncertain' : ''}">`,
    image
      ? `<div class="still"><img alt="A frame of the action" src="data:image/jpeg;base64,${image.toString('base64')}">${formatZoneOutline(evidence)}</div>`
      : '<div class="no-still">No still is available.</div>',
    `<figcaption><b>${escapeMarkup(title)}</b><br>${details.filter(Boolean).join(', ')}`,
    source
      ? `<br><small>${escapeMarkup(basename(source.file))} at ${formatTime(source.time)}</small>`
      : '',
    '</figcaption></figure>',
  ].join('');
}

function formatVerdict({ verdict, needsReview, probability }: Round): string {
  const name = VERDICTS.find((known) => known === verdict);
  const badge = `<span class="${name}">${name}</span>`;
  if (!needsReview) return badge;
  const estimate =
    probability === undefined
      ? ''
      : `<br><small>${Math.round(100 * probability)}% likely to pass</small>`;
  return `${badge} <span class="review">needs review</span>${estimate}`;
}

function formatRound(
  round: Round,
  row: ReportRow,
  columns: readonly (keyof ReportRow)[],
  stills: Stills,
): string {
  const cells = columns.map((column) => {
    const content =
      column === 'verdict' ? formatVerdict(round) : row[column].map(escapeMarkup).join('<br>');
    return `<td data-column="${column}">${content}</td>`;
  });
  const figures = listEvidence(round).map((item) => formatFigure(item, stills));
  const details = DETAIL_COLUMNS.filter((column) => row[column].length > 0).map(
    (column) => `<dt>${column}</dt><dd>${row[column].map(escapeMarkup).join('<br>')}</dd>`,
  );
  const detailCell = `<td colspan="${cells.length}"><dl>${details.join('')}</dl><div class="evidence">${figures.join('\n')}</div></td>`;
  return `<tbody><tr>${cells.join('')}</tr><tr>${detailCell}</tr></tbody>\n`;
}

/** Yields the page in chunks. */
export function* formatRoundPage(
  rounds: readonly Round[],
  stills: Stills,
  formatProblem: (problem: Message) => string,
): Generator<string> {
  const dates = [...new Set(rounds.flatMap(({ start }) => start?.slice(0, 10) ?? []))].sort();
  const period = [...new Set([dates[0], dates.at(-1)])].join(' to ');
  const title = escapeMarkup(period ? `Inspection rounds, ${period}` : 'Inspection rounds');
  const totals = VERDICTS.flatMap((name) => {
    const count = rounds.filter(({ verdict }) => verdict === name).length;
    return count > 0 ? `<span class="${name}">${count} ${name}</span>` : [];
  });
  const reviewCount = rounds.filter(({ needsReview }) => needsReview).length;
  if (reviewCount > 0) totals.push(`<span class="review">${reviewCount} to review</span>`);
  const rows = rounds.map((round) => createReportRow(round, formatProblem));
  const columns = TABLE_COLUMNS.filter((column) => rows.some((row) => row[column].length > 0));
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p>${totals.join(' ') || 'No round was due in the period of these recordings.'}</p>
<p class="note">A model detected these actions, and it makes mistakes: watch a round before acting on its verdict. “unknown” means that the verdict depends on missing footage. Intervals count from the start of their round.</p>
<table>
<thead><tr>${columns.map((column) => `<th scope="col">${column}</th>`).join('')}</tr></thead>
`;
  for (const [i, round] of rounds.entries()) yield formatRound(round, rows[i], columns, stills);
  yield '</table>\n</html>\n';
}
