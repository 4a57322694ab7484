import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTable } from '@fewlabel/table-io';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { HTML, openPages } from './browser.js';
import { createSyntheticReports } from './server.js';

it('goes from a table to reviewed reports, by keyboard', async () => {
  const { page, click, waitForText, upload, download } = await openPages();
  await click('link', 'Hazards');
  await waitForText('No projects yet');
  await upload({ [`${HTML}.csv`]: createSyntheticReports(90, 0) });
  await page.getByRole('heading', { name: `${HTML}.csv` }).waitFor();
  await click('button', 'Train');
  const matrix = page.getByRole('table', { name: 'Confusion matrix' });
  await matrix.waitFor();
  expect((await matrix.locator('tbody td').allInnerTexts()).join()).toBe('30,0,0,0,30,0,0,0,30');

  await click('tab', 'Review');
  await waitForText('No report is waiting');
  await click('link', 'Add reports');
  const unclear = `=1+1 ${HTML} icing or leaking`;
  await upload({
    'new.csv': `ID;Narrative\nN1;taxi with fatigue and distracted\nN2;${unclear}\nN3;cabin hydraulic leaking\n`,
  });
  await click('link', 'Go to the queue');
  const report = (id) => page.getByRole('heading', { name: `Report ${id}` });
  const press = async (key, expectedElement) => {
    await page.locator('[aria-busy=false]').waitFor();
    await page.keyboard.press(key);
    await expectedElement.waitFor();
  };
  await report('N2').waitFor();
  expect(await page.locator('.prose').innerText()).toBe(unclear);
  expect(await page.locator('mark').allInnerTexts()).toContainEqual(
    expect.stringMatching(/icing|leaking/),
  );
  expect(await page.locator('section', { hasText: 'Similar past reports' }).innerText()).toMatch(
    /Report R\d+/,
  );

  await press('2', page.getByText('2 waiting · 1 reviewed'));
  await press('u', page.getByText('3 waiting · 0 reviewed'));
  await report('N2').waitFor();
  await press('n', page.locator('input:focus'));
  await page.keyboard.type(HTML);
  await press('Enter', page.getByText(`Your last review: ${HTML}`));
  // The new category is ranked for the very next report.
  await page.getByRole('group', { name: 'Category' }).getByText(HTML).waitFor();
  await press('j', page.locator('nav .choice:nth-child(2)[aria-current=true]'));
  await press('Enter', page.getByText('1 waiting · 2 reviewed'));

  await click('tab', 'Over time');
  await page.getByLabel('Unit').selectOption('week');
  await waitForText('Reports by week');
  await page.locator('.recharts-bar-rectangle path').first().waitFor();

  const csv = await download('Export', 'CSV (.csv)');
  expect(csv.name).toMatch(/img src=x.*-sorted\.csv$/);
  expect(String(csv.bytes)).toContain(`N2,,'${unclear},${HTML},reviewed`);
  const file = join(createTempDirectory(), 'sorted.xlsx');
  writeFileSync(file, (await download('Export', 'Excel (.xlsx)')).bytes);
  const statuses = [];
  for await (const rows of (await openTable(file)).batches())
    statuses.push(...rows.map(({ cells }) => cells[4]));
  expect(statuses.sort()).toEqual([...Array(90).fill('given'), 'reviewed', 'reviewed', 'waiting']);
});

slowTest('signs in, shows messages in Chinese, and lets the user set an encoding', async () => {
  const token = 'a-token-for-tests';
  const { page, click, waitForText, upload } = await openPages({ token }, 'zh-CN');
  await page.getByLabel('访问令牌').fill(token);
  await click('button', '登录');
  await click('link', '危险源');
  // 类别,描述 and 设备,漏油 in GB18030.
  await upload({ '报告.csv': Buffer.from('c0e0b1f02cc3e8caf60ac9e8b1b82cc2a9d3cd0a', 'hex') });
  await page
    .getByRole('alert')
    .getByText(/报告\.csv.*“读取选项”中的“编码”/)
    .waitFor();
  await click('button', '读取选项');
  await page.getByRole('combobox', { name: '编码' }).fill('gb18030');
  await page.keyboard.press('Enter');
  await waitForText('漏油');
  await click('button', '训练');
  await waitForText('训练失败');
  const alert = page.getByRole('alert').filter({ hasText: '训练失败' });
  expect((await alert.innerText()).replace('报告.csv', '')).not.toMatch(/[a-z]{3}/i);
  await page.getByText('English').click();
  await waitForText('Training failed');
  expect(await page.locator('html').getAttribute('lang')).toBe('en');
});

slowTest('runs the example with one button, and documents the API', async () => {
  const { server, page, click, waitForText } = await openPages();
  await page.getByRole('region', { name: 'Hazards' }).getByRole('button').dblclick();
  await waitForText('Trained on 60 reports');
  await page.getByRole('heading', { name: 'synthetic example' }).waitFor();
  const { projects } = await server.call('GET', '/projects');
  expect(projects).toHaveLength(1);
  const { current } = await server.call('GET', `/hazard/${projects[0].id}/scores`);
  expect(current.intervals.accuracy.lower).toBeGreaterThan(current.baseline.accuracy);
  await click('tab', 'Review');
  await waitForText('1,140 waiting');
  await click('link', 'Hazards');
  await click('button', 'Delete project');
  await click('button', 'Delete');
  await waitForText('No projects yet');
  expect((await server.call('GET', '/projects')).projects).toEqual([]);
  await click('link', 'API');
  await waitForText('The waiting reports, the most informative first');
  await waitForText('Add, rename or merge categories');
});
