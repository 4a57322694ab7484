import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { extractFixture, PROJECTS } from './format-1.js';
import { TestServer } from './server.js';
import { addDetectedRecording, VIDEO_PATH as path } from './video.js';

const server = extractFixture(new TestServer());
const uploads = {};
const POLYGON = [
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 1],
];

const saveChecklist = (checklist) => server.call('PUT', `${path}/checklist`, { checklist });
const getBoard = (day = '2027-01-04') => server.call('GET', `${path}/rounds?day=${day}`);
const listVerdicts = async (day?) =>
  (await getBoard(day)).rounds.map(({ id, verdict }) => `${id} ${verdict}`);

async function saveTable(role, text) {
  const upload = await server.upload(PROJECTS.video, `${role}.csv`, text, role);
  return server.call('PUT', `${path}/${role}`, { upload });
}

beforeAll(async () => {
  await server.start();
  // 2027-01-04 is a Monday. Each recording lasts 60 seconds.
  for (const [name, actions] of Object.entries({
    'rec/gate/20270104_080000.mp4': [['reach', 10, 15]],
    'rec/yard/20270104_080000.mp4': [['squat', 30, 35]],
    'rec/yard/20270104_080100.mp4': [],
    'rec/yard/20270104_120000.mp4': [['reach', 5, 9]],
    'rec/yard/20270105_080000.mp4': [['squat', 1, 4]],
  }))
    uploads[name.slice(4, -6)] = await addDetectedRecording(server, name, actions);
  await server.call(
    'PUT',
    `${path}/recordings/${(await server.call('GET', path)).recordings[5].upload}/tags`,
    { tags: [] },
  );
});
beforeEach(async () => {
  await saveChecklist([{ action: 'squat' }]);
  await server.call('PUT', `${path}/schedule`, { schedule: [] });
});
afterAll(async () => {
  await server.remove();
  expect(server.log).toBe('');
});

it('groups consecutive files into rounds by day, without the training clips', async () => {
  const { days, day, rounds } = await server.call('GET', `${path}/rounds`);
  expect([day, days.map((item) => `${item.day} ${item.rounds}`)]).toEqual([
    '2027-01-05',
    ['2027-01-05 1', '2027-01-04 3'],
  ]);
  expect(JSON.stringify(rounds)).not.toMatch(/"file"/);
  expect(await listVerdicts()).toEqual([
    'gate 2027-01-04 08:00:00 fail',
    'yard 2027-01-04 08:00:00 pass',
    'yard 2027-01-04 12:00:00 fail',
  ]);
});

it.each([
  'Action,Camera,Zone,Minimum seconds,Minimum times,Order,Forbidden\nreach,gate,,2,1,1,\nsquat,yard,,2,1,2,\nreach,yard,,,,,yes\n',
  '动作,摄像头,区域,最少秒数,最少次数,顺序,禁止\nreach,gate,,2,1,1,\nsquat,yard,,2,1,2,\nreach,yard,,,,,是\n',
])(
  'reads a checklist with the headings of the page, and follows it across cameras (%#)',
  async (text) => {
    await saveTable('checklist', text);
    expect(await listVerdicts()).toEqual([
      'gate, yard 2027-01-04 08:00:00 pass',
      'gate, yard 2027-01-04 12:00:00 fail',
    ]);
    expect((await server.call('GET', path)).checklistProblem).toBeUndefined();
  },
);

it('applies a schedule with weekdays, lists what needs review first, and keeps undated recordings apart', async () => {
  const undated = await addDetectedRecording(server, 'phone.mp4', [['squat', 1, 3]]);
  const schedule = await saveTable(
    'schedule',
    'start,end,camera,weekdays\n8:00,8:01,yard,\n12:00,12:01,yard,Mon\n16:00,16:01,yard,Mon\n',
  );
  expect(await listVerdicts()).toEqual([
    'yard 2027-01-04 16:00:00 unknown',
    'yard 2027-01-04 08:00:00 pass',
    'yard 2027-01-04 12:00:00 missed',
  ]);
  expect(await listVerdicts('2027-01-05')).toEqual(['yard 2027-01-05 08:00:00 pass']);
  expect(await listVerdicts('undated')).toEqual(['phone pass']);
  await saveChecklist([{ action: 'squat', camera: 'yard' }]);
  expect((await getBoard()).problemDetails).toMatchObject([
    { code: 'server.untimedRecordings', params: { name: 'phone.mp4' } },
  ]);
  await server.call('DELETE', `/projects/${PROJECTS.video}/uploads/${undated}`);
  for (const [body, status] of [
    [{ schedule: schedule.slice(1), previous: [] }, 409],
    [{ schedule: [{ start: 60, end: 60, daily: true }] }, 400],
  ])
    expect((await server.send('PUT', `${path}/schedule`, body)).status).toBe(status);
});

