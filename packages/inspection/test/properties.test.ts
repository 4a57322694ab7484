import { FewlabelError } from '@fewlabel/core';
import * as fc from 'fast-check';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import {
  checkRounds,
  readChecklist,
  readDetections,
  readPlacements,
  readSchedule,
  readTruth,
  writeDetections,
} from '../src/index.js';
import { readFileNames } from '../src/recordings/file-names.js';
import { formatCaptions, formatWebVtt } from '../src/reports/subtitles.js';
import { formatTimelineSvg } from '../src/reports/timeline-svg.js';
import { parseTimeOfDay } from '../src/schedules/clock.js';
import { parseSeconds } from '../src/tables/parse-seconds.js';
import { createDetection } from './helpers.js';

fc.configureGlobal({ seed: 1, numRuns: 200 });
const path = createSuiteDirectory();
const generateIntegers = (min, max) => fc.integer({ min, max });
const padTwoDigits = (number) => String(number).padStart(2, '0');
const generateStrings = (...units) => fc.string({ unit: fc.constantFrom(...units), size: 'small' });
const oddText = fc.oneof(
  fc.string({ unit: 'binary' }),
  generateStrings(...'<>&"\n\r{}\\N=蹲', '-->', '</text>', '__proto__'),
  fc.constantFrom('__proto__', 'constructor', '007'),
);
const expectFewlabelError = (error) => expect(error).toBeInstanceOf(FewlabelError);

it('reads a duration however it is typed, and never a negative or infinite one', async () => {
  await fc.assert(
    fc.property(
      generateIntegers(0, 99),
      generateIntegers(0, 59),
      generateIntegers(0, 59),
      generateIntegers(0, 9),
      (h, m, s, tenth) => {
        const totalSeconds = 3600 * h + 60 * m + s;
        const wide = `${totalSeconds}`.replace(/\d/g, (digit) => '０１２３４５６７８９'[digit]);
        const forms = [
          `${h}:${padTwoDigits(m)}:${padTwoDigits(s)}.`,
          `${60 * h + m}:${padTwoDigits(s)},`,
          `${totalSeconds},`,
          `${wide}.`,
        ];
        for (const form of forms)
          expect(parseSeconds(` ${form}${tenth} s`)).toBeCloseTo(totalSeconds + tenth / 10, 6);
      },
    ),
  );
  await fc.assert(
    fc.property(generateStrings(...'059:.,-e s', '9'.repeat(400), ':00'), (cell) =>
      [parseSeconds(cell) ?? 0, parseTimeOfDay(cell) ?? 0].every((x) => x >= 0 && x < Infinity),
    ),
    { numRuns: 3000 },
  );
});

it('reads a time of day on either clock', async () => {
  await fc.assert(
    fc.property(generateIntegers(0, 23), generateIntegers(0, 59), (h, m) => {
      for (const form of [
        `${h}:${padTwoDigits(m)}`,
        `${h % 12 || 12}:${padTwoDigits(m)} ${h < 12 ? 'AM' : 'pm'}`,
      ])
        expect(parseTimeOfDay(form)).toBe(3600 * h + 60 * m);
    }),
  );
});

it("reads the start and the camera from a recorder's file name", async () => {
  const date = fc.date({ min: new Date(2015, 0), max: new Date(2040, 0), noInvalidDate: true });
  const marks = [fc.constantFrom('', '-', '_', '.'), fc.constantFrom('', '-', '.')];
  const order = fc.constantFrom('ymd', 'dmy', 'mdy');
  await fc.assert(
    fc.property(date, order, ...marks, (at, order, inDate, inTime) => {
      const fields = {
        y: at.getFullYear(),
        m: padTwoDigits(at.getMonth() + 1),
        d: padTwoDigits(at.getDate()),
      };
      const clock = [at.getHours(), at.getMinutes(), at.getSeconds()];
      const timestamp = `${[...order].map((field) => fields[field]).join(inDate)}_${clock.map(padTwoDigits).join(inTime)}`;
      const dateOrder = order === 'ymd' ? undefined : order;
      expect(readFileNames([`/site/cam12_${timestamp}.mp4`], () => true, { dateOrder })).toEqual([
        {
          camera: 'site/cam12',
          start: +new Date(fields.y, at.getMonth(), at.getDate(), ...clock) / 1000,
        },
      ]);
    }),
  );
  await fc.assert(
    fc.property(generateStrings(...'0123-_./T', '2027', '31', 'pm', '+99:99'), (name) => {
      expect(readFileNames([`${name}.mp4`], () => false)[0].start).not.toBeNaN();
    }),
    { numRuns: 2000 },
  );
});

it('reads or rejects any table, and checks rounds with what it read', async () => {
  const cell = fc.oneof(
    generateStrings(...'0189:.-/;, ', 'pm', '9'.repeat(20)),
    fc.constantFrom(
      '',
      '8:00',
      '9:30',
      '2027-01-04 08:00',
      '9999-12-31',
      '0001-01-01',
      'walk',
      '*',
      '[',
      '{a,',
    ),
  );
  const rows = fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { maxLength: 2 });
  const found = [
    createDetection('walk', 60, [['walk', 1, 9]], { createdAt: '2027-01-04T08:00:00Z' }),
  ];
  const check = (options) => checkRounds(found, { checklist: [{ action: 'walk' }], ...options });
  const readers = {
    'action,seconds,count,order': async (file) => check({ checklist: await readChecklist(file) }),
    'start,end,date,camera': async (file) => check({ schedule: await readSchedule(file) }),
    'video,start,camera,note': async (file) => check({ placements: await readPlacements(file) }),
  };
  await fc.assert(
    fc.property(rows, async (rows) => {
      for (const [header, read] of Object.entries(readers)) {
        const lines = rows.map((cells) => cells.map((text) => `"${text}"`).join());
        await read(path('table.csv', [header, ...lines].join('\n'))).catch(expectFewlabelError);
      }
    }),
  );
});

it('reads back any label and id from ActivityNet JSON, and rejects any other JSON', async () => {
  await fc.assert(
    fc.property(oddText, oddText, async (label, name) => {
      const one = createDetection(path(`${name.replaceAll('/', '')}.mp4`), 9, [[label, 1, 2]]);
      await writeDetections(path('a.json'), [one]);
      expect(await readDetections(path('a.json'))).toEqual([one]);
    }),
    { numRuns: 60 },
  );
  await fc.assert(
    fc.property(fc.jsonValue(), async (value) => {
      const file = path('a.json', JSON.stringify({ results: value, database: { a: value } }));
      await expect(readDetections(file)).rejects.toBeInstanceOf(FewlabelError);
      await expect(readTruth(file)).rejects.toBeInstanceOf(FewlabelError);
    }),
  );
});

it('gives subtitles, SVG and captions the same structure whatever a label says', async () => {
  const getStructure = (label) => {
    const one = createDetection('a.mp4', 3, [[label, 1, 2]], {
      labels: [label],
      problem: `a${label}`,
    });
    const svg = formatTimelineSvg(new Map([[label, one]]));
    expect(svg).not.toMatch(/&(?!amp;|lt;|gt;)|(?!\n)\p{Cc}/u);
    return [
      formatWebVtt(one).match(/-->|[<\n\r]|&(?!amp;|lt;|gt;)/g),
      svg.match(/<\/?\w*|>/g),
      formatCaptions(one, 1.5).match(/\\[a-z]|(?<!\\)[{}]|[\n\r]/gi),
    ];
  };
  await fc.assert(
    fc.property(oddText, (label) => void expect(getStructure(label)).toEqual(getStructure('a'))),
  );
});
