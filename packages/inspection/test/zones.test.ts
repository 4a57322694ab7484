import { createSuiteDirectory } from '@fewlabel/test-kit';
import { describe, expect, it, vi } from 'vitest';
import {
  checkRecording,
  checkRounds,
  findMissingZones,
  findUnusedReviews,
  getZoneCrop,
  isInZone,
  readChecklist,
  readDetections,
  readZones,
  writeDetections,
  writeZones,
} from '../src/index.js';
import { createDetection } from './helpers.js';

vi.stubEnv('TZ', 'UTC');
const path = createSuiteDirectory();
const polygon = [
  [0.7, 0.4],
  [0.75, 0.4],
  [0.75, 0.45],
  [0.7, 0.45],
];
const zones = [{ name: 'Cabinet 3', camera: 'yard', polygon }];

function createZoned(file, actions, zoneActions, inView, overrides = {}) {
  const { timeline } = createDetection(file, 60, zoneActions);
  const zone = { name: 'Cabinet 3', polygon, timeline, inView, unread: [] };
  return createDetection(file, 60, actions, { inView: [], zones: [zone], ...overrides });
}

const YARD = 'yard_20270104_080000.mp4';
const getVerdict = (detection, checklist) =>
  checkRounds([detection], { checklist, zones })[0].verdict;

describe('a zone', () => {
  it('contains the points of a concave polygon, and feet below the frame', () => {
    const zone = {
      polygon: [
        [0, 0.5],
        [0.4, 0.5],
        [0.4, 0.8],
        [0.8, 0.8],
        [0.8, 1],
        [0, 1],
      ],
    };
    const points = [
      [0.2, 0.6],
      [0.6, 0.6],
      [0.6, 0.9],
      [0.6, 1.4],
      [0.9, 1.4],
    ];
    expect(points.map((point) => isInZone(point, zone))).toEqual([true, false, true, true, false]);
  });

  it('has a crop with space for a standing person, unless that is most of the frame', () => {
    // 5% of 1920 pixels is 0.8 m, so 2.2 m is 264 of 1080 pixels.
    const crop = getZoneCrop({ polygon });
    expect(crop.top).toBeCloseTo(0.4 - 264 / 1080, 1);
    expect([crop.left < 0.7, crop.right > 0.75, crop.bottom > 0.45]).toEqual([true, true, true]);
    expect(
      getZoneCrop({
        polygon: [
          [0.2, 0.8],
          [0.8, 0.8],
          [0.8, 1],
        ],
      }),
    ).toBeUndefined();
  });

  it.each(['zones.csv', 'zones.xlsx'])('is read back from %s', async (name) => {
    await writeZones(path(name), zones);
    expect(await readZones(path(name))).toEqual(zones);
  });

  it.each([
    '0.7,0.4,0.75,0.4,0.75,0.45,0.7,0.45',
    '[[0.7,0.4],[0.75,0.4],[0.75,0.45],[0.7,0.45]]',
    '(70%, 40%); (75%, 40%); (75%, 45%); (70%, 45%)',
  ])('reads the polygon %s', async (cell) => {
    const [zone] = await readZones(path('forms.csv', `zone,polygon\na,"${cell}"\n`));
    expect(zone.polygon).toEqual(polygon);
  });

  it.each([
    '100,200 300,200 300,400',
    '0,0 1,1',
    '0,0 0.5,0.5 1,1',
    '0,0 1,0 1,1 0',
    '0,7 0,4 0,8 0,4 0,8 0,5',
  ])('rejects the polygon %s', async (cell) => {
    await expect(
      readZones(path('invalid.csv', `zone,polygon\na,"${cell}"\n`)),
    ).rejects.toMatchObject({
      location: { row: 2, column: 'polygon' },
    });
  });
});

