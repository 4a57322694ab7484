import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { encodeNpy } from '@fewlabel/test-kit/video';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { expect, it } from 'vitest';

const COMMAND = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));

it('goes from tagged synthetic videos to a verdict', { timeout: 180_000 }, async () => {
  const cwd = createTempDirectory();
  const writeText = (name, content) => writeFileSync(join(cwd, name), content);
  const run = (line, env = {}) =>
    spawnSync(process.execPath, [COMMAND, 'video', ...line.split(' ')], {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, FEWLABEL_CACHE: join(cwd, 'cache'), ...env },
    });
  const runJson = (line) => JSON.parse(run(`${line} --json`).stdout);
  const createVideo = (name, actions, x) =>
    writeSyntheticVideo(join(cwd, `${name}.mp4`), [
      {
        x,
        script: [
          ['stand', 2],
          ...actions.flatMap((action) => [
            [action, 3],
            ['stand', 2],
          ]),
        ],
      },
    ]);
  for (const [name, actions] of Object.entries({
    a: ['squat'],
    b: ['reach'],
    c: ['reach', 'squat'],
    d: ['stand'],
  }))
    await createVideo(name, actions, 0.4);
  await createVideo('whole', ['squat', 'reach'], 0.7);
  await createVideo('half', ['reach'], 0.3);
  writeText('tags.csv', 'video,labels\na.mp4,下蹲\nb.mp4,reach\nc.mp4,reach;下蹲\nd.mp4,\n');
  writeText('broken.mp4', 'no video');
  writeText('list.csv', 'action,seconds,order\n下蹲,2,1\nreach,2,2\n');

  expect(runJson('train tags.csv --out model --epochs 100')).toMatchObject({
    videos: 4,
    labels: [{ label: 'reach' }, { label: '下蹲' }],
  });
  const detected = run(
    'detect whole.mp4 broken.mp4 half.mp4 --model model --out all.json --out all.csv',
  );
  expect([detected.status, detected.stderr]).toEqual([
    0,
    expect.stringMatching(/^warning: .*broken.mp4/),
  ]);
  expect(readFileSync(join(cwd, 'all.csv'), 'utf8')).toMatch(
    /whole,下蹲,.*whole,reach,.*broken,,,,,.*half,reach,/s,
  );

  const annotations = [
    { label: '下蹲', segment: [2, 5] },
    { label: 'reach', segment: [7, 10] },
  ];
  writeText('truth.json', JSON.stringify({ database: { whole: { annotations } } }));
  expect(runJson('evaluate all.json --truth truth.json').mAP['0.3']).toBe(1);

  expect(
    runJson('check all.json --checklist list.csv').rounds.map(({ verdict }) => verdict),
  ).toEqual(['pass', 'unknown', 'fail']);
  writeText(
    'starts.csv',
    'video|start\nwhole|2027-01-04 08:00\nhalf|2027-01-04 09:00\nbroken|2027-01-04 10:00\n',
  );
  const timed = runJson(
    'check all.json --checklist list.csv --recordings starts.csv --recordings-delimiter |',
  );
  expect(timed.rounds[0]).toMatchObject({ verdict: 'pass', start: '2027-01-04 08:00:00' });
  expect(run('detect whole.mp4 half.mp4 --model model --out {id}.vtt').stdout).toContain(
    'Wrote whole.vtt, half.vtt.',
  );
  const getCheckStatus = (videos, env?) =>
    run(`check ${videos} --model model --checklist list.csv`, env).status;
  expect([getCheckStatus('half.mp4'), getCheckStatus('whole.mp4 broken.mp4')]).toEqual([3, 4]);
  // Features are cached, so this needs no ffmpeg.
  expect(getCheckStatus('whole.mp4', { PATH: cwd })).toBe(0);

  expect(run('render whole.mp4 --detections all.json --out shown.mp4').status).toBe(0);
  expect(existsSync(join(cwd, 'shown.mp4'))).toBe(true);
  expect(runJson('convert whole.mp4 --out plain.mkv')).toEqual({ out: 'plain.mkv' });
  expect(runJson('detect plain.mkv --model model').videos[0].duration).toBe(12);
  expect(existsSync(join(cwd, 'model.checkpoints'))).toBe(false);
  expect(run('detect broken.mp4 --model model').status).toBe(2);
  expect(run('detect whole.mp4 --model model --out all.doc').stderr).toMatch(/must end in/);
});

const FIXTURES = fileURLToPath(
  new URL('../../../packages/cvae-loc/test/fixtures/stored/', import.meta.url),
);

