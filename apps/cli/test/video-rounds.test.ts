import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeDetections } from '@fewlabel/inspection';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const COMMAND = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));

it(
  'converts a raw stream, and reports a round through two cameras',
  { timeout: 120_000 },
  async () => {
    const cwd = createTempDirectory();
    const readText = (name) => readFileSync(join(cwd, name), 'utf8');
    const run = (line) =>
      spawnSync(process.execPath, [COMMAND, 'video', ...line.split(' ')], {
        cwd,
        encoding: 'utf8',
      });
    execFileSync('ffmpeg', '-v error -f lavfi -i testsrc=s=64x48:d=1 in.h264'.split(' '), { cwd });
    expect(run('convert in.h264 --frame-rate 5 --out 2701040800dock.mp4').status).toBe(0);
    const detections = [
      ['dock', 'walk'],
      ['hall', 'smoke'],
    ].map(([camera, label]) => ({
      file: join(cwd, `2701040800${camera}.mp4`),
      duration: 5,
      unread: [],
      labels: ['walk', 'smoke'],
      timeline: [{ label, score: 0.9, segment: [3, 5] }],
      proposals: [],
      activity: [],
      snippetSeconds: 1,
    }));
    await writeDetections(join(cwd, 'rounds.json'), detections);
    writeFileSync(join(cwd, 'list.csv'), 'action,camera,forbidden\nwalk,dock,\nsmoke,hall,yes\n');

    const check = 'check rounds.json --checklist list.csv --name-pattern %y%m%d%H%M{camera}';
    const { status, stdout, stderr } = run(`${check} --out shift.csv --out shift.html`);
    expect(status).toBe(3);
    expect(stdout).toMatch(
      /FAIL {2}dock, hall, 2027-01-04 08:00:00[^]*smoke at hall +forbidden, seen/,
    );
    expect(stderr).toMatch(/no stills from .*hall\.mp4/);
    expect(readText('shift.csv')).toContain('2027-01-04 08:00:00,"dock, hall",fail,,smoke at hall');
    expect(readText('shift.html').match(/<img /g)).toHaveLength(1);

    expect(run(`${check} --out list.csv --overwrite`).stderr).toMatch(/input/);
    expect(readText('list.csv')).toMatch(/^action/);
  },
);
