// The tables of video projects. storage/database.ts lists every migration in order.
import type { DatabaseSync } from 'node:sqlite';

/** Stores schedules, zones, corrections and overrides. AUTOINCREMENT never reuses a deleted id. */
export function addVideoTables(database: DatabaseSync): void {
  database.exec(`
    CREATE TABLE video_settings (
      project TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE, settings TEXT NOT NULL);
    CREATE TABLE video_zones (
      id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
      name TEXT NOT NULL, camera TEXT, polygon TEXT NOT NULL);
    CREATE TABLE video_edits (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      upload TEXT NOT NULL REFERENCES uploads (id) ON DELETE CASCADE, corrections TEXT NOT NULL);
    CREATE TABLE video_overrides (
      id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
      round TEXT NOT NULL, upload TEXT REFERENCES uploads (id) ON DELETE CASCADE,
      startTime REAL, override TEXT NOT NULL);
    CREATE INDEX video_edits_by_upload ON video_edits (upload);`);
}
