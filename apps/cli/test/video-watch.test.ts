import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { createTempDirectory, runFfmpeg } from '@fewlabel/test-kit';
import { TestRtspServer } from '@fewlabel/test-kit/video';
import { expect, it, onTestFinished, vi } from 'vitest';

const COMMAND = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));
/** It was trained on the synthetic figure's `reach` and `squat`. */
const MODEL = new URL('../../../packages/cvae-loc/test/fixtures/stored/pose', import.meta.url);
const PASSWORD = 'Zq7@s#x+2';
/** The length of each looped recording and of each round, so that every complete round shows a full recording. */
const ROUND_SECONDS = 4;

it(
  'gives the verdicts of RTSP streams once each, across an outage and a kill',
  { timeout: 600_000 },
  async () => {
    const cwd = createTempDirectory();
    const env = {
      ...process.env,
      FEWLABEL_CACHE: join(cwd, 'cache'),
      FEWLABEL_CAMERA_PASSWORD: PASSWORD,
    };
    const getArguments = (line) => [COMMAND, 'video', ...line.split(' ')];
    const run = (line) =>
      spawnSync(process.execPath, getArguments(line), { cwd, env, encoding: 'utf8' });
    const scripts = {
      gate: [
        ['stand', 1],
        ['squat', 2],
        ['stand', 1],
      ],
      yard: [['stand', 4]],
    };
    for (const [camera, script] of Object.entries(scripts)) {
      const rendered = join(cwd, `${camera}.mkv`);
      await writeSyntheticVideo(rendered, [{ script }]);
      // A camera has sensor noise, and regular key frames.
      runFfmpeg(
        `-i ${rendered} -vf noise=alls=6:allf=t -preset ultrafast -g 10`,
        join(cwd, `${camera}.mp4`),
      );
    }
    cpSync(MODEL, join(cwd, 'model'), { recursive: true });
    writeFileSync(join(cwd, 'list.csv'), 'action,seconds\nsquat,1\npresent,2\n');
    const options = '--model model --checklist list.csv --json';
    const fileRounds = JSON.parse(run(`check gate.mp4 yard.mp4 ${options}`).stdout).rounds;
    const expected = Object.fromEntries(fileRounds.map(({ id, verdict }) => [id, verdict]));
    expect(expected).toEqual({ gate: 'pass', yard: 'fail' });

    const firstStart = Math.floor(Date.now() / 1000);
    const formatStart = (index) =>
      new Date(1000 * (firstStart + index * ROUND_SECONDS)).toISOString();
    const rows = Array.from({ length: 150 }, (_, i) => `${formatStart(i)},${formatStart(i + 1)}`);
    writeFileSync(join(cwd, 'due.csv'), ['start,end', ...rows].join('\n'));
    const posted = [];
    await using webhook = createServer(async (request, response) => {
      posted.push((await json(request)).round.id);
      response.end();
    }).listen(0, '127.0.0.1');
    await using server = await TestRtspServer.start(cwd, PASSWORD);
    const publishCameras = () =>
      Object.keys(scripts).forEach((camera) => server.publish(camera, join(cwd, `${camera}.mp4`)));
    publishCameras();

    const events = [];
    let errorOutput = '';
    const watchLine = `watch gate=${server.getUrl('gate', PASSWORD)} yard=${server.getUrl('yard')} ${options} --schedule due.csv --state site --webhook http://127.0.0.1:${webhook.address().port}/`;
    const startWatch = () => {
      const child = spawn(process.execPath, getArguments(watchLine), { cwd, env });
      onTestFinished(() => void child.kill('SIGKILL'));
      createInterface({ input: child.stdout }).on('line', (line) => events.push(JSON.parse(line)));
      child.stderr.on('data', (text) => (errorOutput += text));
      return child;
    };
    const listRounds = (camera) =>
      events.flatMap(({ round }) =>
        round && (camera ?? round.camera) === round.camera ? round : [],
      );
    const summarizeEvents = () =>
      events
        .filter(({ round }) => round?.videos.length !== 0)
        .map(({ type, round, camera, state, reason, warning }) =>
          [
            type,
            round?.id,
            round?.verdict,
            round?.unread,
            round?.problems,
            camera,
            state,
            reason,
            warning,
          ]
            .filter(Boolean)
            .join(' '),
        )
        .join('\n') + errorOutput;
    const waitUntil = (predicate) =>
      vi.waitFor(() => expect(predicate(), summarizeEvents()).toBe(true), {
        timeout: 120_000,
        interval: 200,
      });
    const hasCompleteRounds = (since) =>
      Object.keys(scripts).every((camera) =>
        listRounds(camera).some(
          ({ id, startTime, unread }) =>
            startTime >= since && unread.length === 0 && posted.includes(id),
        ),
      );
    const countFiles = () =>
      Object.keys(scripts).map((camera) => globSync(`site/footage/*/${camera}_*`, { cwd }).length);
    /** Drops the streams once they span a round. Three files do, so a machine that detects slowly gets no backlog. */
    const streamOneRound = async (since) => {
      const initialCounts = countFiles();
      await waitUntil(
        () =>
          hasCompleteRounds(since) ||
          countFiles().every((count, i) => count >= initialCounts[i] + 3),
      );
      await server.kill();
      const time = Date.now() / 1000;
      await waitUntil(() => hasCompleteRounds(since));
      return time;
    };

    const first = startWatch();
    // The times of the footage are estimated from its arrival.
    const dropTime = (await streamOneRound(0)) + 0.5;
    await waitUntil(() =>
      listRounds('yard').some(({ startTime }) => startTime + ROUND_SECONDS > dropTime),
    );
    await server.restart();
    publishCameras();
    const reconnectIndex = events.length;
    await waitUntil(() => events.slice(reconnectIndex).some(({ state }) => state === 'online'));
    first.kill('SIGKILL');
    await once(first, 'close');
    const killTime = Date.now() / 1000;
    const second = startWatch();
    await streamOneRound(killTime);
    second.kill('SIGTERM');
    await once(second, 'close');

    const report = run('report site --json --out shift.csv');
    const { rounds: reported } = JSON.parse(report.stdout);
    for (const [camera, verdict] of Object.entries(expected)) {
      const rounds = reported.filter((round) => round.camera === camera);
      expect(rounds.map(({ startTime }) => startTime)).toEqual(
        rounds.map((_, i) => rounds[0].startTime + i * ROUND_SECONDS),
      );
      // A part of the footage can prove a pass, and never a failure.
      const partialVerdicts = verdict === 'pass' ? ['pass', 'unknown'] : ['unknown'];
      for (const round of rounds)
        expect(round.unread.length === 0 ? [verdict] : partialVerdicts).toContain(round.verdict);
      expect(events).toContainEqual(expect.objectContaining({ camera, state: 'offline' }));
    }
    expect(listRounds('yard').findLast(({ startTime }) => startTime <= dropTime).verdict).toBe(
      'unknown',
    );
    const printed = listRounds().map(({ id }) => id);
    for (const ids of [printed, posted]) expect(ids).toEqual([...new Set(ids)]);
    expect(reported).toEqual(expect.arrayContaining(listRounds()));
    // The kill may have come between the storing and the printing of one round.
    expect(printed.length).toBeGreaterThanOrEqual(reported.length - 1);

    const stored = readdirSync(join(cwd, 'site'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    const usageErrors = [
      `--camera=${server.getUrl('a', PASSWORD)}`,
      `rtsp://viewer:${PASSWORD}@127.0.0.1/a`,
    ].map((source) => run(`watch ${source} ${options} --state other`));
    expect(usageErrors.map(({ status }) => status)).toEqual([2, 2]);
    for (const text of [
      JSON.stringify(events),
      errorOutput,
      report.stdout,
      ...stored,
      ...usageErrors.map(({ stderr }) => stderr),
    ])
      expect(/Zq7(@|%40)/.test(text)).toBe(false);
  },
);
