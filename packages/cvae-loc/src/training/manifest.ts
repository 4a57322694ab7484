// Reads the table that lists the actions in each training video.
import { dirname } from 'node:path';
import { COLUMN_NAMES, parseSeconds, readRecords, type LayoutOptions } from '@fewlabel/inspection';
import { normalizeLabel } from '@fewlabel/table-io';
import { findVideos } from '@fewlabel/video-io';
import { messages } from '../messages.js';

/** A training example: a recording, or a segment of one, and the actions that occur in it. */
export interface VideoExample {
  /** The path of a video, or of a .npy file of features. */
  readonly video: string;
  /** Every action of interest that occurs in it. It may be empty. */
  readonly labels: readonly string[];
  /** The start of the labelled segment, in seconds. Default: 0. */
  readonly start?: number;
  /** The end of the labelled segment, in seconds. Default: the end of the recording. */
  readonly end?: number;
  /** Instead of `start` and `end`, one instant at which the actions occur, in seconds. */
  readonly time?: number;
  /** Whether `labels` do not occur there. With no labels, no action does. Default: false. */
  readonly absent?: boolean;
  /** Whether this is a correction, which says nothing about other labels or times. Default: false. */
  readonly partial?: boolean;
}

const COLUMNS = {
  video: COLUMN_NAMES.video,
  labels: ['labels', 'label', 'actions', 'action', 'tags', '标签', '动作'],
  start: COLUMN_NAMES.start,
  end: COLUMN_NAMES.end,
  duration: ['duration', 'length', '时长'],
  time: ['time', 'instant', '时刻'],
  absent: ['absent', '未发生'],
  partial: ['partial', '部分标注'],
};
const FLAG_PATTERNS = { true: /^(yes|y|true|1|x|是)$/i, false: /^(no|n|false|0|否|)$/i };
/** An unknown column with one of these words is rejected, because ignoring it would drop labels or times. */
const RESERVED_WORDS = /(?<![a-z])(start|begin|end|stop|labels?|actions?|tags?)(?![a-z])/i;
const UNSUPPORTED_SEPARATORS = /[,|/、+]/;

function splitLabels(cell: string): string[] {
  return cell
    .split(/[;；\n]/)
    .map((label) => label.trim())
    .filter(Boolean);
}

/**
 * Reads a training manifest: a table with the columns `video` and `labels`, and optionally `start`
 * and `end` or `duration`, `time`, `absent` and `partial`. Paths are relative to the manifest, and `;` separates labels.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - Its encoding, sheet, delimiter or header row, if they are not detected.
 * @returns One example for each row, or for each video that a row's directory or glob pattern matches.
 * @throws `UNREADABLE_FILE`, `UNKNOWN_COLUMN`, or `INVALID_DATA` with the row and column.
 * @example
 * const model = await ActionModel.train(await readManifest('tags.csv'));
 */
export async function readManifest(file: string, layout?: LayoutOptions): Promise<VideoExample[]> {
  const records = await readRecords(
    file,
    {
      names: COLUMNS,
      required: ['video', 'labels'],
      mayIgnore: (column) => !RESERVED_WORDS.test(column),
      durations: ['start', 'end', 'duration', 'time'],
    },
    layout,
  );
  const knownLabels = new Set(
    records.flatMap(({ cells }) => splitLabels(cells.labels).map(normalizeLabel)),
  );
  const rows = records.map(({ cells, decimalMark, createError }) => {
    if (cells.video === '') throw createError('video', messages.emptyVideoPath());
    const labels = splitLabels(cells.labels);
    for (const label of labels) {
      const fragments = normalizeLabel(label).split(UNSUPPORTED_SEPARATORS).map(normalizeLabel);
      if (fragments.length > 1 && fragments.every((fragment) => knownLabels.has(fragment)))
        throw createError('labels', messages.wrongLabelSeparator({ label }));
    }
    const parseTime = (column: 'start' | 'end' | 'duration' | 'time'): number | undefined => {
      const seconds = parseSeconds(cells[column], decimalMark);
      if (cells[column] === '' || seconds !== undefined) return seconds;
      throw createError(column, messages.invalidTime({ value: cells[column] }));
    };
    const start = parseTime('start');
    const duration = start === undefined ? undefined : parseTime('duration');
    const end = parseTime('end') ?? (duration && (start ?? 0) + duration);
    if (end !== undefined && end <= (start ?? 0))
      throw createError('end', messages.endNotAfterStart({ start: start ?? 0, end }));
    const time = parseTime('time');
    if (time !== undefined && (start ?? end) !== undefined)
      throw createError('time', messages.timeWithSegment());
    const parseFlag = (column: 'absent' | 'partial'): true | undefined => {
      if (FLAG_PATTERNS.true.test(cells[column])) return true;
      if (FLAG_PATTERNS.false.test(cells[column])) return undefined;
      throw createError(column, messages.invalidFlag({ value: cells[column] }));
    };
    const [absent, partial] = [parseFlag('absent'), parseFlag('partial')];
    if (time !== undefined && labels.length === 0 && !absent)
      throw createError('labels', messages.timeWithoutLabel());
    // The manifest may have been written on Windows.
    return { video: cells.video.replaceAll('\\', '/'), labels, start, end, time, absent, partial };
  });
  const examples: VideoExample[][] = [];
  for (const row of rows)
    examples.push(
      (await findVideos([row.video], dirname(file))).map((video) => ({ ...row, video })),
    );
  return examples.flat();
}
