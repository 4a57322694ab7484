import { slowTest } from '@fewlabel/test-kit';
import { expect } from 'vitest';
import { openPages } from './browser.js';
import { createSyntheticReports } from './server.js';

async function openQueue(csv = createSyntheticReports(60, 8), choices = {}) {
  const pages = await openPages();
  const { server, page } = pages;
  const { project } = await server.waitForJob(
    await server.trainHazards(csv, { id: 'id', ...choices }),
  );
  const path = `/hazard/${project}`;
  await page.goto(`${server.url}/#${path}/review`);
  const waitForCount = async (count) => {
    await pages.waitForText(`· ${count} reviewed`);
    await page.locator('[aria-busy=false]').waitFor();
  };
  await waitForCount(0);
  return {
    ...pages,
    path,
    waitForCount,
    input: page.getByRole('combobox', { name: 'Another or a new category' }),
    getLastLabels: async () => (await server.call('GET', `${path}/queue`)).lastReview.labels,
  };
}

slowTest(
  'accepts the typed category, completes a prefix, and creates a category only on request',
  async () => {
    const { click, input, waitForCount, getLastLabels } = await openQueue();
    await input.fill('birds');
    await click('button', 'Accept');
    await waitForCount(1);
    expect(await getLastLabels()).toEqual(['birds']);

    await input.fill('equ');
    await input.press('Enter');
    await waitForCount(2);
    expect(await getLastLabels()).toEqual(['equipment']);

    await input.fill('WEA');
    await click('button', 'Accept');
    await waitForCount(3);
    expect(await getLastLabels()).toEqual(['weather']);

    await input.fill('equ');
    await input.press('ArrowDown');
    await input.press('Enter');
    await waitForCount(4);
    expect(await getLastLabels()).toEqual(['equ']);
  },
);

slowTest('adds the typed category to the selected ones of a multi-label report', async () => {
  const csv = createSyntheticReports(60, 2).replace(/weather$/m, 'weather;people');
  const { page, click, input, waitForCount, getLastLabels } = await openQueue(csv, {
    multiLabel: ';',
  });
  const selected = await page.locator('.choice[aria-pressed=true] p:first-of-type').allInnerTexts();
  await input.fill('birds');
  await click('button', 'Accept');
  await waitForCount(1);
  expect((await getLastLabels()).toSorted()).toEqual(['birds', ...selected].toSorted());
});

slowTest('does not treat text that is typed during a save as shortcuts', async () => {
  const { server, page, path, input, waitForCount, getLastLabels } = await openQueue();
  let save = Promise.withResolvers();
  await page.route('**/reviews/*', (route) => save.promise.then(() => route.continue()));

  // The category field is opened during the save, and the word ends after it.
  await page.keyboard.type('1nf');
  save.resolve();
  await waitForCount(1);
  await page.keyboard.type('uel 2');
  expect(await input.inputValue()).toBe('fuel 2');
  save = Promise.withResolvers();
  await page.keyboard.press('Enter');

  // Typing continues outside the field until after the save. Explicit timestamps make the pauses
  // independent of the machine's load.
  const devtools = await page.context().newCDPSession(page);
  const startTime = Date.now() / 1000;
  const pressKey = (key, seconds) =>
    devtools.send('Input.dispatchKeyEvent', {
      type: 'keyDown',
      key,
      timestamp: startTime + seconds,
    });
  await pressKey('b', 0);
  save.resolve();
  await waitForCount(2);
  await pressKey('u', 0.3);
  await pressKey('1', 0.6);
  await waitForCount(2);
  expect(await server.call('GET', `${path}/queue`)).toMatchObject({ reviewed: 2 });
  expect(await getLastLabels()).toEqual(['fuel 2']);
  await pressKey('u', 2);
  await waitForCount(1);
});

slowTest('undoes this browser’s review, not a later one by another person', async () => {
  const { server, page, path, click, waitForCount, getLastLabels } = await openQueue();
  await page.keyboard.press('1');
  await waitForCount(1);
  const [{ key }] = (await server.call('GET', `${path}/queue`)).reports;
  await server.call('PUT', `${path}/reviews/${key}`, { labels: ['birds'], reviewer: 'another' });
  await page.reload();
  await waitForCount(2);
  await click('button', 'Undo');
  await waitForCount(1);
  expect(await getLastLabels()).toEqual(['birds']);
  expect(await page.getByRole('button', { name: 'Undo' }).count()).toBe(0);
});

slowTest('asks whether rows with a repeated or known id are edits', async () => {
  const { page, click, upload, waitForText } = await openPages();
  const selectAnswer = (row, answer) =>
    page.getByRole('radiogroup', { name: row, exact: true }).getByLabel(answer).check();
  await click('link', 'Hazards');
  await upload({
    'first.csv': `${createSyntheticReports(60, 0)}R1,2024-03-15,tired crew,people\n`,
  });
  await click('combobox', 'Id column');
  await click('option', 'id');
  await click('button', 'Train');
  await waitForText('1 row could be an edit or a new report');
  await selectAnswer('All rows', 'New report');
  await click('button', 'Continue');
  await waitForText('Trained on 61 reports');

  await click('tab', 'Add reports');
  await upload({
    'later.csv':
      'id,date,narrative,hazard\nR0,2024-01-15,oil,equipment\nR2,2025-02-15,hail,weather\n',
  });
  await selectAnswer('Row 2', 'Edit');
  await selectAnswer('Row 3', 'New report');
  await click('button', 'Continue');
  const counts = page.locator('section', { hasText: 'Added so far' }).locator('tbody td');
  await counts.first().waitFor();
  expect((await counts.allInnerTexts()).slice(0, 5)).toEqual(['later.csv', '0', '1', '1', '1']);
});
