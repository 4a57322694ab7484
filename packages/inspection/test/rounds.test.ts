import { fileURLToPath } from 'node:url';
import { writeTable } from '@fewlabel/table-io';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { describe, expect, it, vi } from 'vitest';
import {
  checkRecording,
  checkRounds,
  readChecklist,
  readPlacements,
  readSchedule,
} from '../src/index.js';
import { RECORDER_LAYOUTS } from '../src/recordings/layouts.js';
import { createDetection } from './helpers.js';

vi.stubEnv('TZ', 'Asia/Shanghai');
const path = createSuiteDirectory();
const checklist = [
  { action: 'Walk', order: 1 },
  { action: 'check', seconds: 10, order: 2 },
];
const COMPLETE = [
  ['walk', 0, 5],
  ['check', 10, 30],
];
const getVerdicts = (detections, options = {}) =>
  checkRounds(detections, { checklist, ...options }).map(({ verdict }) => verdict);
const getFailureReasons = (actions, list = checklist) =>
  checkRounds([createDetection('a.mp4', 60, actions)], { checklist: list })[0].findings.map(
    ({ shortfall }) => shortfall,
  );

describe('a checklist', () => {
  it('requires presence, time, count and order', () => {
    expect(getFailureReasons(COMPLETE)).toEqual([undefined, undefined]);
    expect(getFailureReasons([['check', 0, 6]])).toEqual(['not seen', 'too short']);
    expect(
      getFailureReasons([
        ['check', 0, 20],
        ['walk', 30, 40],
      ]),
    ).toEqual([undefined, 'out of order']);
    expect(
      getFailureReasons([
        ['check', 0, 20],
        ['walk', 20, 25],
        ['check', 30, 31],
      ]),
    ).toEqual([undefined, 'out of order']);
    expect(
      getFailureReasons([
        ['check', 0, 6],
        ['walk', 10, 20],
        ['check', 30, 40],
      ]),
    ).toEqual([undefined, undefined]);
    expect(() => getFailureReasons([], [{ action: 'walk' }, { action: 'Walk' }])).toThrow(/twice/);
    expect(getFailureReasons(COMPLETE, [{ action: 'check', count: 2 }])).toEqual(['too few']);
    expect(getFailureReasons(COMPLETE, [...checklist, { action: 'walk', order: 3 }])).toEqual([
      undefined,
      undefined,
      'out of order',
    ]);
  });

  it('may name only what the model knows', () => {
    expect(() => getFailureReasons([], [{ action: 'dance' }])).toThrow(
      /"dance", but the model's labels are "walk"/,
    );
  });

  it('leaves a round unknown where footage is lost, unless the rest suffices', () => {
    const cut = { unread: [[40, 60]], problem: 'reading stopped' };
    const all = [
      createDetection('a.mp4', 60),
      createDetection('b.mp4', 60, [], cut),
      createDetection('c.mp4', 60, COMPLETE, cut),
      createDetection('d.mp4', 0, [], { problem: 'empty' }),
    ];
    expect(getVerdicts(all)).toEqual(['fail', 'unknown', 'pass', 'unknown']);
  });
});

