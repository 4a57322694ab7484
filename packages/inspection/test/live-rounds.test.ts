import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it, vi } from 'vitest';
import { checkRounds, readWatchedRounds } from '../src/index.js';
import { DirectorySource } from '../src/live/directory-source.js';
import { createDetection } from './helpers.js';
import { openWatcher, useClock, writeFootage } from './live-helpers.js';

vi.stubEnv('TZ', 'UTC');
const MIDNIGHT = Date.parse('2027-01-04T00:00Z') / 1000;
const checklist = [{ action: 'check', seconds: 3 }];

/** Simulates the RTSP camera `yard`. Times count from midnight. */
async function openCamera(options) {
  const state = options.state ?? createTempDirectory();
  const setClock = useClock(MIDNIGHT);
  const [rounds, warnings] = [[], []];
  const cameras = [{ name: 'yard', url: 'rtsp://127.0.0.1/yard' }];
  const opened = await openWatcher(
    { state, cameras, checklist, ...options },
    ({ round, warning }) =>
      round ? rounds.push([round.startTime - MIDNIGHT, round.verdict]) : warnings.push(warning),
  );
  let time = 0;
  opened.watcher.sources.push({
    listCameras: () => ['yard'],
    getSettledTime: () => MIDNIGHT + time,
  });
  /** Records files of `seconds` until `end`. `actions` count from midnight. */
  const record = async (start, end, actions = [], { isAnalyzed = true, seconds = 5 } = {}) => {
    for (time = start; time < end;) {
      const clipped = actions
        .map(([label, from, to]) => [label, Math.max(0, from - time), Math.min(seconds, to - time)])
        .filter(([, from, to]) => from < to);
      const file = `footage/${time}.mp4`;
      const bytes = writeFootage(join(state, file), seconds, clipped);
      const span = { start: MIDNIGHT + time, end: MIDNIGHT + (time += seconds) };
      setClock(span.end);
      opened.watcher.segments.addSegment({ file, camera: 'yard', ...span, isOwned: true, bytes });
      if (isAnalyzed) await opened.processPending();
    }
  };
  return { ...opened, state, rounds, warnings, record };
}

