import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { TestRedis, WorkerProcess } from '@fewlabel/test-kit/video';
import { expect, it, onTestFinished } from 'vitest';

const COMMAND = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));
const FIXTURES = fileURLToPath(
  new URL('../../../packages/cvae-loc/test/fixtures/stored/', import.meta.url),
);
const SLOW = { timeout: 300_000 };

/** A shared directory with a model and two cameras. One's synthetic video begins with a long pause. */
async function setUpSite(pauseSeconds) {
  const root = createTempDirectory();
  const cwd = join(root, 'archive');
  for (const camera of ['cam1', 'cam2']) mkdirSync(join(cwd, camera), { recursive: true });
  cpSync(join(FIXTURES, 'pose'), join(root, 'model'), { recursive: true });
  cpSync(join(FIXTURES, 'round.mp4'), join(cwd, 'cam2/0800.mp4'));
  const pause = `fps=5,tpad=start_mode=clone:start_duration=${pauseSeconds}:stop_mode=clone:stop_duration=24`;
  execFileSync(
    'ffmpeg',
    `-v error -i cam2/0800.mp4 -vf ${pause} -preset ultrafast -g 50 cam1/0800.mp4`.split(' '),
    { cwd },
  );
  // The workers access the directory by another path, as on another machine.
  symlinkSync(cwd, join(root, 'mount'));
  const redis = await TestRedis.start(root, '--appendonly', 'yes', '--appendfsync', 'always');
  onTestFinished(() => redis.kill());
  return {
    root,
    cwd,
    redis,
    run(line, ...nodeOptions) {
      const args = [...nodeOptions, COMMAND, 'video', ...line.split(' '), '--threads', '1'];
      const child = spawn(process.execPath, args, { cwd });
      onTestFinished(() => void child.kill('SIGKILL'));
      return Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
        ([stdout, stderr, [status]]) => ({ stdout, stderr, status }),
      );
    },
    startWorker(lockSeconds, spawnOptions?) {
      const options = ['--queue', redis.url, '--shared', join(root, 'mount')];
      const worker = new WorkerProcess(
        COMMAND,
        [...options, '--lock-seconds', `${lockSeconds}`],
        spawnOptions,
      );
      onTestFinished(async () => void (await worker.stop()));
      return worker.waitUntil(({ state }) => state === 'ready');
    },
  };
}

const isFirstChunkStart = ({ state, video, first }) =>
  state === 'started' && video === 'cam1/0800.mp4' && first === 0;

slowTest(
  'gives the same result as a local run although a worker and Redis are killed',
  SLOW,
  async () => {
    const { cwd, redis, run, startWorker } = await setUpSite(296); // the squat spans two chunks
    const readText = (name) => readFileSync(join(cwd, name), 'utf8');
    writeFileSync(join(cwd, 'cam2/0900.mp4'), 'no video');
    const detect = 'detect cam1 cam2/*.mp4 --model ../model --json';
    const listModules = `--import=data:text/javascript,import m from "module";process.on("exit",()=>console.error(Object.keys(m._cache).join()))`;
    const local = await run(`${detect} --no-split --cache ../own --out alone.json`, listModules);
    expect(local.stderr).toContain('onnxruntime');
    expect(local.stderr).not.toMatch(/bullmq|ioredis/);
    expect(
      JSON.parse(local.stdout).videos.map(({ id, timeline }) => [id, timeline.map((a) => a.label)]),
    ).toEqual([
      ['cam1/0800', ['squat', 'reach']],
      ['cam2/0800', ['squat', 'reach']],
      ['0900', []],
    ]);

    const workers = await Promise.all([startWorker(4), startWorker(4)]);
    const submitted = run(`${detect} --queue ${redis.url} --out spread.json`);
    const killedWorker = await Promise.any(
      workers.map((worker) => worker.waitUntil(isFirstChunkStart)),
    );
    await killedWorker.stop();
    await redis.kill();
    await redis.restart();
    const distributed = await submitted;
    expect([distributed.status, distributed.stdout]).toEqual([0, local.stdout]);
    expect(distributed.stderr).toMatch(/0900.mp4: .*(not a video|has no index)/);
    expect(readText('spread.json')).toBe(readText('alone.json'));
    const survivor = workers.find((worker) => worker !== killedWorker);
    expect(survivor.events.some(isFirstChunkStart)).toBe(true);

    // A rerun has nothing to extract or detect.
    survivor.events.length = 0;
    expect((await run(`detect cam?/0800.mp4 --model ../model --queue ${redis.url}`)).status).toBe(
      0,
    );
    expect(survivor.events.filter(({ kind }) => kind !== 'plan')).toEqual([]);
  },
);