describe("a camera's files", () => {
  const createHalves = (first, second, more = [{}, {}]) => [
    createDetection(second, 600, [['check', 0, 6]], more[1]),
    createDetection(
      first,
      600,
      [
        ['walk', 100, 200],
        ['check', 594, 600],
      ],
      more[0],
    ),
  ];

  it.each([
    ['cam1_20270104_080000.mp4', 'cam1_20270104_081000.mp4'],
    ['ch01_20270104080000_20270104081000.mp4', 'ch01_20270104081001_20270104082000.mp4'],
    ['cam1/2027-01-04/08.00.00.mp4', 'cam1/2027-01-04/08.10.00.mp4'],
    ['2027-01-04 08-00-00 door.mkv', '2027-01-04 08-10-00 door.mkv'],
    ['c_20270104T000000Z_0001.mp4', 'c_20270104T001000Z_0002.mp4'],
    [
      '2027-01-04/001/dav/08/08.00.00-08.10.00[R][0@0][0].dav',
      '2027-01-04/001/dav/08/08.10.00-08.20.00[M][0@0][0].dav',
    ],
    [
      'RecM01_20270104_080000_081000_6D28808_1A468F9.mp4',
      'RecM01_20270104_081000_082000_6D28808_2B00A11.mp4',
    ],
    ['door 2027-01-04 8.00.00 AM.mp4', 'door 2027-01-04 8.10.00 AM.mp4'],
    ['c_2027-01-04T01-00-00+0100.mp4', 'c_2027-01-04T01-10-00+0100.mp4'],
    ['c-1799020800.mp4', 'c-1799021400.mp4'],
  ])('are joined by the time in a name like %s', (first, second) => {
    const rounds = checkRounds(createHalves(first, second), { checklist });
    expect(rounds).toMatchObject([{ verdict: 'pass', start: '2027-01-04 08:00:00', unread: [] }]);
    expect(rounds[0].findings[1].evidence).toHaveLength(1);
  });

  it('are joined across midnight, by creation time, and by a table', async () => {
    expect(
      getVerdicts(
        createHalves(
          'a/2027/01/04/23/cam_20270104235000.mp4',
          'a/2027/01/05/00/cam_20270105000000.mp4',
        ),
      ),
    ).toEqual(['pass']);
    const created = ['00:00', '00:10'].map((time) => ({ createdAt: `2027-01-04T${time}:00Z` }));
    expect(getVerdicts(createHalves('REC0001.mp4', 'REC0002.mp4', created))).toEqual(['pass']);
    const placements = await readPlacements(
      path('files.csv', 'Video,Start\nx.mp4,13/1/2027 8:00\ny,13/1/2027 8:10\n'),
    );
    expect(getVerdicts(createHalves('x.mp4', 'y.mp4'), { placements })).toEqual(['pass']);
  });

  it('stay apart from those of another camera or hour', () => {
    expect(
      getVerdicts(createHalves('2001/20270104_080000.mp4', '2002/20270104_081000.mp4')),
    ).toEqual(['fail', 'fail']);
    expect(
      getVerdicts(createHalves('cam1_20270104_080000.mp4', 'cam1_20270104_084000.mp4')),
    ).toEqual(['fail', 'fail']);
    expect(
      getVerdicts(createHalves('c 2027-01-04 08-00-00 AM.mp4', 'c 2027-01-04 08-10-00 PM.mp4')),
    ).toEqual(['fail', 'fail']);
    expect(() =>
      getVerdicts(createHalves('20270104_080000_A1B2.mp4', '20270104_080000_C3D4.mp4')),
    ).toThrow(/overlaps.*option placements/);
  });

  it('leave a round unknown where a number may be a counter or a channel', () => {
    expect(getVerdicts(createHalves('20270104_080000_01.mp4', '20270104_081000_02.mp4'))).toEqual([
      'unknown',
      'unknown',
    ]);
  });

  it.each([
    ['20270104_080000_101.mp4', '20270104_081000_102.mp4'],
    ['nvr_20270104_080000_001.mp4', 'nvr_20270104_081000_002.mp4'],
    ['20270104_080000_0001.mp4', '20270104_081000_0002.mp4'],
    ['nvr_20270104_080000_0101.mp4', 'nvr_20270104_081000_0201.mp4'],
    ['20270104080000-20270104081000-1601.mp4', '20270104081000-20270104082000-1701.mp4'],
    ['site_20270104_080000_0001.mp4', 'site_20270104_081000_0002.mp4'],
    ['20270104_0800_01.mp4', '20270104_0810_02.mp4'],
    ['NVR_20270104_080000_0001.mp4', 'NVR_20270104_081000_0002.mp4'],
    ['20270104_080000_10001.mp4', '20270104_081000_10002.mp4'],
    ['20270104_080000_192.168.10.11.mp4', '20270104_081000_192.168.10.12.mp4'],
    ['20270104_080000_12F.mp4', '20270104_081000_13F.mp4'],
    ['20270104_080000_101A.mp4', '20270104_081000_101B.mp4'],
    ['20270104_080000_[A].mp4', '20270104_081000_[B].mp4'],
    ['20270104_080000_D001.mp4', '20270104_081000_D002.mp4'],
    ['20270104_080000[ch1].mp4', '20270104_081000[ch2].mp4'],
    ['20270104_080000_101.mp4', '20270104_081030_102.mp4'],
    ['20270104_080000.101.mp4', '20270104_081000.102.mp4'],
    ['20270104080000101.mp4', '20270104081000201.mp4'],
  ])('are never merged into a pass with channels after the time: %s and %s', (first, second) => {
    expect(getVerdicts(createHalves(first, second))).toEqual(['unknown', 'unknown']);
  });

  it('are grouped by a channel number where channels record at the same time', () => {
    const files = [
      ...createHalves('20270104_080000_101.mp4', '20270104_081000_101.mp4'),
      createDetection('20270104_080000_102.mp4', 600, [['walk', 0, 9]]),
      createDetection('20270104_081000_102.mp4', 600),
    ];
    expect(checkRounds(files, { checklist })).toMatchObject([
      { camera: '101', verdict: 'pass', duration: 1200 },
      { camera: '102', verdict: 'fail', duration: 1200 },
    ]);
  });

  it.each([
    ['a counter', ['001', '002', '003', '004', '005']],
    ['milliseconds', ['417', '023', '988', '102', '560']],
  ])('are joined across %s in a regular series', (_, numbers) => {
    const files = numbers.map((number, i) =>
      createDetection(`20270104_08${i}000_${number}.mp4`, 600),
    );
    expect(checkRounds(files, { checklist })).toMatchObject([{ verdict: 'fail', duration: 3000 }]);
  });

  it.each(RECORDER_LAYOUTS)('have a start time in the layout $example', ({ example }) => {
    expect(
      checkRounds([createDetection(example, 60)], { checklist, dateOrder: 'mdy' }),
    ).toMatchObject([{ camera: 'cam1', start: '2027-01-04 08:00:00' }]);
  });

  it('are not parsed by checkRecording', () => {
    const round = checkRecording(
      createDetection('c_04-01-2027_080000.mp4', 60, COMPLETE),
      checklist,
    );
    expect([round.verdict, round.start]).toEqual(['pass', undefined]);
  });

  it('leave a round unknown, and never pass it, across a file that is missing or will not open', () => {
    const createUnreadable = (file) => createDetection(file, 0, [], { problem: 'no index' });
    const apart = createHalves('c_20270104_080000.mp4', 'c_20270104_082000.mp4');
    expect(getVerdicts(apart)).toEqual(['unknown', 'unknown']);
    expect(getVerdicts([...apart, createUnreadable('c_20270104_081000.mp4')])).toEqual([
      'unknown',
      'unknown',
    ]);
    expect(
      getVerdicts([
        createUnreadable('c_20270104_080000.mp4'),
        createDetection('c_20270104_090000.mp4', 600, COMPLETE),
      ]),
    ).toEqual(['unknown', 'pass']);
    const created = ['00:00', '00:25'].map((time) => ({ createdAt: `2027-01-04T${time}:00Z` }));
    expect(
      getVerdicts([
        ...createHalves('REC0001.mp4', 'REC0003.mp4', created),
        createUnreadable('REC0002.mp4'),
      ]),
    ).toEqual(['unknown', 'unknown', 'unknown']);
  });

  it('count an action once across a gap or an overlap, and not the time in the gap', () => {
    const getCheckFinding = (...files) => checkRounds(files, { checklist })[0].findings[1];
    const first = createDetection('c_20270104_080000.mp4', 305, [['check', 301, 304]]);
    expect(
      getCheckFinding(first, createDetection('c_20270104_080500.mp4', 60, [['check', 1, 4]])),
    ).toMatchObject({
      seconds: 3,
      evidence: [{ segment: [301, 304] }],
    });
    const withGap = createDetection(
      'a.mp4',
      60,
      [
        ['check', 10, 20],
        ['check', 25, 30],
        ['check', 31, 33],
      ],
      { unread: [[20, 25]] },
    );
    expect(getCheckFinding(withGap)).toMatchObject({
      seconds: 17,
      evidence: [{ segment: [10, 30] }, { segment: [31, 33] }],
    });
  });
});