it('stores corrections and overrides, also across a restart and a change of the camera’s name', async () => {
  const recording = `${path}/recordings/${uploads['yard/20270104_1200']}`;
  for (const correction of [
    { labels: ['jump'], time: 1 },
    { labels: ['squat'], time: 61 },
    { labels: ['squat'], start: 5, end: 2 },
    { labels: ['squat'], time: 1, zone: 'nowhere' },
  ])
    expect(
      (await server.send('POST', `${recording}/edits`, { corrections: [correction] })).status,
    ).toBe(422);
  const edit = await server.call('POST', `${recording}/edits`, {
    corrections: [{ labels: ['squat'], time: 20 }],
  });
  const overridePath = `${path}/rounds/${(await getBoard()).rounds[0].key}/override`;
  const responses = await Promise.all(
    [1, 2].map(() =>
      server.send('PUT', overridePath, { verdict: 'pass', note: '=1+1 on site', previous: null }),
    ),
  );
  expect(responses.map(({ status }) => status).sort()).toEqual([204, 409]);
  await server.stop();
  await server.start();

  // With a second top directory, the camera `gate` becomes `rec/gate`.
  const other = await addDetectedRecording(server, 'other/dock/20270106_080000.mp4', []);
  const report = await server.call('GET', `${path}/report?day=2027-01-04&format=csv`);
  expect(report.trim().split('\n').slice(1)).toEqual([
    expect.stringMatching(/08:00:00,rec\/gate,pass,.*1\+1 on site/),
    expect.stringContaining('08:00:00,rec/yard,pass'),
    expect.stringContaining('12:00:00,rec/yard,pass'),
  ]);
  expect(report).not.toMatch(/,"?=1/);
  await server.call('DELETE', `/projects/${PROJECTS.video}/uploads/${other}`);
  expect((await server.call('GET', path)).unlearnedEdits).toBe(1);
  await server.call('DELETE', `${recording}/edits/${edit.id}`);
  await server.call('DELETE', overridePath);
  expect((await getBoard()).rounds.map(({ verdict }) => verdict)).toEqual(['fail', 'pass', 'fail']);
});

it('gives no verdict on a zone that has not been checked, and protects a zone that is in use', async () => {
  const zone = { name: 'Cabinet 3', camera: 'gate', polygon: POLYGON };
  const { id } = await server.call('POST', `${path}/zones`, zone);
  await saveChecklist([{ action: 'reach', zone: 'cabinet 3' }]);
  expect((await getBoard()).rounds).toMatchObject([
    {
      camera: 'gate',
      verdict: 'unknown',
      problems: [expect.stringContaining('has not been checked')],
    },
  ]);
  const { recordings } = await server.call('GET', path);
  expect(recordings.filter(({ needsZones }) => needsZones)).toMatchObject([
    { upload: uploads['gate/20270104_0800'] },
  ]);
  for (const [method, suffix, body, status] of [
    ['POST', '', { ...zone, name: 'CABINET 3' }, 409],
    [
      'POST',
      '',
      {
        name: 'line',
        polygon: [
          [0, 0],
          [0.5, 0.5],
          [1, 1],
        ],
      },
      422,
    ],
    ['PUT', `/${id}`, { ...zone, name: 'renamed' }, 409],
    ['PUT', `/${id + 1}`, { ...zone, name: 'missing' }, 404],
    ['DELETE', `/${id}`, undefined, 409],
  ])
    expect([
      method,
      body,
      (await server.send(method, `${path}/zones${suffix}`, body)).status,
    ]).toEqual([method, body, status]);
  expect(await server.call('GET', `${path}/zones/export?format=csv`)).toContain('Cabinet 3,gate,');
  await saveChecklist([]);
  await server.call('DELETE', `${path}/zones/${id}`);
});

it('names a file whose date is ambiguous, until the date order is set', async () => {
  const id = await addDetectedRecording(server, 'rec/yard/02-01-2027_08-00-00.mp4', []);
  expect((await getBoard()).problemDetails).toMatchObject([
    { location: { file: 'rec/yard/02-01-2027_08-00-00.mp4' } },
  ]);
  expect((await server.send('GET', `${path}/report?day=2027-01-04&format=csv`)).status).toBe(422);
  expect((await server.send('PUT', `${path}/file-names`, { namePattern: '%Q' })).status).toBe(422);
  await server.call('PUT', `${path}/file-names`, { dateOrder: 'dmy' });
  expect(await listVerdicts('2027-01-02')).toEqual(['yard 2027-01-02 08:00:00 fail']);
  await server.call('DELETE', `/projects/${PROJECTS.video}/uploads/${id}`);
});

it('starts a project from the posture model, which needs no tags', async () => {
  const project = `/video/${await server.createProject('video')}`;
  for (const method of ['full', 'update'])
    expect((await server.send('POST', `${project}/train`, { method })).status).toBe(409);
  await server.runJob(`${project}/train`, { method: 'postures' });
  expect((await server.call('GET', project)).checklist).toContainEqual({ action: 'squatting' });
});

it('does not watch without the operator’s cameras', async () => {
  expect((await server.send('PUT', `${path}/live`, { isWatching: true })).body.detail.code).toBe(
    'server.noCameras',
  );
});
