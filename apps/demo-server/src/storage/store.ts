// Reads and writes projects, uploads and jobs, and holds the store of each task type.
import { randomUUID } from 'node:crypto';
import type { SQLInputValue } from 'node:sqlite';
import { parseStoredState } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import * as z from 'zod';
import { HazardStore } from '../hazard/store.js';
import { createHttpError, requireFound } from '../http/http-error.js';
import { messages } from '../messages.js';
import * as schemas from '../projects/schemas.js';
import type { Job, JobKind, Project, TaskType, Upload } from '../projects/schemas.js';
import { VideoStore } from '../video/store.js';
import { Connection, DATABASE_FILE } from './connection.js';
import { ReviewStore } from './review-store.js';

const SELECT_JOBS =
  'SELECT id, project, kind, upload, status, created, error, errorDetail FROM jobs';
const SELECT_RESULTS = `SELECT id AS jobId, result FROM jobs WHERE project = ? AND kind = ? AND status = 'done'`;

/** The result of a job that succeeded. */
export interface JobResult<Result> {
  readonly jobId: string;
  readonly result: Result;
}

const PROJECT_ROW = { schema: schemas.project, jsonColumns: ['notes'] };
const UPLOAD_ROW = { schema: schemas.upload, jsonColumns: ['layout', 'tags'] };
const JOB_ROW = { schema: schemas.job, jsonColumns: ['errorDetail'] };
const RESULT_ROW = {
  schema: z.object({ jobId: z.uuid(), result: z.unknown().optional() }),
  jsonColumns: ['result'],
};

export class Store {
  readonly #connection: Connection;
  readonly reviews: ReviewStore;
  readonly hazard: HazardStore;
  readonly video: VideoStore;

  constructor(dataDirectory: string) {
    const connection = (this.#connection = new Connection(dataDirectory));
    this.reviews = new ReviewStore(connection);
    this.hazard = new HazardStore(connection, this.reviews);
    this.video = new VideoStore(connection);
    connection.reserve.runWrite(() =>
      connection.execute(
        `UPDATE jobs SET status = 'interrupted' WHERE status IN ('waiting', 'running')`,
      ),
    );
    connection.reserve.refill();
  }

  close(): void {
    this.#connection.close();
  }

  /** Call after deleting files, in case a full disk has used up the reserved space. */
  refillDiskReserve(): void {
    this.#connection.reserve.refill();
  }

  addProject(id: string, taskType: TaskType, name: string): Project {
    this.#connection.execute(
      `INSERT INTO projects VALUES (?, ?, ?, ?, '{}')`,
      id,
      taskType,
      name,
      new Date().toISOString(),
    );
    return this.getProject(id);
  }

  listProjects(): Project[] {
    return this.#connection.selectRows(PROJECT_ROW, 'SELECT * FROM projects ORDER BY created DESC');
  }

