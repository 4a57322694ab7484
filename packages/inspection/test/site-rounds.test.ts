import { createSuiteDirectory } from '@fewlabel/test-kit';
import { describe, expect, it, vi } from 'vitest';
import { checkRecording, checkRounds, readChecklist, readSchedule } from '../src/index.js';
import { createDetection } from './helpers.js';

vi.stubEnv('TZ', 'Asia/Shanghai');
const path = createSuiteDirectory();
const schedule = [{ start: 8 * 3600, end: 8 * 3600 + 600, daily: true }];
const createCamera = (camera, actions = [], overrides = {}) =>
  createDetection(`${camera}_20270104_080000.mp4`, 600, actions, overrides);
const listVerdicts = (detections, options) =>
  checkRounds(detections, options).map(({ camera, verdict }) => `${camera}: ${verdict}`);
const UNREAD = { unread: [[500, 600]] };

describe.each([
  ['with', { schedule }],
  ['without', {}],
])('cameras in a checklist, %s a schedule', (_, options) => {
  const checklist = [
    { action: 'walk', camera: 'Dock', order: 1 },
    { action: 'check', camera: 'hall', order: 2 },
  ];
  const dock = createCamera('dock', [['walk', 10, 20]]);
  const hall = createCamera('hall', [['check', 100, 110]]);
  const check = (detections, rows = checklist) =>
    checkRounds(detections, { checklist: rows, ...options });

  it('make one round through them', () => {
    expect(check([hall, dock])).toMatchObject([
      {
        verdict: 'pass',
        camera: 'dock, hall',
        cameras: ['dock', 'hall'],
        start: '2027-01-04 08:00:00',
        findings: [
          { camera: 'dock' },
          { evidence: [{ camera: 'hall', source: { file: hall.file, time: 105 } }] },
        ],
      },
    ]);
  });

  it('require the camera and the order', () => {
    const [wrongCamera] = check([
      createCamera('dock', [
        ['walk', 10, 20],
        ['check', 30, 40],
      ]),
      createCamera('hall'),
    ]);
    expect([wrongCamera.verdict, wrongCamera.findings[1].shortfall]).toEqual(['fail', 'not seen']);
    const [wrongOrder] = check([dock, createCamera('hall', [['check', 0, 5]])]);
    expect([wrongOrder.verdict, wrongOrder.findings[1].shortfall]).toEqual([
      'fail',
      'out of order',
    ]);
  });

  it('are unknown only if the unmet step depends on unread footage', () => {
    const unreadDock = { ...dock, ...UNREAD };
    expect(check([dock, createCamera('hall', [], UNREAD)])).toMatchObject([
      { verdict: 'unknown', problems: [expect.stringContaining('"hall"')] },
    ]);
    expect(check([unreadDock, createCamera('hall')])[0].verdict).toBe('fail');
    expect(check([unreadDock, createCamera('hall', [['check', 0, 5]])])[0].verdict).toBe('unknown');
    const [withoutHall] = check([dock]);
    expect(withoutHall.verdict).toBe('unknown');
    expect(withoutHall.problems.join()).toMatch(/no recording is from camera "hall"/);
  });

  it('count once an action that two cameras show', () => {
    const detections = [dock, hall].map((detection, i) => ({
      ...detection,
      timeline: [...detection.timeline, { label: 'record', score: 1, segment: [200 + i, 210] }],
    }));
    const [{ findings }] = check(detections, [...checklist, { action: 'record', count: 2 }]);
    expect(findings[2]).toMatchObject({ shortfall: 'too few', seconds: 10 });
  });

  it('leave each other camera the rows that name none', () => {
    const rows = [{ action: 'walk', camera: 'dock' }, { action: 'check' }];
    expect(listVerdicts([dock, hall], { checklist: rows, ...options })).toEqual([
      'dock: fail',
      'hall: pass',
    ]);
    expect(listVerdicts([dock, hall], { checklist: [rows[0]], ...options })).toEqual([
      'dock: pass',
    ]);
  });

  it('may forbid on one what another requires', () => {
    const rows = [checklist[0], { action: 'walk', camera: 'hall', forbidden: true }];
    expect(check([{ ...dock, ...UNREAD }, hall], rows)[0].verdict).toBe('pass');
    expect(check([dock, { ...hall, ...UNREAD }], rows)[0].verdict).toBe('unknown');
    expect(check([dock, createCamera('hall', [['walk', 1, 2]])], rows)[0].verdict).toBe('fail');
  });
});

