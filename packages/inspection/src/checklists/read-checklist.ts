// Reads a checklist from a table.
import { parseNumber } from '@fewlabel/table-io';
import { messages } from '../messages.js';
import { parseSeconds } from '../tables/parse-seconds.js';
import {
  COLUMN_NAMES,
  isNoteColumn,
  parseYesOrNo,
  readRecords,
  type LayoutOptions,
} from '../tables/read-records.js';
import { PRESENCE_LABEL, type Requirement } from './rules.js';

const CHECKLIST_COLUMNS = {
  action: ['action', 'label', '动作'],
  seconds: [
    ...['seconds', 'least seconds', 'min seconds', 'duration', 'least duration', 'min duration'],
    ...['minimum seconds', 'minimum duration', '秒', '秒数', '最少秒数', '时长'],
  ],
  count: [
    'count',
    'least count',
    'min count',
    'minimum count',
    'times',
    'minimum times',
    '次数',
    '最少次数',
  ],
  order: ['order', 'step', '顺序'],
  camera: COLUMN_NAMES.camera,
  zone: COLUMN_NAMES.zone,
  forbidden: ['forbidden', 'prohibited', '禁止', '是否禁止'],
};

/**
 * Reads a table with the column `action` and, optionally, `seconds`, `count`, `order`, `camera`,
 * `zone` and `forbidden`. In a row with a zone, an empty action means `present`.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One requirement for each row.
 * @throws `UNKNOWN_COLUMN` for any other column except notes, so that a misspelled column cannot let
 * rounds pass; `INVALID_DATA` for an invalid cell; and `UNREADABLE_FILE`.
 * @example
 * const checklist = await readChecklist('checklist.csv');
 */
export async function readChecklist(file: string, layout?: LayoutOptions): Promise<Requirement[]> {
  const records = await readRecords(
    file,
    {
      names: CHECKLIST_COLUMNS,
      required: ['action'],
      mayIgnore: isNoteColumn,
      durations: ['seconds'],
    },
    layout,
  );
  return records.map((record) => {
    const { cells, decimalMark, createError } = record;
    if (cells.action === '' && cells.zone === '')
      throw createError('action', messages.emptyAction());
    const seconds = parseSeconds(cells.seconds, decimalMark);
    if (cells.seconds !== '' && seconds === undefined)
      throw createError('seconds', messages.invalidSeconds({ value: cells.seconds }));
    const [count, order] = (['count', 'order'] as const).map((column) => {
      const number = parseNumber(cells[column], decimalMark);
      if (cells[column] === '' || (Number.isInteger(number) && Number(number) >= 0)) return number;
      throw createError(column, messages.invalidInteger({ value: cells[column] }));
    });
    const forbidden = parseYesOrNo(record, 'forbidden');
    // The keys are absent unless set, so that a caller with a strict schema rejects only rows that use them.
    return {
      action: cells.action || PRESENCE_LABEL,
      seconds,
      count,
      order,
      ...(cells.camera !== '' && { camera: cells.camera }),
      ...(cells.zone !== '' && { zone: cells.zone }),
      ...(forbidden && { forbidden }),
    };
  });
}