  getProject(id: string, taskType?: TaskType): Project {
    const rows = this.#connection.selectRows(
      PROJECT_ROW,
      'SELECT * FROM projects WHERE id = ?',
      id,
    );
    return requireFound(
      rows.find(({ bench }) => bench === (taskType ?? bench)),
      'project',
      id,
    );
  }

  updateMetadata(id: string, metadata: Project['notes']): void {
    const merged = JSON.stringify({ ...this.getProject(id).notes, ...metadata });
    this.#connection.execute('UPDATE projects SET notes = ? WHERE id = ?', merged, id);
  }

  renameProject(id: string, name: string): void {
    this.#connection.execute('UPDATE projects SET name = ? WHERE id = ?', name, id);
  }

  removeProject(id: string): void {
    this.#connection.deleteRow('projects', id);
  }

  addUpload({ id, project, role, name, bytes, layout }: Upload): void {
    this.#connection.execute(
      `INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)`,
      id,
      project,
      role,
      name,
      bytes,
      JSON.stringify(layout),
    );
  }

  listUploads(projectId: string, role?: Upload['role']): Upload[] {
    return this.#connection
      .selectRows(UPLOAD_ROW, 'SELECT * FROM uploads WHERE project = ? ORDER BY place', projectId)
      .filter((upload) => role === undefined || upload.role === role);
  }

  listUploadsByName(projectId: string, name: string): Upload[] {
    const sql = 'SELECT * FROM uploads WHERE project = ? AND name = ? ORDER BY place';
    return this.#connection.selectRows(UPLOAD_ROW, sql, projectId, name);
  }

  findUpload(id: string): Upload | undefined {
    return this.#connection.selectRows(UPLOAD_ROW, 'SELECT * FROM uploads WHERE id = ?', id)[0];
  }

  getUpload(projectId: string, id: string, role?: Upload['role']): Upload {
    const upload = this.findUpload(id);
    const isMatch = upload?.project === projectId && (role === undefined || upload.role === role);
    return requireFound(isMatch ? upload : undefined, role ?? 'upload', id);
  }

  updateUpload(id: string, column: 'layout' | 'tags', value: object | null): void {
    this.#connection.execute(
      `UPDATE uploads SET ${column} = ? WHERE id = ?`,
      value && JSON.stringify(value),
      id,
    );
  }

  removeUpload(id: string): void {
    this.#connection.deleteRow('uploads', id);
  }

  addJob(projectId: string, kind: JobKind, uploadId?: string): Job {
    const id = randomUUID();
    const sql = `INSERT INTO jobs (id, project, kind, upload, status, created) VALUES (?, ?, ?, ?, 'waiting', ?)`;
    this.#connection.execute(sql, id, projectId, kind, uploadId ?? null, new Date().toISOString());
    return this.getJob(id);
  }

  getJob(id: string): Job {
    return requireFound(
      this.#connection.selectRows(JOB_ROW, `${SELECT_JOBS} WHERE id = ?`, id)[0],
      'job',
      id,
    );
  }

  listJobs(projectId: string): Job[] {
    return this.#connection.selectRows(
      JOB_ROW,
      `${SELECT_JOBS} WHERE project = ? ORDER BY place`,
      projectId,
    );
  }

  setJobStatus(
    id: string,
    status: Job['status'],
    { error, result }: { error?: Message; result?: unknown } = {},
  ): void {
    const sql = 'UPDATE jobs SET status = ?, error = ?, errorDetail = ?, result = ? WHERE id = ?';
    const [errorJson, resultJson] = [error, result].map((value) => JSON.stringify(value) ?? null);
    const write = (): void =>
      this.#connection.execute(sql, status, error?.text ?? null, errorJson, resultJson, id);
    if (status === 'running' || status === 'done') write();
    else this.#connection.reserve.runWrite(write);
  }

  #selectResults<Result>(
    schema: z.ZodType<Result>,
    clause: string,
    ...values: SQLInputValue[]
  ): JobResult<Result>[] {
    return this.#connection
      .selectRows(RESULT_ROW, `${SELECT_RESULTS} ${clause}`, ...values)
      .map(({ jobId, result }) => ({
        jobId,
        result: parseStoredState(schema, result, DATABASE_FILE, 'UNREADABLE_FILE'),
      }));
  }

  /** The results of the successful jobs of one kind, oldest first. */
  listResults<Result>(
    projectId: string,
    kind: JobKind,
    schema: z.ZodType<Result>,
  ): JobResult<Result>[] {
    return this.#selectResults(schema, 'ORDER BY place', projectId, kind);
  }

  /** The result of the successful job `jobId` or, without it, of the latest one. */
  findResult<Result>(
    projectId: string,
    kind: JobKind,
    schema: z.ZodType<Result>,
    jobId?: string,
  ): JobResult<Result> | undefined {
    const clause = 'AND id = coalesce(?, id) ORDER BY place DESC LIMIT 1';
    return this.#selectResults(schema, clause, projectId, kind, jobId ?? null)[0];
  }

  getTrainingResult<Result>(projectId: string, schema: z.ZodType<Result>): JobResult<Result> {
    const training = this.findResult(projectId, 'train', schema);
    if (!training) throw createHttpError('CONFLICT', messages.notTrained());
    return training;
  }

  removeJob(id: string): void {
    this.#connection.deleteRow('jobs', id);
  }
}