describe('a round through cameras', () => {
  const checklist = [
    { action: 'walk', camera: 'dock' },
    { action: 'check', camera: 'hall' },
  ];

  it('joins clips that are minutes apart, and not hours', () => {
    const clips = [
      createDetection('dock_20270104_080000.mp4', 30, [['walk', 1, 9]]),
      createDetection('hall_20270104_080300.mp4', 30, [['check', 1, 9]]),
      createDetection('dock_20270104_120000.mp4', 30, [['walk', 1, 9]]),
    ];
    expect(checkRounds(clips, { checklist })).toMatchObject([
      { verdict: 'pass', duration: 210 },
      { verdict: 'unknown', start: '2027-01-04 12:00:00' },
    ]);
  });

  it('is missed if no camera shows an action', () => {
    expect(
      listVerdicts([createCamera('dock'), createCamera('hall')], { checklist, schedule }),
    ).toEqual(['dock, hall: missed']);
  });

  it('rejects cameras that cannot be applied', () => {
    const check =
      (files, options = {}) =>
      () =>
        checkRounds(
          files.map((file) => createDetection(file, 60)),
          { checklist, ...options },
        );
    const scheduleAt = (camera) => ({ schedule: [{ ...schedule[0], camera }] });
    const files = ['dock_20270104_080000.mp4'];
    expect(check(['roof_20270104_080000.mp4'])).toThrow(/no recording is from camera "dock"/);
    expect(check(['dock.mp4', 'hall.mp4'])).toThrow(/needs this recording's start time/);
    expect(check([`a/${files[0]}`, `b/${files[0]}`])).toThrow(/matches "a\/dock" and "b\/dock"/);
    expect(check(files, scheduleAt('dock'))).toThrow(/one of several/);
    expect(check(files, scheduleAt('roof'))).toThrow(/names another camera/);
    expect(() => checkRecording(createCamera('dock'), checklist)).toThrow(/has no camera/);
  });
});

describe('a forbidden action', () => {
  const checklist = [{ action: 'walk' }, { action: 'record', forbidden: true }];
  const [walk, record] = [
    ['walk', 1, 9],
    ['record', 20, 25],
  ];

  it.each([
    ['pass', [walk], {}],
    ['fail', [walk, record], {}],
    ['fail', [record], UNREAD],
    ['unknown', [walk], UNREAD],
    ['unknown', [walk, ['record', 510, 520]], UNREAD],
    ['missed', [], {}],
  ])('gives %s for %j and %j', (verdict, actions, overrides) => {
    expect(
      listVerdicts([createCamera('dock', actions, overrides)], { checklist, schedule }),
    ).toEqual([`dock: ${verdict}`]);
  });

  it('may be the only row, and never passes without footage', () => {
    const rows = [checklist[1]];
    expect(listVerdicts([createCamera('dock')], { checklist: rows, schedule })).toEqual([
      'dock: pass',
    ]);
    expect(checkRecording(createDetection('a.mp4', 0), rows).verdict).toBe('unknown');
    expect(checkRecording(createCamera('dock', [record]), rows)).toMatchObject({
      verdict: 'fail',
      findings: [],
      forbidden: [{ action: 'record', occurred: true, seconds: 5 }],
    });
  });

  it.each([
    [[{ action: 'walk', forbidden: true, seconds: 3 }], /no seconds, count or order/],
    [
      [
        { action: 'walk', forbidden: true },
        { action: 'Walk', camera: 'dock' },
      ],
      /both requires and forbids/,
    ],
  ])('is rejected in %j', (rows, message) => {
    expect(() => checkRounds([createCamera('dock')], { checklist: rows })).toThrow(message);
  });
});

describe('a checklist file', () => {
  it.each(['Action,Minimum seconds,Minimum times,Order', '动作,最少秒数,最少次数,顺序'])(
    'has the headings %s',
    async (header) => {
      expect(await readChecklist(path('list.csv', `${header}\nwalk,5,2,1\n`))).toStrictEqual([
        { action: 'walk', seconds: 5, count: 2, order: 1 },
      ]);
    },
  );

  it('has cameras and forbidden actions', async () => {
    const rows = 'action,camera,forbidden\nwalk,dock,no\ncheck,,Yes\nrecord,,是\n';
    expect(await readChecklist(path('list.csv', rows))).toEqual([
      { action: 'walk', camera: 'dock' },
      { action: 'check', forbidden: true },
      { action: 'record', forbidden: true },
    ]);
    await expect(readChecklist(path('list.csv', 'action,forbidden\nwalk,maybe\n'))).rejects.toThrow(
      /row 2, column "forbidden": expected yes, no/,
    );
  });
});

describe('weekdays', () => {
  const readRow = (row, header = 'start,end,weekdays') =>
    readSchedule(path('due.csv', `${header}\n${row}\n`));

  it.each([
    ['Mon-Fri', '12345'],
    ['monday to Wednesday, Sat.', '1236'],
    ['Tues/Thurs', '24'],
    ['Fri – Mon', '1567'],
    ['weekends', '67'],
    ['Sundays and weekdays', '123457'],
    ['daily', '1234567'],
    ['周一至周五', '12345'],
    ['星期二、四', '24'],
    ['每周一三五', '135'],
    ['周六，周日', '67'],
    ['礼拜天', '7'],
    ['工作日', '12345'],
    ['每天', '1234567'],
  ])('are read from %s', async (cell, expected) => {
    const [{ weekdays }] = await readRow(`8:00,9:00,"${cell}"`);
    expect(weekdays.join('')).toBe(expected);
  });

  it.each(['1-5', 'month', 'Mon-', 'Mon-Wed-Fri', '除周日'])(
    'are not guessed from %s',
    async (cell) => {
      await expect(readRow(`8:00,9:00,${cell}`)).rejects.toThrow(/expected names of days/);
    },
  );

  it('are the local days on which a round starts', async () => {
    const week = createDetection('dock_20270104_000000.mp4', 7 * 86_400);
    const rows = await readRow('02:00,02:30,Tue\n22:00,06:00,Sun');
    expect(
      checkRounds([week], { checklist: [{ action: 'walk' }], schedule: rows }).map(
        ({ start }) => start,
      ),
    ).toEqual(['2027-01-03 22:00:00', '2027-01-05 02:00:00', '2027-01-10 22:00:00']);
  });

  it('must agree with a date', async () => {
    expect(await readRow('2027-01-04,周一,2:00,3:00', '日期,星期,开始,结束')).toHaveLength(1);
    await expect(readRow('2027-01-04,Tue,2:00,3:00', 'date,day,start,end')).rejects.toThrow(
      /not on "Tue"/,
    );
  });
});