describe('a schedule', () => {
  const hours = [
    createDetection('cam1_20270104_080000.mp4', 3600, COMPLETE),
    createDetection('cam1_20270104_090000.mp4', 3600, [['walk', 5, 9]]),
    createDetection('cam1_20270104_100000.mp4', 3600),
    createDetection('cam1_20270104_110000.mp4', 0, [], { problem: 'no index' }),
  ];

  it('distinguishes a missed round from missing footage', async () => {
    const schedule = await readSchedule(
      path(
        'daily.csv',
        'start,end\n8:00,8:30\n9:00,9:30\n10:00,10:30\n10:45,11:15\n11:30 pm,00:30\n',
      ),
    );
    expect(getVerdicts(hours, { schedule })).toEqual([
      'pass',
      'fail',
      'missed',
      'unknown',
      'unknown',
    ]);
  });

  it.each([
    ['start,end\n19:00,07:00\n', '190000', 12],
    ['start,end\n7 pm,7 am\n', '190000', 12],
    ['start,end\n18:00,08:00\n', '180000', 14],
    ['start,end\n12:00,00:00\n', '120000', 12],
    ['date,start,end\n2027-01-04,20:00,8:00\n', '200000', 12],
  ])('makes one round of the shift %j', async (rows, start, hours) => {
    const schedule = await readSchedule(path('shift.csv', rows));
    const shift = createDetection(`cam1_20270104_${start}.mp4`, 3600 * hours, COMPLETE);
    expect(checkRounds([shift], { checklist, schedule })).toMatchObject([
      { verdict: 'pass', duration: 3600 * hours, unread: [] },
    ]);
  });

  it('takes dates, offsets and cameras', async () => {
    const rows =
      'camera;start;end\nCAM1;2027-01-04T00:00:00Z;2027/1/4 8:30\ncam2;2027-01-04 08:00;2027-01-04 08:30\n';
    const rounds = checkRounds(hours, {
      checklist,
      schedule: await readSchedule(path('dated.csv', rows)),
    });
    expect(rounds).toMatchObject([
      { verdict: 'pass', duration: 1800 },
      { verdict: 'unknown', camera: 'cam2' },
    ]);
  });

  it("takes a date column, and Excel's times past midnight", async () => {
    const rows = 'date,start,end\n2027-01-04,8:00,8:30\n,23:30:00,1900-01-01 00:30:00\n';
    const start = Date.parse('2027-01-04T08:00+08:00') / 1000;
    expect(await readSchedule(path('excel.csv', rows))).toEqual([
      { start, end: start + 1800, daily: false },
      { start: 84_600, end: 88_200, daily: true },
    ]);
  });

  it('reads a date that lost its format in a spreadsheet', async () => {
    const [{ start }] = await readSchedule(path('serial.csv', 'date,start,end\n46391,8:00,8:30\n'));
    expect(1000 * start).toBe(Date.parse('2027-01-04T08:00+08:00'));
  });

  it("matches a camera's name regardless of case and spacing", () => {
    const createHalves = COMPLETE.map((action, i) => createDetection(`${i}.mp4`, 60, [action]));
    const placements = [
      { video: '0', camera: 'North gate', start: 0 },
      { video: '1', camera: 'north  gate.', start: 60 },
    ];
    const schedule = [{ start: 0, end: 120, camera: 'NORTH GATE.' }];
    expect(checkRounds(createHalves, { checklist, placements, schedule })).toMatchObject([
      { verdict: 'pass', camera: 'North gate', videos: ['0', '1'] },
    ]);
  });

  it('is rejected over the limit, before its rounds fill the memory', () => {
    const afterReset = createDetection('cam1_20000101_080000.mp4', 60);
    const schedule = Array(50_000).fill({ start: 0, end: 60, daily: true });
    expect(() => getVerdicts([afterReset, ...hours], { schedule })).toThrow(
      /limit of 100,000 scheduled rounds/,
    );
  });

  it('needs to know when each recording began', () => {
    expect(() =>
      getVerdicts([createDetection('a.mp4', 60)], { schedule: [{ start: 0, end: 9 }] }),
    ).toThrow(/option placements/);
  });
});

