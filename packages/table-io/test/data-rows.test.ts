import { expect, it } from 'vitest';
import { normalizeLabel } from '../src/index.js';
import { createTempFile, readAll } from './temp-files.js';

const HEADER = 'damage,note,cost';
const DATA = ['minor,dent in door,12', 'none,near miss,0', 'minor,torn seat,7.5'];
const read = async (lines) => (await readAll(createTempFile(lines.join('\n')))).map(String);

it.each([
  [[HEADER, ',,(EUR)', ...DATA]],
  [[HEADER, '-,,元', ...DATA]],
  [[HEADER, ...DATA, 'Total,,19.5']],
  [[HEADER, DATA[0], '小计,,12', DATA[1], DATA[2], ',合 计：,19.5']],
  [['```csv', HEADER, ...DATA, '```']],
])('excludes the non-data rows of %j', async (lines) => {
  expect(await read(lines)).toEqual([HEADER, ...DATA]);
});

it.each([
  [[HEADER, ...DATA, 'Total,burnt out,900']],
  [[HEADER, ...DATA, 'Total,burnt out,900', 'Total,,800']],
  [['damage,cost', 'minor,1', 'none,0', 'minor,2', 'Total,900']],
  [[HEADER, ',,n/a', ...DATA]],
  [[HEADER, 'none,,kg', ...DATA]],
])('keeps every row of %j', async (lines) => {
  expect(await read(lines)).toEqual(lines);
});

it('drops the period after a word, but not after a number or a lone one', () => {
  expect(['Fire.', '火灾。', '1.', '.', 'etc...'].map(normalizeLabel)).toEqual([
    'fire',
    '火灾',
    '1.',
    '.',
    'etc...',
  ]);
});

it('finds expected names in both rows of a header whose cells were merged', async () => {
  const file = createTempFile(
    'no,Event,,hazard\n,place,time,\nR1,gate,dawn,fire\nR2,ramp,noon,leak\n',
  );
  const [columns, ...rows] = await readAll(file, { expectColumns: ['hazard', 'time'] });
  expect(columns).toEqual(['no', 'Event / place', 'Event / time', 'hazard']);
  expect(rows).toHaveLength(2);
});