/** Copies the stored fixtures to a directory. `run` uses no shell, so patterns reach the command as typed. */
function setUpFixtures() {
  const cwd = createTempDirectory();
  cpSync(FIXTURES, cwd, { recursive: true });
  const env = { ...process.env, FEWLABEL_CACHE: join(cwd, 'cache') };
  return {
    run: (line) =>
      spawnSync(process.execPath, [COMMAND, 'video', ...line.split(' ')], {
        cwd,
        env,
        encoding: 'utf8',
      }),
    writeText: (name, content) => writeFileSync(join(cwd, name), content),
    readText: (name) => readFileSync(join(cwd, name), 'utf8'),
    copyFile: (from, to) => cpSync(join(cwd, from), join(cwd, to)),
  };
}

it.each([
  ['detect round.npy --model paper', 'out.csv'],
  ['render round.mp4 --model pose', 'out.mp4'],
  ['convert round.mp4', 'out.mkv'],
])(
  "%s replaces its own output, but a user's file only with --overwrite",
  { timeout: 180_000 },
  (line, out) => {
    const { run, writeText, readText } = setUpFixtures();
    writeText(out, 'my notes');
    expect(run(`${line} --out ${out}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--overwrite'),
    });
    expect(readText(out)).toBe('my notes');
    expect([
      run(`${line} --out ${out} --overwrite`).status,
      run(`${line} --out ${out}`).status,
    ]).toEqual([0, 0]);
  },
);

slowTest(
  'trains on every manifest, and excludes their videos from evaluation',
  { timeout: 180_000 },
  () => {
    const { run, writeText, copyFile } = setUpFixtures();
    for (const [name, action] of [
      ['a', 0],
      ['b', 1],
      ['unseen', 0],
    ])
      writeText(
        `${name}.npy`,
        encodeNpy(
          new Float32Array(160).map(
            (_, i) => Math.sin(i + name.length) + Number(i % 16 === action),
          ),
          16,
        ),
      );
    writeText('tags-1.csv', 'video,labels\na.npy,check\n');
    writeText('tags-2.csv', 'video,labels\nb.npy,record\n');
    const train = 'train tags-*.csv --epochs 1 --json --out paper';
    expect(run(train)).toMatchObject({ status: 2, stderr: expect.stringContaining('--overwrite') });
    expect(JSON.parse(run(`${train} --overwrite`).stdout).videos).toBe(2);

    copyFile('a.npy', 'renamed.npy');
    expect(run('detect ren*.npy uns*.npy --model paper --out found-{id}.json').status).toBe(0);
    const annotations = [{ label: 'climb', segment: [0, 2] }];
    writeText(
      'truth.json',
      JSON.stringify({ database: { renamed: { annotations }, unseen: { annotations } } }),
    );
    const { stdout } = run('evaluate found-*.json --truth truth.json');
    expect(stdout).toMatch(
      /Scored 1 video.*trained on them: 1.*counted as missed: climb.*0.1–0.5: 0.0%/s,
    );
  },
);

slowTest(
  'expands patterns without a shell, and rejects repeated options',
  { timeout: 180_000 },
  () => {
    const { run, writeText, copyFile } = setUpFixtures();
    writeText('list.csv', 'action\nsquat\n');
    expect(run('detect *.mp4 --model pose --out found.json').status).toBe(0);
    expect(run('check fou*.json --checklist li*.csv').stdout).toContain('1 round: 1 pass');
    expect(run('render *.mp4 --detections fou*.json --out shown.mkv').status).toBe(0);
    expect(run('convert *.mp4 --out plain.mkv').status).toBe(0);
    copyFile('round.mp4', 'second.mp4');
    for (const [line, expected] of [
      ['convert *.mp4 --out other.mkv', /must match one file, but matches 2/],
      ['convert round.mp4 --out a.mkv --out b.mkv', /--out takes one value/],
      [
        'check found.json --checklist list.csv --checklist other.csv',
        /--checklist takes one value/,
      ],
    ])
      expect(run(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(expected) });
  },
);

it('corrects a model in place, and writes the posture model', { timeout: 180_000 }, () => {
  const { run, writeText } = setUpFixtures();
  writeText('fix.csv', 'video,labels,absent\nround.npy,,yes\n');
  expect(run('learn fix.csv --model paper').stdout).toContain('Applied 1 row.');
  expect(run('detect round.npy --model paper').stdout).toContain('no action found');
  expect(JSON.parse(run('postures --out postures --json').stdout).labels).toContain('walking');
});
