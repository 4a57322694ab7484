// A redis-server process for one test, on a free loopback port.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export class TestRedis {
  #process?: ChildProcess;

  private constructor(
    readonly port: number,
    private readonly settings: readonly string[],
  ) {}

  /** `settings` are redis-server's, such as `--appendonly yes`. It stores its files in `directory`. */
  static async start(directory: string, ...settings: string[]): Promise<TestRedis> {
    const redis = new TestRedis(await findFreePort(), [
      '--dir',
      directory,
      '--save',
      '',
      ...settings,
    ]);
    await redis.restart();
    return redis;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  /** Starts the server again after `kill`, on the same port. */
  async restart(): Promise<void> {
    const args = ['--bind', '127.0.0.1', '--port', `${this.port}`, ...this.settings];
    const server = spawn('redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
    await once((this.#process = server), 'spawn');
    await new Promise((resolve, reject) => {
      createInterface({ input: server.stdout })
        .on('line', (line) => line.includes('Ready to accept connections') && resolve(line))
        .on('close', () => reject(new Error('redis-server did not start')));
    });
  }

  async kill(): Promise<void> {
    if (this.#process?.kill('SIGKILL')) await once(this.#process, 'close');
  }
}
