import { createSuiteDirectory } from '@fewlabel/test-kit';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { checkRounds, readPlacements, readSchedule } from '../src/index.js';
import { createDetection } from './helpers.js';

beforeEach(() => void vi.stubEnv('TZ', 'America/New_York'));
const path = createSuiteDirectory();
const checklist = [{ action: 'walk' }];
const WALK = [['walk', 100, 110]];

async function checkSchedule(rows, detections, options = {}) {
  const schedule = await readSchedule(path('due.csv', rows));
  const rounds = checkRounds(detections, { checklist, schedule, ...options });
  return rounds.map(({ verdict, start, duration }) => [
    verdict,
    start.slice(11, 16),
    duration / 60,
  ]);
}

describe('when 02:00 becomes 03:00', () => {
  const footage = [
    createDetection('cam1_20270314_010000.mp4', 3600),
    createDetection('cam1_20270314_030000.mp4', 14_400, WALK),
  ];

  it.each([
    'start,end\n02:00,02:30',
    'start,end\n02:00,03:00',
    'start,end\n02:10,03:10',
    'start,end\n01:55,03:05',
    'date,start,end\n2027-03-14,02:00,02:30',
    'start,end\n2027-03-14 02:00,2027-03-14 03:00',
  ])('no round is due for %j', async (rows) => {
    expect(await checkSchedule(rows, footage)).toEqual([]);
  });

  it.each([
    ['01:50,02:20', '01:50', 30],
    ['02:00,06:00', '03:00', 180],
    ['01:00,05:00', '01:00', 180],
    ['03:00,03:30', '03:00', 30],
  ])('the round %s starts at %s and lasts %i minutes', async (row, start, minutes) => {
    expect(await checkSchedule(`start,end\n${row}`, footage)).toEqual([['pass', start, minutes]]);
  });

  it('the files on both sides are one run', () => {
    expect(checkRounds(footage, { checklist })).toMatchObject([{ duration: 18_000, unread: [] }]);
  });
});

describe('when 02:00 becomes 01:00', () => {
  const createFile = (time, seconds, actions = [], overrides = {}) =>
    createDetection(`cam1_20271107_${time}.mp4`, seconds, actions, overrides);
  const [first, last] = [createFile('003000', 1800), createFile('020004', 1800)];
  /** Half-hour files, whose names differ in the repeated hour only by the recorder's drift. */
  const createNight = (walkIndex) => [
    first,
    ...['010000', '013001', '010002', '013003'].map((time, i) =>
      createFile(time, 1801, i === walkIndex ? WALK : []),
    ),
    last,
  ];

  it('files with overlapping names are one run', () => {
    expect(checkRounds(createNight(2), { checklist })).toMatchObject([
      { verdict: 'pass', unread: [], findings: [{ evidence: [{ segment: [5502, 5512] }] }] },
    ]);
  });

  it.each([
    'start,end\n01:00,01:30',
    'date,start,end\n2027-11-07,01:00,01:30',
    'start,end\n2027-11-07 01:00,2027-11-07 01:30',
  ])('the round %j may be made in either hour, and not in between', async (rows) => {
    for (const [walkIndex, verdict] of ['pass', 'missed', 'pass', 'missed'].entries())
      expect(await checkSchedule(rows, createNight(walkIndex))).toEqual([[verdict, '01:00', 30]]);
  });

  it('a round that ends in the repeated hour lasts until the second occurrence', async () => {
    expect(await checkSchedule('start,end\n00:30,01:30', createNight(2))).toEqual([
      ['pass', '00:30', 120],
    ]);
  });

  it('a night shift lasts 13 hours', async () => {
    const shift = createDetection('cam1_20271106_190000.mp4', 13 * 3600, [
      ['walk', 46_000, 46_010],
    ]);
    expect(await checkSchedule('start,end\n19:00,07:00', [shift])).toEqual([
      ['pass', '19:00', 780],
    ]);
  });

  it.each([
    ['the file that follows it', [createFile('015000', 604, WALK), last]],
    ['its creation time', [createFile('015000', 604, WALK, { createdAt: '2027-11-07T06:50:01Z' })]],
  ])('a file is assigned to the second hour by %s', async (_, files) => {
    const rows = 'start,end\n2027-11-07T06:50Z,2027-11-07T07:00Z';
    expect(await checkSchedule(rows, files)).toEqual([['pass', '01:50', 10]]);
  });

  it('a file that fits either hour cannot fail a round', async () => {
    const files = [first, createFile('010000', 3600), createFile('020000', 1800, [])];
    expect(await checkSchedule('start,end\n00:45,01:00', files)).toEqual([
      ['unknown', '00:45', 75],
    ]);
    expect(checkRounds(files, { checklist }).map(({ verdict }) => verdict)).toEqual([
      'unknown',
      'unknown',
    ]);
  });

  it('a table of recordings may list one time twice', async () => {
    const rows = ['00:00', '01:00', '01:00', '02:00'].map(
      (time, i) => `${i}.mp4,2027-11-07 ${time}`,
    );
    const placements = await readPlacements(path('files.csv', ['video,start', ...rows].join('\n')));
    const files = rows.map((_, i) => createDetection(`${i}.mp4`, 3600, i === 2 ? WALK : []));
    expect(checkRounds(files, { checklist, placements })).toMatchObject([
      { verdict: 'pass', duration: 14_400, unread: [] },
    ]);
  });
});

it('applies the offset of a POSIX time zone', async () => {
  vi.stubEnv('TZ', 'CST-8');
  const file = createDetection('cam1_20270104T000000Z.mp4', 1800, WALK);
  expect(await checkSchedule('start,end\n08:00,08:30', [file])).toEqual([['pass', '08:00', 30]]);
});
