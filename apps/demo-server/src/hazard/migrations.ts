// The tables of hazard projects. storage/database.ts lists every migration in order.
import type { DatabaseSync } from 'node:sqlite';

/** Stores the added, renamed and merged categories of a hazard model. */
export function addCategoryChanges(database: DatabaseSync): void {
  database.exec(`CREATE TABLE category_changes (
    id INTEGER PRIMARY KEY, job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    change TEXT NOT NULL, tables INTEGER NOT NULL)`);
}
