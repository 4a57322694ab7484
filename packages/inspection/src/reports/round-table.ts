// Describes each round as one row of a report.
import type { Message } from '@fewlabel/core';
import { formatTime, type Segment } from '@fewlabel/video-io';
import type { Finding } from '../checklists/evaluate-checklist.js';
import type { Round, RoundCorrection } from '../rounds/round.js';

// A round can have thousands of files, and an XLSX cell holds 32,767 characters.
const MAX_LISTED_SEGMENTS = 3;
const MAX_LISTED_VIDEOS = 3;
const MAX_LISTED_ITEMS = 10;

export const REPORT_COLUMNS = [
  'time',
  'camera',
  'verdict',
  'missing steps',
  'forbidden actions',
  'override',
  'corrections',
  'needs review',
  'person in view',
  'problems',
  'videos',
] as const;

/** Each cell is a list of items. */
export type ReportRow = Record<(typeof REPORT_COLUMNS)[number], readonly string[]>;

export function formatSegment(segment: Segment): string {
  return segment.map((time) => formatTime(time, 1)).join('–');
}

function formatSegments(segments: readonly Segment[]): string {
  const omittedCount = segments.length - MAX_LISTED_SEGMENTS;
  const listed = segments.slice(0, MAX_LISTED_SEGMENTS).map(formatSegment).join(', ');
  return omittedCount > 0 ? `${listed} and ${omittedCount} more` : listed;
}

function truncateList(items: readonly string[]): readonly string[] {
  const omittedCount = items.length - MAX_LISTED_ITEMS;
  return omittedCount > 0
    ? [...items.slice(0, MAX_LISTED_ITEMS), `and ${omittedCount} more`]
    : items;
}

export function formatStep(
  action: string,
  { camera, zone }: Pick<Finding, 'camera' | 'zone'>,
): string {
  const location = [zone, camera].filter((name) => name !== undefined).join(', ');
  return location ? `${action} at ${location}` : action;
}

function describeCorrection(correction: RoundCorrection): string {
  const { labels, absent, segment } = correction;
  const step = formatStep(labels.join(', ') || 'all actions', correction);
  const time = segment[0] === segment[1] ? formatTime(segment[0], 1) : formatSegment(segment);
  return `${absent ? 'rejected' : 'confirmed'} ${step} (${time})`;
}

function describeOverride({ override }: Round): string[] {
  if (!override) return [];
  const { originalVerdict, note, author } = override;
  return [`was ${originalVerdict}: ${note}${author ? ` (${author})` : ''}`];
}

function describeMissingStep(finding: Finding): string {
  const { action, shortfall, required, seconds } = finding;
  let detail = '';
  if (shortfall === 'too few') detail = `, needs ${required.count}`;
  if (shortfall === 'too short') detail = `, ${seconds} of ${required.seconds} s`;
  return `${formatStep(action, finding)} (${shortfall}${detail})`;
}

export function createReportRow(
  round: Round,
  formatProblem: (problem: Message) => string,
): ReportRow {
  const {
    start,
    camera,
    verdict,
    findings,
    forbidden = [],
    needsReview,
    corrections = [],
    inView,
    unread,
    problemDetails,
    videos,
  } = round;
  return {
    time: start === undefined ? [] : [start],
    camera: camera === undefined ? [] : [camera],
    verdict: [verdict],
    'missing steps': findings.filter(({ shortfall }) => shortfall).map(describeMissingStep),
    'forbidden actions': forbidden
      .filter(({ occurred }) => occurred)
      .map(
        (row) =>
          `${formatStep(row.action, row)} (${formatSegments(row.evidence.map(({ segment }) => segment))})`,
      ),
    override: describeOverride(round),
    corrections: truncateList(corrections.map(describeCorrection)),
    'needs review': needsReview === undefined ? [] : [needsReview ? 'yes' : 'no'],
    'person in view': inView ? [formatSegments(inView) || 'nobody'] : [],
    problems: [
      ...(unread.length > 0 ? [`no usable footage in ${formatSegments(unread)}`] : []),
      ...truncateList(problemDetails.map((problem) => formatProblem(problem))),
    ],
    videos:
      videos.length > MAX_LISTED_VIDEOS
        ? [`${videos[0]} to ${videos.at(-1)} (${videos.length} files)`]
        : videos,
  };
}
