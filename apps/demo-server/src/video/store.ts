// Reads and writes the settings, zones, edits and overrides of video projects.
import * as z from 'zod';
import type { Connection } from '../storage/connection.js';
import { storedOverride, type StoredOverride } from './round-schemas.js';
import { edit, type Correction, type Edit } from './schemas.js';
import { settings, storedZone } from './site-schemas.js';
import type { StoredZone, VideoSettings, Zone } from './site-schemas.js';

const SETTINGS_ROW = { schema: z.object({ settings }), jsonColumns: ['settings'] };
const ZONE_ROW = { schema: storedZone, jsonColumns: ['polygon'] };
const EDIT_ROW = { schema: edit, jsonColumns: ['corrections'] };
const OVERRIDE_ROW = { schema: storedOverride, jsonColumns: ['override'] };
const ZONE_COLUMNS = 'id, name, camera, polygon';

export class VideoStore {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  getSettings(projectId: string): VideoSettings {
    const sql = 'SELECT settings FROM video_settings WHERE project = ?';
    return (
      this.#connection.selectRows(SETTINGS_ROW, sql, projectId)[0]?.settings ?? settings.parse({})
    );
  }

  updateSettings(projectId: string, changes: Partial<VideoSettings>): void {
    const merged = JSON.stringify({ ...this.getSettings(projectId), ...changes });
    this.#connection.execute('REPLACE INTO video_settings VALUES (?, ?)', projectId, merged);
  }

  listZones(projectId: string): StoredZone[] {
    const sql = `SELECT ${ZONE_COLUMNS} FROM video_zones WHERE project = ? ORDER BY id`;
    return this.#connection.selectRows(ZONE_ROW, sql, projectId);
  }

  /** Adds a zone or, with `id`, replaces that one. */
  saveZone(projectId: string, { name, camera, polygon }: Zone, id?: number): StoredZone {
    const sql = `REPLACE INTO video_zones VALUES (?, ?, ?, ?, ?) RETURNING ${ZONE_COLUMNS}`;
    const values = [id ?? null, projectId, name, camera ?? null, JSON.stringify(polygon)];
    return this.#connection.selectRows(ZONE_ROW, sql, ...values)[0];
  }

  removeZone(id: number): void {
    this.#connection.execute('DELETE FROM video_zones WHERE id = ?', id);
  }

  /** The edits of all the project's recordings, oldest first. */
  listEdits(projectId: string): Edit[] {
    const sql = `SELECT * FROM video_edits WHERE upload IN (SELECT id FROM uploads WHERE project = ?) ORDER BY id`;
    return this.#connection.selectRows(EDIT_ROW, sql, projectId);
  }

  addEdit(uploadId: string, corrections: readonly Correction[]): Edit {
    const sql = 'INSERT INTO video_edits VALUES (NULL, ?, ?) RETURNING *';
    return this.#connection.selectRows(EDIT_ROW, sql, uploadId, JSON.stringify(corrections))[0];
  }

  removeEdit(uploadId: string, id: number): void {
    this.#connection.execute('DELETE FROM video_edits WHERE upload = ? AND id = ?', uploadId, id);
  }

  listOverrides(projectId: string): StoredOverride[] {
    const sql = 'SELECT * FROM video_overrides WHERE project = ? ORDER BY id';
    return this.#connection.selectRows(OVERRIDE_ROW, sql, projectId);
  }

  /** Stores an override, and removes the override `replacedId` in the same transaction. */
  addOverride(
    projectId: string,
    { round, upload, startTime, override }: Omit<StoredOverride, 'id'>,
    replacedId?: number,
  ): void {
    const values = [projectId, round, upload ?? null, startTime ?? null, JSON.stringify(override)];
    this.#connection.runTransaction(() => {
      if (replacedId !== undefined) this.removeOverride(replacedId);
      this.#connection.execute(
        'INSERT INTO video_overrides VALUES (NULL, ?, ?, ?, ?, ?)',
        ...values,
      );
    });
  }

  removeOverride(id: number): void {
    this.#connection.execute('DELETE FROM video_overrides WHERE id = ?', id);
  }
}