slowTest(
  'trains the same model as a local run, and a stopped worker returns its job to the queue',
  SLOW,
  async () => {
    const { cwd, redis, run, startWorker } = await setUpSite(20);
    writeFileSync(
      join(cwd, 'tags.csv'),
      'video,labels,start,end\ncam1,squat,22,25\ncam2,reach,7,10\n',
    );
    const train = 'train tags.csv --epochs 2';
    // If the job were not returned, its lock would outlast the test.
    const first = await startWorker(3600);
    const submitted = run(`${train} --queue ${redis.url} --wait 250 --out ../spread`);
    await first.waitUntil(isFirstChunkStart);
    expect(await first.stop('SIGINT')).toBe(130);
    await startWorker(3600);
    expect((await submitted).status).toBe(0);
    const cachedNames = readdirSync(join(cwd, '.fewlabel-cache'), { recursive: true });
    expect(cachedNames.filter((name) => name.endsWith('.tmp'))).toEqual([]);
    expect(cachedNames.filter((name) => name.endsWith('.npy'))).toHaveLength(2);

    await run(`${train} --cache ../own --out ../alone`);
    const readChecksum = (name) =>
      JSON.parse(readFileSync(join(cwd, '..', name, 'model.json'))).checksum;
    expect(readChecksum('spread')).toBe(readChecksum('alone'));
  },
);

const OTHER_USER = { uid: 65534, gid: 65534, cwd: '/' };
const canRunAsOtherUser =
  process.getuid?.() === 0 &&
  spawnSync(process.execPath, [COMMAND, '--help'], OTHER_USER).status === 0;

it.runIf(canRunAsOtherUser)(
  'shares its cache between users, and no other cache',
  SLOW,
  async () => {
    const { root, cwd, redis, run, startWorker } = await setUpSite(1);
    execFileSync('chmod', ['-R', 'a+rX', root]);
    chmodSync(cwd, 0o777);
    const previousUmask = process.umask(0o077);
    onTestFinished(() => void process.umask(previousUmask));
    const detect = 'detect cam2 --model ../model --json';
    const local = await run(`${detect} --cache ../private`);
    expect(spawnSync('ls', [join(root, 'private')], OTHER_USER).status).not.toBe(0);

    // The first user creates the id, the cache and the model copy. Two others then write to the cache.
    await run(`${detect} --queue ${redis.url} --wait 1`);
    const firstWorker = await startWorker(30, OTHER_USER);
    expect(await run(`${detect} --queue ${redis.url}`)).toEqual(local);
    await firstWorker.stop('SIGINT');
    const secondWorker = await startWorker(30, { ...OTHER_USER, uid: 65533, gid: 65533 });
    writeFileSync(join(cwd, 'tags.csv'), 'video,labels,start,end\ncam2,reach,7,10\n');
    await run('train tags.csv --epochs 1 --cache .fewlabel-cache --out ../second');
    const second = await run(`detect cam1 cam2 --model ../second --queue ${redis.url}`);
    expect([second.status, second.stderr]).toEqual([0, '']);
    const events = [...firstWorker.events, ...secondWorker.events];
    expect(events.filter(({ state }) => state === 'failed')).toEqual([]);
  },
);