describe('tables', () => {
  it("include the paper's five actions as an example", async () => {
    const example = await readChecklist(
      fileURLToPath(new URL('../examples/substation-checklist.csv', import.meta.url)),
    );
    expect(example).toHaveLength(5);
    expect(example[2]).toEqual({ action: 'squatting check', seconds: 3, count: 1, order: 2 });
  });

  it.each([
    ['1:10', '01:10:00', 'h:mm'],
    ['0:30', '00:30:00', 'h:mm'],
    ['0:30 in a formatted column', '00:30:00', 'h:mm:ss'],
    ['25:10', '25:10:00', '[h]:mm:ss'],
  ])(
    "reject Excel's reading of %s, although another cell has seconds",
    async (_, value, numberFormat) => {
      const rows = [
        ['walk', { value: '00:00:45', numberFormat: 'h:mm:ss' }],
        ['check', { value, numberFormat }],
      ];
      await writeTable(path('times.xlsx'), ['action', 'seconds'], [rows]);
      await expect(readChecklist(path('times.xlsx'))).rejects.toThrow(
        /row 3, column "seconds": Excel/,
      );
    },
  );

  it('accept the Excel times that are unambiguous', async () => {
    const cells = [
      { value: '00:01:10', numberFormat: 'h:mm:ss' },
      { value: '00:02:00', numberFormat: 'mm:ss' },
      { value: '1:10', numberFormat: '@' },
    ];
    await writeTable(
      path('clear.xlsx'),
      ['action', 'seconds'],
      [cells.map((cell) => ['walk', cell])],
    );
    const requirements = await readChecklist(path('clear.xlsx'));
    expect(requirements.map(({ seconds }) => seconds)).toEqual([70, 120, 70]);
  });

  it.each([
    [readSchedule, 'start,end\n8:00,5:00\n', /24-hour clock/],
    [readSchedule, 'start,end\n14:30,14:00\n', /at most 18 hours/],
    [readSchedule, 'start,end\n12:30,1:00\n', /24-hour clock/],
    [readChecklist, 'action,secnds\nwalk,5\n', /"secnds": unknown column/],
    [readChecklist, 'action,count\nwalk,1.5\n', /an integer/],
    [readSchedule, 'start,end\n01/02/2027 8:00,01/02/2027 9:00\n', /2027-01-04/],
  ])('are rejected with the cause (%#)', async (read, text, message) => {
    await expect(read(path('bad.csv', text))).rejects.toThrow(message);
  });
});

it('takes the order of day and month in file names from the others, or asks for it', () => {
  const getStarts = (dates, options = {}) =>
    checkRounds(
      dates.map((date) => createDetection(`/site/cam1_${date}_080000.mp4`, 60)),
      { checklist: [{ action: 'walk' }], ...options },
    ).map(({ start }) => start.slice(0, 10));
  expect(getStarts(['04-01-2027', '25-01-2027'])).toEqual(['2027-01-04', '2027-01-25']);
  expect(getStarts(['04-01-2027', '04-25-2027'])).toEqual(['2027-04-01', '2027-04-25']);
  expect(getStarts(['04012027'], { dateOrder: 'dmy' })).toEqual(['2027-01-04']);
  expect(() => getStarts(['04-01-2027'])).toThrow(/option dateOrder/);
});

it('reads a checklist of one column under a title', async () => {
  const checklist = await readChecklist(path('titled.csv', 'Morning round\nAction\nwalk\ncheck\n'));
  expect(checklist).toEqual([{ action: 'walk' }, { action: 'check' }]);
});
