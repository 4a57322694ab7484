// Reads and writes zones as a table.
import { parseOptions, type OverwriteOptions } from '@fewlabel/core';
import { writeTable } from '@fewlabel/table-io';
import * as z from 'zod';
import { messages } from '../messages.js';
import {
  COLUMN_NAMES,
  isNoteColumn,
  readRecords,
  type LayoutOptions,
} from '../tables/read-records.js';
import { zonesSchema } from './assign-zones.js';
import { polygonSchema, type Zone } from './zone.js';

const ZONE_COLUMNS = {
  zone: [...COLUMN_NAMES.zone, 'name', '名称'],
  camera: COLUMN_NAMES.camera,
  polygon: ['polygon', 'coordinates', 'points', '多边形', '坐标'],
};

/** Reads numbers in pairs, whatever commas, semicolons, brackets and spaces are between them. */
function parsePolygon(cell: string): Zone['polygon'] | undefined {
  const numbers = cell
    .normalize('NFKC')
    .split(/[\s,;()[\]]+/)
    .filter(Boolean)
    .map((text) => (text.endsWith('%') ? Number(text.slice(0, -1) || NaN) / 100 : Number(text)));
  const points = numbers.flatMap((x, i) => (i % 2 === 0 ? [[x, numbers[i + 1]]] : []));
  return polygonSchema.safeParse(points).data;
}

/**
 * Reads a table with the columns `zone` and `polygon` and, optionally, `camera`. A polygon is a list
 * of points in fractions of the frame, such as `0.1,0.8 0.4,0.8 0.4,1`.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One zone for each row.
 * @throws `UNKNOWN_COLUMN`, `INVALID_DATA` for an invalid cell, and `UNREADABLE_FILE`.
 * @example
 * const zones = await readZones('zones.csv');
 */
export async function readZones(file: string, layout?: LayoutOptions): Promise<Zone[]> {
  const records = await readRecords(
    file,
    { names: ZONE_COLUMNS, required: ['zone', 'polygon'], mayIgnore: isNoteColumn },
    layout,
  );
  return records.map(({ cells, createError }) => {
    if (cells.zone === '') throw createError('zone', messages.emptyCell());
    const polygon = parsePolygon(cells.polygon);
    if (!polygon) throw createError('polygon', messages.invalidPolygon({ value: cells.polygon }));
    return { name: cells.zone, ...(cells.camera !== '' && { camera: cells.camera }), polygon };
  });
}

/**
 * Writes zones as the table that `readZones` reads.
 *
 * @param file - A `.csv`, `.tsv`, `.xlsx` or `.jsonl` path.
 * @param zones - The zones.
 * @param options - `overwrite` allows replacing a file that fewlabel did not write, or that has changed.
 * @returns A promise that resolves once the file is on disk.
 * @throws `INVALID_OPTION`, `UNSAFE_OUTPUT` and `DISK_FULL`.
 * @example
 * await writeZones('zones.csv', [{ name: 'door', polygon: [[0, 0.8], [0.2, 0.8], [0.2, 1]] }]);
 */
export async function writeZones(
  file: string,
  zones: readonly Zone[],
  options?: OverwriteOptions,
): Promise<void> {
  const rows = parseOptions(z.object({ zones: zonesSchema }), { zones }).zones.map(
    ({ name, camera = '', polygon }) => [name, camera, polygon.join(' ')],
  );
  await writeTable(file, Object.keys(ZONE_COLUMNS), [rows], options);
}
