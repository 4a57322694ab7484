// Starts a server on loopback, and calls fewlabel's HTTP API.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { getHazardFile, HAZARD_DATASETS, type HazardDataset } from '../data/hazard.js';
import { argv } from '../harness/arguments.js';
import { createTempDirectory } from '../harness/files.js';
import { CLI_PATH } from '../harness/processes.js';

export const POLL_INTERVAL_MS = 50;

interface Job {
  readonly id: string;
  readonly status: string;
  readonly error?: string;
}

/** The sum of the peak resident memory of process `pid` and its running descendants. */
function readPeakMegabytes(pid: number): number {
  const kilobytes = Number(
    /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0,
  );
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  return children.reduce((sum, child) => sum + readPeakMegabytes(Number(child)), kilobytes / 1024);
}

export class ServerProcess implements AsyncDisposable {
  private constructor(
    readonly url: string,
    private readonly child: ChildProcess,
  ) {}

  /** Starts a program that prints `{ "url": ... }` when it is listening. The default is `fewlabel serve`. */
  static async start(
    [
      program,
      ...args
    ] = argv`${process.execPath} ${CLI_PATH} serve --port 0 --json --data ${createTempDirectory()}`,
  ): Promise<ServerProcess> {
    const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    const [output] = await Promise.race([once(child.stdout, 'data'), once(child.stdout, 'end')]);
    if (!output) throw new Error(`${[program, ...args].join(' ')} exited without printing its URL`);
    return new ServerProcess(JSON.parse(String(output)).url, child);
  }

  get megabytes(): number {
    return readPeakMegabytes(this.child.pid as number);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.child.kill()) await once(this.child, 'exit');
  }

  async sendRequest<Result>(method: string, path: string, body?: object): Promise<Result> {
    const isFile = body instanceof Uint8Array;
    const response = await fetch(`${this.url}/api${path}`, {
      method,
      body: isFile ? body : JSON.stringify(body),
      headers: body && !isFile ? { 'content-type': 'application/json' } : {},
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return (
      response.headers.get('content-type')?.includes('json')
        ? response.json()
        : response.arrayBuffer()
    ) as Result;
  }

  async createProject(taskType: 'hazard' | 'relations' | 'video'): Promise<string> {
    return (
      await this.sendRequest<{ id: string }>('POST', '/projects', {
        bench: taskType,
        name: 'benchmark',
      })
    ).id;
  }

  async uploadFile(project: string, file: string, role = 'table'): Promise<string> {
    const path = `/projects/${project}/uploads?${new URLSearchParams({ role, name: basename(file) })}`;
    return (await this.sendRequest<{ id: string }>('POST', path, await readFile(file))).id;
  }

  async isJobActive({ id }: Job): Promise<boolean> {
    const { status, error } = await this.sendRequest<Job>('GET', `/jobs/${id}`);
    if (status === 'failed') throw new Error(error);
    return status !== 'done';
  }

  async waitForJob(job: Job): Promise<void> {
    while (await this.isJobActive(job)) await setTimeout(POLL_INTERVAL_MS);
  }

  async runJob(path: string, body?: object): Promise<void> {
    await this.waitForJob(await this.sendRequest('POST', path, body));
  }

  async startHazardTraining(dataset: HazardDataset): Promise<{ project: string; job: Job }> {
    const project = await this.createProject('hazard');
    const table = await this.uploadFile(project, getHazardFile(dataset, 'train'));
    return {
      project,
      job: await this.sendRequest('POST', `/hazard/${project}/train`, {
        table,
        ...HAZARD_DATASETS[dataset],
      }),
    };
  }

  /** Returns the project's id. */
  async trainHazardProject(dataset: HazardDataset): Promise<string> {
    const { project, job } = await this.startHazardTraining(dataset);
    await this.waitForJob(job);
    return project;
  }
}
