// The names and addresses of RTSP cameras.
import { existsSync } from 'node:fs';
import { FewlabelError, withMessage } from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';
import { COLUMN_NAMES, readRecords, type LayoutOptions } from '../tables/read-records.js';

function isRtspUrl(text: string): boolean {
  const url = URL.parse(text);
  // A `#` or `/` in the password ends the authority, so that the user name would be taken for the host.
  const hasSplitPassword = url?.username === '' && /^rtsps?:\/\/[^/:]*:.*@/i.test(text);
  return /^rtsps?:$/.test(url?.protocol ?? '') && !!url?.hostname && !url.hash && !hasSplitPassword;
}

/** Validates a `Camera`. */
export const cameraSchema = z.strictObject({
  /** The name in checklists, schedules and results. */
  name: z
    .string()
    .refine(
      (name) => /^.{1,100}$/u.test(name) && !name.includes('://'),
      withMessage(messages.invalidCameraName()),
    ),
  /** An `rtsp://` or `rtsps://` address, with any user name and password. It is never printed or stored. */
  url: z.string().refine(isRtspUrl, withMessage(messages.invalidCameraUrl())),
});

/** An RTSP camera. */
export type Camera = Readonly<z.output<typeof cameraSchema>>;

/**
 * Reads a table with the columns `camera` and `url`. No error quotes a cell.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One camera for each row.
 * @throws `INVALID_DATA` and `UNREADABLE_FILE`.
 * @example
 * await watchRounds(model, { state: 'site', cameras: await readCameras('cameras.csv'), checklist });
 */
export async function readCameras(file: string, layout?: LayoutOptions): Promise<Camera[]> {
  const names = {
    camera: [...COLUMN_NAMES.camera, 'name', '名称'],
    url: ['url', 'address', '地址'],
  };
  const records = await readRecords(file, { names, required: ['camera', 'url'] }, layout).catch(
    (error: unknown) => {
      // The errors about a table's content may quote an address.
      if (!(error instanceof FewlabelError) || !existsSync(file)) throw error;
      const { row } = error.location;
      throw new FewlabelError('INVALID_DATA', messages.invalidCameraTable(), { file, row });
    },
  );
  return records.map(({ cells: { camera: name, url }, createError }) => {
    if (!cameraSchema.shape.name.safeParse(name).success)
      throw createError('camera', messages.invalidCameraName());
    if (!isRtspUrl(url)) throw createError('url', messages.invalidCameraUrl());
    return { name, url };
  });
}
