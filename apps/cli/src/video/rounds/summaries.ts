// The verdicts of rounds as text.
import type { Segment } from '@fewlabel/cvae-loc/results';
import type { Finding, ForbiddenFinding, Round } from '@fewlabel/inspection';
import { alignColumns, formatCount, formatList } from '../../format.js';
import { formatWithFlags } from '../../terminal.js';
import { formatSegment, indentLines } from '../summaries.js';

const MAX_LISTED_SEGMENTS = 3;
const VERDICTS = ['pass', 'fail', 'missed', 'unknown'];

function formatSegments(segments: readonly Segment[]): string {
  return formatList(segments.map(formatSegment), MAX_LISTED_SEGMENTS);
}

function formatStep(action: string, { camera, zone }: Pick<Finding, 'camera' | 'zone'>): string {
  const location = [zone, camera].filter((name) => name !== undefined).join(', ');
  return location ? `${action} at ${location}` : action;
}

function describeReview({
  needsReview,
  probability,
  moments = [],
  corrections,
  override,
}: Round): string[] {
  const lines: string[] = [];
  if (corrections) lines.push(`${formatCount(corrections.length, 'correction')} applied`);
  if (override) {
    const { originalVerdict, note, author } = override;
    lines.push(`overridden${author ? ` by ${author}` : ''}, was ${originalVerdict}: ${note}`);
  }
  if (!needsReview || probability === undefined) return lines;
  return [
    ...lines,
    `needs review, ${Math.round(100 * probability)}% likely to pass`,
    ...moments.map(
      (moment) =>
        `  look for ${formatStep(moment.label, moment)} in ${formatSegment(moment.segment)}`,
    ),
  ];
}

function createStepRow(finding: Finding | ForbiddenFinding, status: string): string[] {
  const { action, seconds, evidence } = finding;
  return [
    formatStep(action, finding),
    status,
    evidence.length > 0 ? `${seconds.toFixed(1)} s` : '',
    formatSegments(evidence.map(({ segment }) => segment)),
  ];
}

function describeStepStatus({ shortfall, required }: Finding): string {
  if (shortfall === 'too few') return `${shortfall}, needs ${required.count}`;
  if (shortfall === 'too short') return `${shortfall}, needs ${required.seconds} s`;
  return shortfall ?? 'ok';
}

export function describeRound(round: Round): string {
  const {
    verdict,
    camera,
    start,
    videos,
    findings,
    forbidden = [],
    inView,
    unread,
    problemDetails,
  } = round;
  const rows = [
    ...findings.map((finding) => createStepRow(finding, describeStepStatus(finding))),
    ...forbidden.map((finding) =>
      createStepRow(finding, `forbidden, ${finding.occurred ? 'seen' : 'not seen'}`),
    ),
  ];
  const name =
    start === undefined
      ? videos.join(', ')
      : `${camera}, ${start} (${formatCount(videos.length, 'file')})`;
  const details = [
    videos.length > 0 && alignColumns(rows, [2]),
    inView &&
      (inView.length > 0 ? `person in view in ${formatSegments(inView)}` : 'nobody in view'),
    unread.length > 0 && `no usable footage in ${formatSegments(unread)}`,
    ...problemDetails.map((problem) => formatWithFlags(problem)),
    ...describeReview(round),
  ];
  return `${verdict.toUpperCase()}  ${name}\n${indentLines(details.filter(Boolean).join('\n'))}`;
}

export function describeRounds(rounds: readonly Round[]): string[] {
  if (rounds.length === 0) return ['No round was due in the period of these recordings.'];
  const counts = VERDICTS.flatMap((name) => {
    const count = rounds.filter(({ verdict }) => verdict === name).length;
    return count > 0 ? `${count} ${name}` : [];
  });
  const reviewCount = rounds.filter(({ needsReview }) => needsReview).length;
  const untimedCount = rounds.filter(({ start }) => start === undefined).length;
  return [
    ...rounds.map(describeRound),
    untimedCount > 1
      ? `${untimedCount} files have no start time, so each is one round. To join them, give their times with --recordings.`
      : '',
    `${formatCount(rounds.length, 'round')}: ${counts.join(', ')}.${reviewCount > 0 ? ` ${reviewCount} to review.` : ''} Times count from the start of each round.`,
  ];
}