describe('a live camera', () => {
  const schedule = [0, 60, 120, 180].map((start) => ({ start, end: start + 60, daily: true }));

  it('closes a round with the file that ends it, and counts even a short outage as unknown', async () => {
    const { rounds, record } = await openCamera({ schedule });
    await record(0, 55, [['check', 8, 12]]);
    expect(rounds).toEqual([]);
    await record(55, 150, [['check', 70, 72]]);
    await record(152, 242);
    expect(rounds).toEqual([
      [0, 'pass'],
      [60, 'fail'],
      [120, 'unknown'],
      [180, 'missed'],
    ]);
  });

  it('counts occurrences as one file would, wherever its files end', async () => {
    const actions = [
      ['check', 3, 9.5],
      ['check', 10.5, 14],
      ['check', 15, 20],
    ];
    const { state, record } = await openCamera({ schedule });
    await record(0, 60, actions);
    const expected = checkRounds([createDetection('yard_20270104_000000.mp4', 60, actions)], {
      checklist,
    });
    const listSegments = ([{ findings }]) => findings[0].evidence.map(({ segment }) => segment);
    expect(listSegments(await readWatchedRounds(state))).toEqual(listSegments(expected));
  });

  it('continues an open round after a restart, and repeats none even if its cursor was not stored', async () => {
    const first = await openCamera({ schedule });
    await first.record(0, 90, [['check', 70, 75]]);
    first.database.exec(`UPDATE positions SET value = ${MIDNIGHT}`);
    first.database.close();
    const second = await openCamera({ schedule, state: first.state });
    await second.record(100, 120);
    expect([first.rounds, second.rounds]).toEqual([[[0, 'missed']], [[60, 'pass']]]);
  });

  it.each([
    ['names', [{ ...checklist[0], camera: 'yard' }], checklist],
    ['does not name', checklist, [{ ...checklist[0], camera: 'yard' }]],
  ])(
    'repeats no visit after restoring a checklist that %s the camera',
    async (_, original, changed) => {
      const state = createTempDirectory();
      const reported = [];
      for (const [i, rows] of [original, changed, original].entries()) {
        const camera = await openCamera({ state, checklist: rows, idleSeconds: 10 });
        await camera.record(60 * i, 60 * i + 60, [['check', 60 * i + 20, 60 * i + 25]]);
        reported.push(...camera.rounds.map(([start]) => start));
        // As after the retention of rounds, only the cursors prevent a repeat.
        camera.database.exec('DELETE FROM rounds');
        camera.database.close();
      }
      expect(reported).toEqual([20, 80, 140]);
    },
  );

  it('makes a round of each visit without a schedule, which cannot fail near an outage', async () => {
    const { rounds, record } = await openCamera({ idleSeconds: 20 });
    await record(0, 200, [
      ['walk', 30, 40],
      ['check', 55, 59],
      ['walk', 100, 110],
      ['walk', 180, 190],
    ]);
    await record(260, 270);
    expect(rounds).toEqual([
      [30, 'pass'],
      [100, 'fail'],
      [180, 'unknown'],
    ]);
  });

  it('skips a backlog of over 10 minutes, as unread footage', async () => {
    const { rounds, warnings, record } = await openCamera({ schedule });
    await record(0, 620, [], { isAnalyzed: false });
    await record(620, 625);
    expect(rounds.map(([, verdict]) => verdict)).toEqual(Array(4).fill('unknown'));
    expect(warnings).toEqual([expect.stringMatching(/10 minutes behind/)]);
  });

  it('deletes footage without a person first, and everything at the end of the retention', async () => {
    const { state, record } = await openCamera({ schedule, maxGigabytes: 1e-6, retentionDays: 1 });
    await record(0, 125, [['check', 6, 9]]);
    expect(readdirSync(join(state, 'footage'))).toContain('5.mp4');
    expect(readdirSync(join(state, 'footage'))).not.toContain('50.mp4');
    await record(90_000, 90_005);
    expect(readdirSync(join(state, 'footage'))).toEqual(['90000.mp4']);
    expect(await readWatchedRounds(state, { to: '2027-01-05' })).toMatchObject([
      { verdict: 'unknown' },
      { verdict: 'unknown' },
    ]);
  });

  it('has flat memory and bounded footage over a simulated 24 hours', async () => {
    setFlagsFromString('--expose-gc');
    const collectGarbage = runInNewContext('gc');
    const hourly = Array.from({ length: 24 }, (_, hour) => ({
      start: 3600 * hour,
      end: 3600 * hour + 1800,
      daily: true,
    }));
    const { state, rounds, record } = await openCamera({ schedule: hourly, maxGigabytes: 1e-4 });
    const heapBytes = [];
    for (const { start } of hourly) {
      await record(start, start + 3600, [['check', start + 100, start + 160]], { seconds: 30 });
      if (start % (8 * 3600) < 7 * 3600) continue;
      collectGarbage();
      heapBytes.push(process.memoryUsage().heapUsed);
    }
    expect(rounds).toEqual(hourly.map(({ start }) => [start, 'pass']));
    // 1,920 files lie between the first and the last measurement, so retaining each one's detection would exceed this.
    expect(heapBytes.at(-1) - heapBytes[0]).toBeLessThan(400_000);
    const sizes = readdirSync(join(state, 'footage')).map(
      (name) => statSync(join(state, 'footage', name)).size,
    );
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(103_000);
  });
});

