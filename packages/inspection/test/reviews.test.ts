import { readFileSync } from 'node:fs';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { describe, expect, it, vi } from 'vitest';
import {
  applyCorrections,
  checkRounds,
  findUnusedReviews,
  readCorrections,
  readOverrides,
  writeReport,
} from '../src/index.js';
import { createDetection } from './helpers.js';

vi.stubEnv('TZ', 'UTC');
const path = createSuiteDirectory();
const FILE = 'yard_20270104_080000.mp4';
const checklist = [
  { action: 'check', seconds: 3 },
  { action: 'record', forbidden: true },
];
const candidates = [{ label: 'check', score: 0.4, segment: [30, 34] }];
const detection = createDetection(FILE, 60, [['record', 10, 20]], { candidates });
const listActions = ({ timeline }) => timeline.map(({ label, segment }) => [label, ...segment]);

describe('a correction', () => {
  it.each([
    [
      'rejects with imprecise bounds',
      [{ labels: ['Record'], start: 10.2, end: 19.7, absent: true }],
      [],
    ],
    ['rejects at an instant', [{ labels: [], time: 12, absent: true }], []],
    [
      'rejects a part',
      [{ labels: ['record'], start: 0, end: 15, absent: true }],
      [['record', 15, 20]],
    ],
    ['moves', [{ labels: ['record'], start: 18, end: 25 }], [['record', 18, 25]]],
    [
      'promotes a candidate',
      [{ labels: ['check'], time: 31 }],
      [
        ['record', 10, 20],
        ['check', 30, 34],
      ],
    ],
    [
      'adds an instant',
      [{ labels: ['walk'], time: 0.2 }],
      [
        ['walk', 0, 0.7],
        ['record', 10, 20],
      ],
    ],
    [
      'is undone by a later one',
      [
        { labels: ['walk'], start: 1, end: 5 },
        { labels: [], absent: true },
      ],
      [],
    ],
    [
      'is clipped to the recording',
      [
        { labels: ['walk'], start: 58, end: 70 },
        { labels: ['check'], time: 61 },
      ],
      [
        ['record', 10, 20],
        ['walk', 58, 60],
      ],
    ],
  ])('%s', (_, corrections, expected) => {
    expect(listActions(applyCorrections(detection, corrections))).toEqual(expected);
  });

  it('adds to a zone only if it names the zone, or confirms a detection there', () => {
    const zone = {
      name: 'door',
      polygon: [],
      timeline: detection.timeline,
      inView: [[0, 60]],
      unread: [],
    };
    const corrected = applyCorrections({ ...detection, zones: [zone] }, [
      { labels: ['walk'], start: 1, end: 2 },
      { labels: ['record'], start: 11, end: 19 },
      { labels: ['check'], start: 40, end: 45, zone: 'Door' },
    ]);
    expect(listActions(corrected)).toEqual([
      ['walk', 1, 2],
      ['record', 11, 19],
    ]);
    expect(listActions(corrected.zones[0])).toEqual([
      ['record', 11, 19],
      ['check', 40, 45],
    ]);
  });

  it('counts in footage that the model could not read', () => {
    const unreadable = createDetection(FILE, 60, [], { unread: [[0, 60]] });
    const corrections = [{ video: FILE, labels: ['check'], start: 5, end: 9 }];
    expect(checkRounds([unreadable], { checklist: [checklist[0]], corrections })[0].verdict).toBe(
      'pass',
    );
  });

  it.each(['check,,,,', 'check,5,,,', 'check,9,5,,', 'check,1,2,3,', ',1,2,,'])(
    'is rejected as %s',
    async (cells) => {
      const file = path('invalid.csv', `video,labels,start,end,time,absent\na.mp4,${cells}\n`);
      await expect(readCorrections(file)).rejects.toMatchObject({
        code: 'INVALID_DATA',
        location: { row: 2 },
      });
    },
  );
});

describe('a review mark', () => {
  const getRound = (source, options) =>
    checkRounds([source], { checklist: [checklist[0]], ...options })[0];

  it('gives the probability and the moment, until a correction settles it', () => {
    expect(getRound(detection)).toMatchObject({
      ...{ verdict: 'fail', needsReview: true, probability: 0.4 },
      moments: [{ segment: [30, 34], detected: false, source: { time: 32 } }],
    });
    for (const absent of [false, true]) {
      const corrections = [{ video: FILE, labels: ['check'], time: 31, absent }];
      expect(getRound(detection, { corrections })).toMatchObject({
        verdict: absent ? 'fail' : 'pass',
        needsReview: false,
        probability: absent ? 0 : 1,
      });
    }
  });

  it('is absent without calibration, and set for an unknown verdict', () => {
    expect(getRound(createDetection(FILE, 60))).not.toHaveProperty('needsReview');
    expect(getRound(createDetection(FILE, 60, [], { unread: [[0, 9]] })).needsReview).toBe(true);
  });
});

it('applies the tables of corrections and overrides, and shows both in the reports', async () => {
  const detections = [detection, { ...detection, file: 'yard_20270104_120000.mp4' }];
  const reviews = {
    corrections: await readCorrections(
      path(
        'corrections.csv',
        `video,labels,start,end,time,absent\n${FILE},record,,,0:12,yes\n${FILE},check,30,34,,\n${FILE},chek,1,2,,\nother.mp4,check,1,2,,\n`,
      ),
    ),
    overrides: await readOverrides(
      path(
        'overrides.csv',
        'time,camera,verdict,note,author\n2027/1/4 12:00,Yard,PASS,<b>On site</b>,Li\n2027-01-05 12:00,yard,pass,x,\n',
      ),
    ),
  };
  const rounds = checkRounds(detections, { checklist, ...reviews });
  expect(rounds).toMatchObject([
    { id: 'yard 2027-01-04 08:00:00', verdict: 'pass' },
    { verdict: 'pass', needsReview: false, override: { originalVerdict: 'fail', author: 'Li' } },
  ]);
  expect(findUnusedReviews(rounds, detections, reviews).warnings).toEqual(
    [/"chek"/, /"other.mp4"/, /"yard 2027-01-05 12:00:00"/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  await writeReport(path('shift.csv'), rounds);
  expect(readFileSync(path('shift.csv'), 'utf8')).toMatch(
    /rejected record \(00:00:12.0\); confirmed check \(00:00:30.0–00:00:34.0\).*,no,[^]*was fail: <b>On site<\/b> \(Li\)/,
  );
  await writeReport(path('shift.html'), rounds);
  expect(readFileSync(path('shift.html'), 'utf8')).toContain(
    'was fail: &lt;b&gt;On site&lt;/b&gt; (Li)',
  );
  await expect(readOverrides(path('no-note.csv', 'round,verdict,note\na,pass,\n'))).rejects.toThrow(
    /needs a note/,
  );
});

it('gives rounds with one start different ids, and makes rounds due in a period without footage', () => {
  const schedule = [600, 900].map((end) => ({ start: 0, end, daily: true }));
  const period = ['2027-01-06', '2027-01-07'].map((date) => Date.parse(date) / 1000);
  expect(checkRounds([detection], { checklist, schedule, period }).map(({ id }) => id)).toEqual([
    'yard 2027-01-06 00:00:00',
    'yard 2027-01-06 00:00:00 #2',
  ]);
});
