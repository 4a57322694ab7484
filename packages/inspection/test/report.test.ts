import { readFileSync } from 'node:fs';
import { createSuiteDirectory, runFfmpeg } from '@fewlabel/test-kit';
import { describe, expect, it, vi } from 'vitest';
import { checkRounds, readRecords, writeReport } from '../src/index.js';
import { createDetection } from './helpers.js';

vi.stubEnv('TZ', 'Asia/Shanghai');
const path = createSuiteDirectory();
const checklist = [
  { action: 'walk', seconds: 2 },
  { action: 'check', forbidden: true },
];
const rounds = checkRounds(
  [
    createDetection('dock_20270104_090000.mp4', 60, [
      ['walk', 1, 2],
      ['check', 5, 9],
    ]),
    createDetection('=1+1_20270104_080000.mp4', 60, [], { unread: [[30, 60]] }),
  ],
  { checklist },
);

describe('a report', () => {
  it.each(['shift.csv', 'shift.xlsx'])('has a row for each round in %s', async (name) => {
    await writeReport(path(name), rounds);
    const columns = ['time', 'verdict', 'missing steps', 'forbidden actions', 'problems'];
    const names = Object.fromEntries(columns.map((column) => [column, [column]]));
    const records = await readRecords(path(name), { names, required: columns });
    expect(records.map(({ cells }) => Object.values(cells))).toEqual([
      [
        '2027-01-04 08:00:00',
        'unknown',
        'walk (not seen)',
        '',
        'no usable footage in 00:00:30.0–00:01:00.0',
      ],
      [
        '2027-01-04 09:00:00',
        'fail',
        'walk (too short, 1 of 2 s)',
        'check (00:00:05.0–00:00:09.0)',
        '',
      ],
    ]);
  });

  it("does not make a camera's name a formula", async () => {
    await writeReport(path('formula.csv'), rounds);
    expect(readFileSync(path('formula.csv'), 'utf8')).toMatch(/,"?'=1\+1"?,/);
  });

  it.each(['own.html', 'own.csv'])(
    "replaces a user's %s only with overwrite, and never an input",
    async (name) => {
      const file = path(name, 'my notes');
      await expect(writeReport(file, [])).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
      await expect(
        writeReport(file, [], { overwrite: true, inputs: [file] }),
      ).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
      expect(readFileSync(file, 'utf8')).toBe('my notes');
      await writeReport(file, [], { overwrite: true });
      await writeReport(file, []);
      expect(readFileSync(file, 'utf8')).toContain('verdict');
    },
  );

  it('embeds a still of each piece of evidence, and escapes text', async () => {
    const label = '<script>"a"&b';
    const video = runFfmpeg('-f lavfi -i testsrc=s=64x48:r=5:d=4', path('<i>_20270104_080000.mp4'));
    const actions = [
      [label, 0, 1],
      [label, 2, 3],
    ];
    const detections = [video, path('moved_20270104_080000.mp4')].map((file) =>
      createDetection(file, 4, actions, { labels: [label] }),
    );
    const { warnings } = await writeReport(
      path('shift.html'),
      checkRounds(detections, { checklist: [{ action: label, count: 3 }] }),
    );
    const page = readFileSync(path('shift.html'), 'utf8');
    expect(new Set(page.match(/src="data:image\/jpeg;base64,\/9j\/[^"]+"/g)).size).toBe(2);
    expect(page.match(/No still is available/g)).toHaveLength(2);
    expect(warnings).toEqual([expect.stringMatching(/no stills from .*moved_20270104_080000/)]);
    expect(page).toContain('&lt;script&gt;"a"&amp;b (too few, needs 3)');
    expect(page).not.toMatch(/<script|<i>|https?:/);
  });

  it('takes the still from the file with most of an action', () => {
    const detections = [
      createDetection('dock_20270104_080000.mp4', 60, [['walk', 59, 60]]),
      createDetection('dock_20270104_080100.mp4', 60, [['walk', 0, 6]]),
    ];
    const [{ findings }] = checkRounds(detections, { checklist });
    expect(findings[0].evidence).toMatchObject([
      { segment: [59, 66], source: { file: detections[1].file, time: 3 } },
    ]);
  });
});
