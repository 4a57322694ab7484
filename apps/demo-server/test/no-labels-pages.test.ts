import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { HTML, openPages } from './browser.js';
import { createSyntheticReports, KEYWORDS } from './server.js';
import { writeStaticEncoder } from './static-encoder.js';

/** Each report's id, date and narrative, without a category column. */
const REPORTS = createSyntheticReports(0, 60).replace(/,(hazard)?$/gm, '');

function findCategory(text) {
  return Object.keys(KEYWORDS).find((name) => KEYWORDS[name].some((word) => text.includes(word)));
}

function parseRecords(bytes) {
  const [header, ...rows] = new TextDecoder()
    .decode(bytes)
    .trim()
    .split('\r\n')
    .map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}

it('goes from a spreadsheet without categories to a categorized export, by a taxonomy', async () => {
  const synonymLists = Object.entries(KEYWORDS).map(([name, words]) => [name, ...words]);
  const staticEncoder = writeStaticEncoder(createTempDirectory(), synonymLists);
  const { server, page, click, waitForText, upload, download } = await openPages({ staticEncoder });
  await click('link', 'Hazards');
  await upload({ 'reports.csv': REPORTS });
  await waitForText('which the server was started with');
  expect(await page.getByRole('button', { name: 'Train' }).isDisabled()).toBe(true);
  await page.getByLabel('A taxonomy file').check();
  await upload({
    'taxonomy.csv': 'category,parent\nequipment,internal\npeople,internal\nweather,external\n',
  });
  await waitForText('external › weather');
  await page.getByRole('button', { name: 'Train' }).dblclick();

  // No report contains a category's name, so only the embeddings can relate them.
  await waitForText('60 waiting · 0 reviewed');
  const predicted = parseRecords((await download('Export', 'CSV (.csv)')).bytes);
  expect(predicted.map((row) => row['predicted category'])).toEqual(
    predicted.map(({ narrative }) => findCategory(narrative)),
  );
  const [{ id }] = (await server.call('GET', '/projects')).projects;
  expect((await server.call('GET', `/projects/${id}`)).jobs).toHaveLength(1);

  // A misspelled category is resolved to its near match.
  await page.getByRole('combobox', { name: 'Another or a new category' }).fill('wether');
  await click('option', 'Did you mean “weather”?');
  await waitForText('Your last review: weather');
  await click('tab', 'Past reviews');
  await click('button', 'Remove review');
  await waitForText('0 reviews');

  await click('tab', 'Review');
  await waitForText('No score yet');
  await page.getByLabel('Number of reports').selectOption('50');
  const queue = parseRecords((await download('Download queue', 'CSV (.csv)')).bytes);
  const filledRows = queue.map((row) =>
    Object.values({ ...row, category: findCategory(row.narrative) }),
  );
  await upload({ 'queue.csv': [Object.keys(queue[0]), ...filledRows].join('\n') });
  await click('link', 'Go to the queue');
  await waitForText('10 waiting');
  await waitForText(/Accuracy \d+% on a sample of \d+ reports \(95% interval .*majority baseline/);

  await click('tab', 'Scores');
  await page.getByRole('table', { name: 'Coverage by precision' }).waitFor();
  await page.getByLabel('Roll up by parent').check();
  await page.getByRole('rowheader', { name: 'internal' }).waitFor();
  await click('tab', 'Over time');
  await page.getByLabel('Unit').selectOption('quarter');
  await waitForText('Reports by quarter');

  await page.getByLabel('Accept unread').selectOption('0.8');
  const acceptedCount = parseInt(
    (await page.getByText(/of 10 waiting reports/).innerText()).match(/\d+/)[0],
  );
  const rows = parseRecords((await download('Export', 'CSV (.csv)')).bytes);
  expect(rows).toHaveLength(60);
  expect(rows.map((row) => row.category || row['predicted category'])).toEqual(
    rows.map(({ narrative }) => findCategory(narrative)),
  );
  expect(acceptedCount).toBeGreaterThan(0);
  expect(rows.filter((row) => row['review status'] === 'accepted')).toHaveLength(acceptedCount);
});

slowTest('names clusters, merges categories and corrects a review, in Chinese', async () => {
  const narratives = {
    消防: ['灭火器压力不足，没有及时更换', '灭火器已经过期，没有检查记录'],
    电气: ['配电箱的电线裸露，缺少绝缘保护', '配电箱的电线老化，缺少接地保护'],
    通道: ['疏散通道堆放货物，影响人员通行', '疏散通道堆放杂物，堵塞安全出口'],
  };
  const texts = Object.values(narratives).flat();
  const lines = Array.from({ length: 36 }, (_, i) => `R${i},${i}号车间${texts[i % 6]},`);
  const { page, click, waitForText, upload, download } = await openPages({}, 'zh-CN');
  await click('link', '危险源');
  await upload({ '隐患.csv': ['编号,描述,隐患类别', ...lines].join('\n') });
  await waitForText('首次使用需下载 minishlab/potion-multilingual-128M（531 MB）');
  expect(await page.getByRole('combobox', { name: '类别列' }).inputValue()).toBe('隐患类别');
  await page.getByLabel('聚类后由我命名').check();
  await page.getByLabel('利用词义').uncheck();
  await click('button', '训练');

  await page.getByLabel('聚类数量').selectOption('3');
  await page.getByRole('group', { name: '聚类 3' }).waitFor();
  for (const [name, [text]] of Object.entries(narratives))
    await page
      .getByRole('group', { name: /^聚类/ })
      .filter({ hasText: text.slice(0, 3) })
      .getByLabel('类别名称')
      .fill(name);
  await click('button', '保存 3 个已命名的聚类');
  await waitForText('待复核 21 · 已复核 15');

  await click('tab', '复核记录');
  await page.getByLabel('搜索文本').fill('灭火器');
  await page.getByRole('heading', { name: '5 条复核记录', exact: true }).waitFor();
  await page.getByRole('button', { name: '更改' }).first().click();
  await page.getByRole('group', { name: '类别', exact: true }).getByText('电气').click();
  await page.getByRole('button', { name: '收起' }).waitFor({ state: 'detached' });
  await click('tab', '标签审查');
  await click('button', '保留');
  await click('button', '重新显示 1 个已保留的标签');
  await click('button', '改为“消防”');
  await waitForText('没有看起来有误的标签');

  await click('tab', '类别');
  for (const [from, to, action] of [
    ['消防', HTML, '重命名'],
    ['通道', HTML, '合并'],
  ]) {
    await click('button', `重命名或合并“${from}”`);
    await page.getByRole('combobox', { name: '新名称' }).fill(to);
    await page.getByRole('dialog').getByRole('heading').click();
    await click('button', action);
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  await click('button', '重命名项目');
  await page.getByLabel('项目名称').fill('一季度');
  await click('button', '保存');
  await page.getByRole('heading', { name: '一季度' }).waitFor();
  const { name, bytes } = await download('导出', 'CSV (.csv)');
  expect(name).toBe('一季度-sorted.csv');
  const rows = parseRecords(bytes);
  expect(rows.map((row) => row.隐患类别 || row['predicted category'])).toEqual(
    rows.map((row) => (row.描述.includes('配电箱') ? '电气' : HTML)),
  );
});