describe('a step in a zone', () => {
  const checklist = [{ action: 'check', zone: 'cabinet 3' }];

  it('counts only what happens there', () => {
    expect(getVerdict(createZoned(YARD, [['check', 5, 9]], [], []), checklist)).toBe('fail');
    const [round] = checkRounds([createZoned(YARD, [], [['check', 5, 9]], [[4, 10]])], {
      checklist,
      zones,
    });
    expect(round).toMatchObject({
      verdict: 'pass',
      inView: [[4, 10]],
      findings: [
        { zone: 'Cabinet 3', camera: 'yard', evidence: [{ source: { time: 7, polygon } }] },
      ],
    });
  });

  it("depends on the zone's footage, and not on a figure that is too small in the full frame", () => {
    const detection = createZoned(YARD, [], [], [], { unread: [[0, 30]] });
    expect(getVerdict(detection, checklist)).toBe('fail');
    expect(getVerdict(detection, [{ action: 'check' }])).toBe('unknown');
    detection.zones[0].unread = [[0, 5]];
    expect(getVerdict(detection, checklist)).toBe('unknown');
  });

  it('can be presence, across files, or forbidden presence', async () => {
    const rows = await readChecklist(path('list.csv', '动作,区域,最少秒数\n,Cabinet 3,10\n'));
    const detections = [
      createZoned(YARD, [], [], [[54, 60]]),
      createZoned('yard_20270104_080100.mp4', [], [], [[0, 5]]),
    ];
    const [{ verdict, findings }] = checkRounds(detections, { checklist: rows, zones });
    expect([verdict, findings[0].evidence.map(({ segment }) => segment)]).toEqual([
      'pass',
      [[54, 65]],
    ]);
    expect(getVerdict(detections[0], rows)).toBe('fail');
    expect(
      getVerdict(detections[0], [{ action: 'present', zone: 'Cabinet 3', forbidden: true }]),
    ).toBe('fail');
  });

  it('is met by a correction that names the zone, and warns of one that does not', () => {
    const detections = [createZoned(YARD, [], [], [[0, 60]])];
    const [without, withZone] = [undefined, 'cabinet 3'].map((zone) => {
      const corrections = [{ video: YARD, labels: ['check'], time: 5, zone }];
      const rounds = checkRounds(detections, { checklist, zones, corrections });
      return [rounds[0].verdict, findUnusedReviews(rounds, detections, { corrections }).warnings];
    });
    expect(without).toEqual(['fail', [expect.stringMatching(/but not to zone "Cabinet 3"/)]]);
    expect(withZone).toEqual(['pass', []]);
  });

  it('follows the presence with which it starts', () => {
    const rows = ['present', 'check'].map((action, order) => ({
      action,
      order,
      zone: 'Cabinet 3',
    }));
    expect(getVerdict(createZoned(YARD, [], [['check', 4, 9]], [[4, 10]]), rows)).toBe('pass');
  });

  it('may be required in one zone and forbidden in another, but not everywhere', () => {
    const detection = createZoned(YARD, [['check', 1, 2]], [], []);
    expect(getVerdict(detection, [{ action: 'check' }, { ...checklist[0], forbidden: true }])).toBe(
      'pass',
    );
    expect(() =>
      getVerdict(detection, [...checklist, { action: 'check', forbidden: true }]),
    ).toThrow(/both requires and forbids/);
  });

  it('needs a detection with the current polygon, only on its camera', async () => {
    await writeDetections(path('zoned.json'), [
      createZoned(YARD, [], [], []),
      createDetection('gate_20270104_080000.mp4', 60),
    ]);
    const detections = await readDetections(path('zoned.json'));
    expect(findMissingZones(detections, { zones })).toEqual([[], []]);
    const moved = [{ ...zones[0], polygon: polygon.slice(1) }];
    expect(findMissingZones(detections, { zones: moved })).toEqual([moved, []]);
    expect(() => checkRounds(detections, { checklist, zones: moved })).toThrow(
      /current polygon of zone "Cabinet 3"/,
    );
  });

  it('rejects a zone that is unknown, ambiguous or duplicated, and presence without its record', () => {
    const detection = createDetection(YARD, 60);
    const check = (otherZones) => () => checkRounds([detection], { checklist, zones: otherZones });
    expect(check([])).toThrow(/names zone "cabinet 3"/);
    expect(check([...zones, { ...zones[0], camera: 'gate' }])).toThrow(/each have a zone/);
    expect(check([...zones, ...zones])).toThrow(/defined twice/);
    expect(() => checkRecording(detection, [{ action: 'present' }])).toThrow(/Detect again/);
  });
});

describe('a person in a frozen image', () => {
  it('satisfies no presence step after the image froze', () => {
    const detection = createDetection('yard_20270104_000000.mp4', 1200, [], {
      inView: [[100, 1200]],
      unread: [[110, 1200]],
    });
    const schedule = [0, 600].map((start) => ({ start, end: start + 600, daily: true }));
    const rounds = checkRounds([detection], { checklist: [{ action: 'present' }], schedule });
    expect(rounds.map(({ verdict }) => verdict)).toEqual(['pass', 'unknown']);
  });
});
