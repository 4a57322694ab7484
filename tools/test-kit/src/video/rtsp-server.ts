// A MediaMTX process for one test, on a free loopback port, and the ffmpeg processes that publish to it.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { findFreePort } from './redis-server.js';

/** Where `tools/setup-programs.mjs mediamtx` installs it. */
const INSTALLED_PROGRAM = join(homedir(), '.cache/fewlabel-programs/mediamtx/bin/mediamtx');
const USER = 'viewer';

export class TestRtspServer implements AsyncDisposable {
  #processes: ChildProcess[] = [];

  private constructor(
    readonly port: number,
    private readonly directory: string,
  ) {}

  /** Reading needs the user `viewer` and `password`. The configuration is written in `directory`. */
  static async start(directory: string, password = 'secret'): Promise<TestRtspServer> {
    const server = new TestRtspServer(await findFreePort(), directory);
    const configuration = {
      ...{
        rtspAddress: `127.0.0.1:${server.port}`,
        rtspTransports: ['tcp'],
        rtspAuthMethods: ['digest'],
      },
      ...{ rtmp: false, hls: false, webrtc: false, srt: false, paths: { all_others: {} } },
      authInternalUsers: [
        { user: 'any', permissions: [{ action: 'publish' }] },
        { user: USER, pass: password, permissions: [{ action: 'read' }] },
      ],
    };
    writeFileSync(join(directory, 'mediamtx.yml'), JSON.stringify(configuration));
    await server.restart();
    return server;
  }

  /** With `password`, the address includes it. */
  getUrl(path: string, password?: string): string {
    const credentials = password ? `${USER}:${encodeURIComponent(password)}` : USER;
    return `rtsp://${credentials}@127.0.0.1:${this.port}/${path}`;
  }

  /** Streams `file` in real time, in a loop, until `kill`. */
  publish(path: string, file: string): void {
    const args = ['-re', '-stream_loop', '-1', '-i', `file:${file}`, '-c', 'copy', '-f', 'rtsp'];
    const url = `rtsp://127.0.0.1:${this.port}/${path}`;
    this.#processes.push(
      spawn('ffmpeg', [...args, '-rtsp_transport', 'tcp', url], { stdio: 'ignore' }),
    );
  }

  /** Starts the server again after `kill`, on the same port and without streams. */
  async restart(): Promise<void> {
    const program = existsSync(INSTALLED_PROGRAM) ? INSTALLED_PROGRAM : 'mediamtx';
    const server = spawn(program, ['mediamtx.yml'], {
      cwd: this.directory,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await once(server, 'spawn');
    this.#processes.push(server);
    const log: string[] = [];
    await new Promise((resolve, reject) => {
      createInterface({ input: server.stdout })
        .on(
          'line',
          (line) => log.push(line) && line.includes(`127.0.0.1:${this.port}`) && resolve(line),
        )
        .on('close', () => reject(new Error(`mediamtx did not start: ${log.join('\n')}`)));
    });
  }

  async kill(): Promise<void> {
    const running = this.#processes.splice(0).filter((child) => child.kill('SIGKILL'));
    await Promise.all(running.map((child) => once(child, 'close')));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.kill();
  }
}
