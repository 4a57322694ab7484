// Reads corrections and overrides from tables.
import { dateOrderOf, normalizeName } from '@fewlabel/table-io';
import { messages } from '../messages.js';
import { formatRoundId, VERDICTS } from '../rounds/round.js';
import { formatClockTime, parseClockTime } from '../schedules/clock.js';
import { parseSeconds } from '../tables/parse-seconds.js';
import {
  COLUMN_NAMES,
  isNoteColumn,
  parseYesOrNo,
  readRecords,
  type LayoutOptions,
} from '../tables/read-records.js';
import { correctionSchema, type Correction } from './corrections.js';
import { MAX_NOTE_LENGTH, type Override } from './overrides.js';

const CORRECTION_COLUMNS = {
  video: COLUMN_NAMES.video,
  labels: ['labels', 'label', 'actions', 'action', '标签', '动作'],
  start: COLUMN_NAMES.start,
  end: COLUMN_NAMES.end,
  time: ['time', 'instant', '时刻'],
  absent: ['absent', '不存在'],
  zone: COLUMN_NAMES.zone,
};
const OVERRIDE_COLUMNS = {
  time: ['time', 'start', '时间'],
  camera: COLUMN_NAMES.camera,
  round: ['round', 'videos', ...COLUMN_NAMES.video],
  verdict: ['verdict', '结论'],
  note: ['note', 'notes', 'reason', '备注', '说明'],
  author: ['author', 'supervisor', '审核人'],
};

/**
 * Reads a table with the columns `video` and `labels`, then `start` and `end` or `time`, and
 * optionally `absent` and `zone`. Labels are separated by `;`.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One correction for each row.
 * @throws `UNKNOWN_COLUMN`, `INVALID_DATA` for an invalid row, and `UNREADABLE_FILE`.
 * @example
 * checkRounds(detections, { checklist, corrections: await readCorrections('corrections.csv') });
 */
export async function readCorrections(file: string, layout?: LayoutOptions): Promise<Correction[]> {
  const timeColumns = ['start', 'end', 'time'] as const;
  const records = await readRecords(
    file,
    {
      names: CORRECTION_COLUMNS,
      required: ['video', 'labels'],
      // A training manifest has `partial`, and one table can serve as both.
      mayIgnore: (column) => isNoteColumn(column) || normalizeName(column) === 'partial',
      durations: timeColumns,
    },
    layout,
  );
  return records.map((record) => {
    const { cells, decimalMark, createError } = record;
    if (cells.video === '') throw createError('video', messages.emptyCell());
    const [start, end, time] = timeColumns.map((column) => {
      const seconds = parseSeconds(cells[column], decimalMark);
      if (cells[column] === '' || seconds !== undefined) return seconds;
      throw createError(column, messages.invalidSeconds({ value: cells[column] }));
    });
    const { data } = correctionSchema.safeParse({
      ...{ video: cells.video, start, end, time },
      labels: cells.labels.split(/[;；\n]/).flatMap((label) => label.trim() || []),
      absent: parseYesOrNo(record, 'absent'),
      zone: cells.zone || undefined,
    });
    if (!data) throw createError('labels', messages.incompleteCorrection());
    return data;
  });
}

/**
 * Reads a table with the columns `verdict` and `note`, and optionally `author`. A round is named by
 * `time` and `camera`, as in a report, or by its id in `round`.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One override for each row.
 * @throws `UNKNOWN_COLUMN`, `INVALID_DATA` for an invalid cell or an empty note, and `UNREADABLE_FILE`.
 * @example
 * checkRounds(detections, { checklist, overrides: await readOverrides('overrides.csv') });
 */
export async function readOverrides(file: string, layout?: LayoutOptions): Promise<Override[]> {
  const records = await readRecords(
    file,
    { names: OVERRIDE_COLUMNS, required: ['verdict', 'note'] },
    layout,
  );
  const order = dateOrderOf(records.map(({ cells }) => cells.time));
  return records.map(({ cells, createError }) => {
    const verdict = VERDICTS.find((name) => name === normalizeName(cells.verdict));
    if (!verdict)
      throw createError(
        'verdict',
        messages.invalidVerdict({ value: cells.verdict, verdicts: VERDICTS }),
      );
    if (cells.note === '' || cells.note.length > MAX_NOTE_LENGTH)
      throw createError('note', messages.invalidNote({ maxLength: MAX_NOTE_LENGTH }));
    const decision = { verdict, note: cells.note, author: cells.author || undefined };
    if (cells.time === '' && cells.round !== '') return { round: cells.round, ...decision };
    const start = parseClockTime(cells.time, order);
    if (!start) throw createError('time', messages.invalidDateTime({ value: cells.time }));
    if (cells.camera === '') throw createError('camera', messages.emptyCell());
    return { round: formatRoundId(cells.camera, formatClockTime(start.time)), ...decision };
  });
}
