// A server in a child process, and a client for it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Random } from '@fewlabel/core';

export const TINY_ENCODER = fileURLToPath(
  new URL('../../../packages/relext-nt/test/fixtures/tiny-bert', import.meta.url),
);

const SCRIPT = `
  (await import('node:module')).enableCompileCache();
  const { startServer } = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url))});
  const { url, close } = await startServer({ ...JSON.parse(process.argv[1]), onError: console.error });
  process.once('SIGTERM', close);
  console.log(url);`;

export class TestServer {
  readonly data = mkdtempSync(join(tmpdir(), 'fewlabel-server-'));
  url = '';
  /** The server's standard error, with everything that it passed to `onError`. */
  log = '';
  #child;

  /** `launcher` is a command that runs the server's command line, such as `unshare`. */
  constructor(
    readonly options = {},
    readonly launcher: string[] = [],
  ) {}

  async start() {
    const options = JSON.stringify({ data: this.data, port: 0, ...this.options });
    const [command, ...args] = [
      ...this.launcher,
      process.execPath,
      '--input-type=module',
      '-e',
      SCRIPT,
      options,
    ];
    this.#child = spawn(command, args);
    this.#child.stderr.on('data', (text) => (this.log += text));
    const [line] = await Promise.race([
      once(this.#child.stdout, 'data'),
      once(this.#child, 'close'),
    ]);
    if (typeof line === 'number') throw new Error(this.log);
    this.url = String(line).trim();
    return this;
  }

  get pid() {
    return this.#child.pid;
  }

  /** Waits for its workers too, which share its standard error. */
  async stop(signal = 'SIGTERM') {
    this.#child.kill(signal);
    await once(this.#child, 'close');
  }

  async remove() {
    await this.stop();
    rmSync(this.data, { recursive: true });
  }

  async send(method, path, body?) {
    const isFile = typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(`${this.url}/api${path}`, {
      method,
      body: isFile ? body : JSON.stringify(body),
      headers: body && !isFile ? { 'content-type': 'application/json' } : {},
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: await (isJson ? response.json() : response.text()) };
  }

  async call(method, path, body?) {
    const response = await this.send(method, path, body);
    if (response.status >= 300) throw new Error(`${path}: ${JSON.stringify(response)}`);
    return response.body;
  }

  async upload(project, name, content, role = 'table') {
    return (
      await this.call(
        'POST',
        `/projects/${project}/uploads?${new URLSearchParams({ name, role })}`,
        content,
      )
    ).id;
  }

  async waitForJob({ id }) {
    for (;;) {
      const job = await this.call('GET', `/jobs/${id}`);
      if (!['waiting', 'running'].includes(job.status)) return job;
      await setTimeout(50);
    }
  }

  async createProject(taskType) {
    return (await this.call('POST', '/projects', { bench: taskType, name: taskType })).id;
  }

  /** Starts a job, and returns it once it has ended. */
  async runJob(path, body?) {
    return this.waitForJob(await this.call('POST', path, body));
  }

  /** Starts training on a table, and returns the job. */
  async trainHazards(csv, choices = {}) {
    const { id } = await this.call('POST', '/projects', { bench: 'hazard', name: 'reports' });
    const table = await this.upload(id, 'reports.csv', csv);
    return this.call('POST', `/hazard/${id}/train`, {
      table,
      label: 'hazard',
      text: ['narrative'],
      ...choices,
    });
  }
}

export const KEYWORDS = {
  equipment: ['hydraulic', 'leaking'],
  weather: ['thunderstorm', 'icing'],
  people: ['fatigue', 'distracted'],
};
const FILLER = 'gate taxi cabin later reported tower climb morning normal checked landing'.split(
  ' ',
);

/** Synthetic reports whose category shows in a keyword. The last `unlabeledCount` have no category. */
export function createSyntheticReports(labeledCount, unlabeledCount) {
  const random = new Random(0);
  const pickItem = (items) => items[random.integer(items.length)];
  const rows = Array.from({ length: labeledCount + unlabeledCount }, (_, i) => {
    const hazard = Object.keys(KEYWORDS)[i % 3];
    const words = [
      ...Array.from({ length: 6 }, () => pickItem(FILLER)),
      pickItem(KEYWORDS[hazard]),
    ];
    return [
      `R${i}`,
      `2024-0${1 + (i % 9)}-15`,
      words.join(' '),
      i < labeledCount ? hazard : '',
    ].join();
  });
  return ['id,date,narrative,hazard', ...rows, ''].join('\n');
}
