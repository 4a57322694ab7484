import { spawnSync } from 'node:child_process';
import { chmodSync, globSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { createTempDirectory, RUNS_SLOW_TESTS } from '@fewlabel/test-kit';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../dist/storage/database.js';
import { createSyntheticReports, TestServer, TINY_ENCODER } from './server.js';

const CAN_MOUNT =
  spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', tmpdir()]).status === 0;

it('creates only private files in a directory that others can read, and names an invalid stored field', async () => {
  const server = new TestServer({ sentenceEncoder: TINY_ENCODER });
  onTestFinished(() => server.remove());
  chmodSync(server.data, 0o755);
  await server.start();
  const job = await server.trainHazards(createSyntheticReports(30, 3), { sentences: true });
  expect(await server.waitForJob(job)).toMatchObject({ status: 'done' });
  const files = globSync('**', { cwd: server.data }).filter((name) => name !== '.');
  expect(files).toContainEqual(expect.stringMatching(/vectors\.sqlite$/));
  expect(files.filter((name) => statSync(join(server.data, name)).mode & 0o077)).toEqual([]);

  await server.stop();
  const database = new DatabaseSync(join(server.data, 'fewlabel.sqlite'));
  database.exec(`UPDATE jobs SET result = json_remove(result, '$.choices.label')`);
  database.close();
  await server.start();
  expect((await server.send('GET', `/hazard/${job.project}`)).body).toMatchObject({
    code: 'UNREADABLE_FILE',
    detail: { code: 'core.invalidStoredState', params: { path: 'choices.label' } },
  });
});

it('flushes the drive’s cache on each commit, and rejects a newer database', () => {
  const file = join(createTempDirectory(), 'fewlabel.sqlite');
  const database = openDatabase(file);
  expect({
    ...database.prepare('PRAGMA fullfsync').get(),
    ...database.prepare('PRAGMA synchronous').get(),
  }).toEqual({ fullfsync: 1, synchronous: 2 });
  database.exec('PRAGMA user_version = 99');
  database.close();
  expect(() => openDatabase(file)).toThrow('version 99');
});

it.runIf(CAN_MOUNT && RUNS_SLOW_TESTS)(
  'reports a full disk, and deletes a project on it',
  async () => {
    // The server gets a private mount namespace, in which its data directory is a 12 MB file system.
    const data = createTempDirectory();
    const script = 'mount -t tmpfs -o size=12m none "$0" && exec "$@"';
    const server = await new TestServer({ data }, [
      'unshare',
      '-rm',
      'sh',
      '-c',
      script,
      data,
    ]).start();
    onTestFinished(() => server.remove());
    const [emptyProject, project] = [
      await server.createProject('video'),
      await server.createProject('hazard'),
    ];
    const table = await server.upload(project, 'reports.csv', createSyntheticReports(3000, 0));
    const diskFull = {
      status: 507,
      body: { code: 'DISK_FULL', detail: { code: 'server.diskFull' } },
    };
    const uploadBytes = (size) =>
      server.send(
        'POST',
        `/projects/${project}/uploads?name=a.csv&role=table`,
        new Uint8Array(size),
      );
    expect(await uploadBytes(20e6)).toMatchObject(diskFull);

    const filler = `/proc/${server.pid}/root${data}/filler`;
    const fillDisk = () =>
      expect(() => writeFileSync(filler, new Uint8Array(12e6), { flag: 'a' })).toThrow('ENOSPC');
    // 64 kB is enough to store the job, but not its model.
    fillDisk();
    truncateSync(filler, statSync(filler).size - 64_000);
    expect(
      await server.runJob(`/hazard/${project}/train`, { table, label: 'hazard' }),
    ).toMatchObject({
      status: 'failed',
      errorDetail: { code: 'server.diskFull' },
    });
    fillDisk();
    expect(await uploadBytes(10)).toMatchObject(diskFull);
    expect(await server.send('POST', '/projects', { bench: 'video', name: 'new' })).toMatchObject(
      diskFull,
    );
    for (const id of [emptyProject, project]) {
      fillDisk();
      await server.call('DELETE', `/projects/${id}`);
    }
    expect((await server.call('GET', '/projects')).projects).toEqual([]);
    rmSync(filler);
    await server.createProject('video');
    expect(server.log).toBe('');
  },
);
