import { describe, expect, it, vi } from 'vitest';
import { checkRounds, validateRoundInputs } from '../src/index.js';
import { createDetection } from './helpers.js';

vi.stubEnv('TZ', 'Asia/Shanghai');
const checklist = [{ action: 'walk' }];
/** Each round of these 10 s files, as its camera, start and file count. */
const listRounds = (files, options = {}) =>
  checkRounds(
    files.map((file) => createDetection(`/site/${file}`, 10)),
    { checklist, ...options },
  ).map(({ camera, start, videos }) => [camera, start, videos.length]);

describe('built-in layouts', () => {
  it('read Frigate paths in UTC, across an hour and a day', () => {
    const files = [
      '2027-02-01/23/dock/59.50',
      '2027-02-02/00/dock/00.00',
      '2027-02-02/00/dock/41.00',
      '2027-02-02/00/hall/00.00',
    ];
    expect(listRounds(files.map((file) => `${file}.mp4`))).toEqual([
      ['dock', '2027-02-02 07:59:50', 2],
      ['dock', '2027-02-02 08:41:00', 1],
      ['hall', '2027-02-02 08:00:00', 1],
    ]);
  });

  it("read a Dahua NVR's channel, and not its disk location", () => {
    expect(
      listRounds([
        '2027-02-01/0/dav/09/1/0/77/09.59.50-10.00.00[R][0@0][0].dav',
        '2027-02-01/0/dav/10/2/1/9031/10.00.00-10.00.10[M][0@0][0].dav',
        '2027-02-01/10/dav/10/1/0/78/10.00.00-10.00.10[R][0@0][0].dav',
      ]),
    ).toEqual([
      ['0', '2027-02-01 09:59:50', 2],
      ['10', '2027-02-01 10:00:00', 1],
    ]);
  });

  it.each([
    ['Back Door - 2-15-2027, 9.05.00pm', 'Back Door - 2-15-2027, 9.05.10pm'],
    ['Back Door - 2-15-2027, 9.5.0pm', 'Back Door - 2-15-2027, 9.5.10pm (1)'],
    [
      'Back Door 2-15-2027, 08.05.00 GMT-5 - 2-15-2027, 08.05.10 GMT-5',
      'Back Door 2-15-2027, 18.35.10 GMT+5.30 - 2-15-2027, 18.35.20 GMT+5.30',
    ],
    [
      'Back Door 02-15-2027, 21.05.00 CST - 02-15-2027, 21.05.10 CST',
      'Back Door 15-2-2027, 13.05.10 UTC',
    ],
  ])('read the UniFi name %s', (...names) => {
    expect(listRounds(names.map((name) => `${name}.mp4`))).toEqual([
      ['Back Door', '2027-02-15 21:05:00', 2],
    ]);
  });

  it('reject a UniFi date that is valid in both orders', () => {
    const files = ['Dock - 2-3-2027, 12.00.00am.mp4'];
    expect(() => listRounds(files)).toThrow(/option dateOrder/);
    expect(listRounds(files, { dateOrder: 'mdy' })).toEqual([['Dock', '2027-02-03 00:00:00', 1]]);
  });

  it.each([
    [['2027-02-01/09/dock/09.00.mp4', '2027-02-01/09/dock/09.30.mp4']],
    [['2027-02/01/09/dock/10.20.mp4']],
    [['dock/20270201/09/1020.mp4']],
  ])('reject %j, which may be HH.MM or MM.SS', (files) => {
    expect(() => listRounds(files)).toThrow(/hours and minutes, or minutes and seconds/);
  });

  it('read hours and minutes that repeat the hour directory', () => {
    expect(listRounds(['dock/20270201/09/0930.mp4'])).toEqual([['dock', '2027-02-01 09:30:00', 1]]);
  });
});

describe('a name pattern', () => {
  it.each([
    ['%Y-%m-%d/%H/{camera}/%M.%S{utc}', '2027-02-01/01/dock/30.05.mp4', 'dock'],
    ['%Y%m%d%H%M%S{camera}.mp4', '2027020109300507.mp4', '07'],
    ['%d.%m.%y (%-I.%M.%S %p) *', 'dock/01.02.27 (9.30.05 AM) 4f2c.mkv', 'dock'],
    ['{camera}/%YY%mM%dD%HH/%MM%SS*', 'dock/2027Y02M01D09H/30M05S60.mp4', 'dock'],
    ['{camera}_%-m-%-d-%Y_%H%M%S%z-%H%M%S', 'a_b_2-1-2027_003005-0100-004000.ts', 'a_b'],
    ['%s_100%%_{camera}', '1801445405_100%_码头.mp4', '码头'],
  ])('%s reads %s', (namePattern, file, camera) => {
    expect(listRounds([file], { namePattern })).toEqual([[camera, '2027-02-01 09:30:05', 1]]);
  });

  it.each([
    ['%Y%m%d_%H%M%Q', 'a.mp4', /unknown placeholder "%Q"/],
    ['{cam}_%s', 'a.mp4', /unknown placeholder "{cam}"/],
    ['%H%M%S', 'a.mp4', /year, month, day/],
    ['%Y%m%d_%I%M', 'a.mp4', /%I also needs %p/],
    ['%Y%m%d_%H%M', 'x_20270201_0930.mp4', /does not match/],
    ['%Y%m%d_%H%M', '20270231_0930.mp4', /valid date/],
    ['%Y%-m%-d_%H%M', '2027111_0930.mp4', /more than one/],
    ['{camera}_*_%Y%m%d%H%M', 'a_b_c_202702010930.mp4', /more than one/],
  ])('%s is rejected for %s before detection', (namePattern, file, message) => {
    expect(() => validateRoundInputs([file], { checklist, namePattern })).toThrow(message);
  });

  it('does not apply to a file with a placement', () => {
    const placements = [{ video: 'other', camera: 'dock', start: 1_801_445_415 }];
    expect(
      listRounds(['dock-1801445405.mp4', 'other.mp4'], { namePattern: '{camera}-%s', placements }),
    ).toEqual([['dock', '2027-02-01 09:30:05', 2]]);
  });
});