describe("a recorder's directory", () => {
  const schedule = [0, 600, 1200].map((start) => ({
    start: MIDNIGHT + start,
    end: MIDNIGHT + start + 600,
  }));

  async function openDirectory(directory, state, options = {}) {
    const events = [];
    const opened = await openWatcher(
      { state, directory, checklist, schedule, ...options },
      (event) => events.push(event),
    );
    const { watcher, settings } = opened;
    const getClosedTime = (camera) => watcher.closer.getClosedTime(camera);
    const source = new DirectorySource(
      { ...settings, getClosedTime },
      watcher.segments,
      watcher.rounds,
    );
    watcher.sources.push(source);
    const pollAfter = async (...delays) => {
      for (const seconds of delays) {
        vi.setSystemTime(Date.now() + 1000 * seconds);
        await source.pollDirectory();
        await opened.processPending();
      }
      return events
        .splice(0)
        .map(
          ({ round, warning, camera, state }) =>
            warning ?? (round ? `${round.id} ${round.verdict}` : `${camera} ${state}`),
        );
    };
    return { ...opened, pollAfter };
  }

  it('waits for a growing file, reads it again if it resumes, and gives up on a late one', async () => {
    const [directory, state] = [createTempDirectory(), createTempDirectory()];
    useClock(Math.max(MIDNIGHT + 3600, Date.now() / 1000));
    const getPath = (name) => join(directory, '2027-01-04/00/yard', `${name}.mp4`);
    const first = await openDirectory(directory, state, { maxDelaySeconds: 100 });
    await first.pollAfter(0);
    // A minute that differs from the hour proves the layout.
    writeFootage(join(directory, '2027-01-03/23/yard/59.50.mp4'), 10);
    writeFootage(getPath('00.00'), 90);
    expect(await first.pollAfter(1, 3)).toEqual(['yard online']);
    writeFootage(getPath('00.00'), 600, [['check', 400, 410]]);
    expect(await first.pollAfter(1, 3)).toEqual([]);
    expect(await first.pollAfter(2)).toEqual(['yard 2027-01-04 00:00:00 pass']);
    writeFootage(getPath('10.00'), 300);
    writeFootage(join(directory, 'notes.mp4'), 1);
    expect(await first.pollAfter(1, 5)).toEqual([
      expect.stringMatching(/notes.mp4.*no start time/),
    ]);
    first.database.close();

    const second = await openDirectory(directory, state, { maxDelaySeconds: 100 });
    rmSync(join(directory, 'notes.mp4'));
    expect(await second.pollAfter(1, 5, 90)).toEqual([]);
    expect(await second.pollAfter(310)).toEqual([
      'yard offline',
      'yard 2027-01-04 00:10:00 unknown',
    ]);
  });

  it('retains the detections of an open round during a stop of over 2 days', async () => {
    const [directory, state] = [createTempDirectory(), createTempDirectory()];
    const setClock = useClock(MIDNIGHT);
    const first = await openDirectory(directory, state);
    await first.pollAfter(0);
    const file = join(directory, 'yard_20270104_000000.mp4');
    writeFootage(file, 300, [['check', 10, 20]]);
    expect(await first.pollAfter(1, 3)).toEqual(['yard online']);
    // The file's change time is from the real clock.
    first.watcher.rounds.savePosition(`camera:${directory}\nyard`, MIDNIGHT + 300);
    first.database.close();
    rmSync(file);

    setClock(MIDNIGHT + 3 * 86_400);
    const second = await openDirectory(directory, state);
    expect(await second.pollAfter(0, 700)).toContain('yard 2027-01-04 00:00:00 pass');
  });

  it('guesses neither a name that has two readings, nor the camera of files that overlap', async () => {
    const directory = createTempDirectory();
    useClock(Math.max(MIDNIGHT + 3600, Date.now() / 1000));
    const { pollAfter } = await openDirectory(directory, createTempDirectory());
    await pollAfter(0);
    writeFootage(join(directory, '2027-01-04/00/yard/00.30.mp4'), 600);
    expect(await pollAfter(1, 3)).toEqual([
      expect.stringMatching(/hours and minutes, or minutes and seconds/),
    ]);
    for (const stream of [101, 201])
      writeFootage(join(directory, `nvr_20270104_000000${stream}.mp4`), 600, [['check', 10, 20]]);
    expect(await pollAfter(1, 3)).toContain('nvr 2027-01-04 00:00:00 unknown');
  });

  it('waits for every camera of a route', async () => {
    const directory = createTempDirectory();
    useClock(Math.max(MIDNIGHT + 3600, Date.now() / 1000));
    const route = ['gate', 'yard'].map((camera, order) => ({ action: 'check', camera, order }));
    const { pollAfter } = await openDirectory(directory, createTempDirectory(), {
      checklist: route,
    });
    await pollAfter(0);
    writeFootage(join(directory, 'gate_20270104_000000.mp4'), 600, [['check', 10, 20]]);
    expect(await pollAfter(1, 3, 20)).toEqual(['gate online']);
    writeFootage(join(directory, 'yard_20270104_000000.mp4'), 600, [['check', 50, 60]]);
    expect(await pollAfter(1, 3)).toEqual(['yard online', 'gate, yard 2027-01-04 00:00:00 pass']);
  });
});
