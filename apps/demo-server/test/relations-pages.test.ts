import { slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { chineseRelations } from '../web/src/locales/chinese-relations.js';
import { englishRelations } from '../web/src/locales/english-relations.js';
import { HTML, openPages } from './browser.js';
import { extractFixture, PROJECTS } from './format-1.js';
import { createDocuments, createTriples } from './relations-data.js';
import { TINY_ENCODER } from './server.js';

function toFiles(contents) {
  return Object.entries(contents).map(([name, content]) => ({
    name,
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(content),
  }));
}

async function downloadText(page, name) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name }).click(),
  ]);
  return (await (await file.createReadStream()).toArray()).join('');
}

it.each([
  ['en-GB', 'Relations', englishRelations, HTML],
  ['zh-CN', '关系', chineseRelations, '导致'],
])(
  'goes from documents and triples to a graph without a rejected triple, across a restart, in %s',
  async (locale, taskName, strings, relation) => {
    const options = { encoder: TINY_ENCODER, learningRate: 0.01 };
    const { server, page, click, waitForText, upload, allowOrigin } = await openPages(
      options,
      locale,
    );
    const nextStep = page.getByRole('region', { name: strings.nextStep });
    const runStep = (job) => nextStep.getByRole('button', { name: strings.jobs[job] }).click();
    const firstRow = page.getByRole('article').first();

    await click('link', taskName);
    await upload(await createDocuments());
    const pdfWarning = page.getByRole('article', { name: 'a.pdf' }).getByRole('note');
    expect(await pdfWarning.innerText()).toMatch(/a\.pdf.*3/);
    await page
      .getByLabel(strings.data.roles.triples.drop)
      .setInputFiles(toFiles({ 'known.csv': createTriples(relation) }));
    await runStep('denoise');

    const reviewedCount = page.getByRole('group', { name: strings.review.reviewed, exact: true });
    await firstRow.getByRole('button', { name: strings.review.drop }).waitFor();
    await page.keyboard.press('o');
    await reviewedCount.getByText('1', { exact: true }).waitFor();
    await runStep('train');
    await runStep('extract');

    await firstRow.getByRole('button', { name: strings.triples.reject }).waitFor();
    await page.getByLabel(strings.search).fill('flood');
    const rejected = page.getByRole('article').filter({ hasText: `storm → ${relation} → flood` });
    await rejected.getByRole('button', { name: strings.triples.reject }).click();
    await rejected.waitFor({ state: 'detached' });

    const { hash } = new URL(page.url());
    allowOrigin(server.url);
    await server.stop('SIGKILL');
    await server.start();
    await page.goto(`${server.url}/${hash}`);
    // The update and the second extraction do not depend on the language.
    if (locale === 'en-GB') {
      await runStep('update');
      await nextStep.getByRole('button', { name: strings.jobs.extract }).waitFor();
      await click('tab', strings.tabs.export);
      await waitForText(strings.provenance.outdated(3));
      await runStep('extract');
      await firstRow.getByRole('button', { name: strings.triples.reject }).waitFor();
    }
    await click('tab', strings.tabs.export);
    await waitForText(/(Model 2|模型 1).*a\.pdf.*b\.docx.*c\.md/);
    const triples = (await downloadText(page, 'JSON Lines'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const pairs = triples.map(({ head, tail }) => `${head.name},${tail.name}`);
    expect(pairs).not.toContain('storm,flood');
    const { evidence } = triples[pairs.indexOf('box,bag')];
    expect(evidence.map(({ document, page }) => [document, page]).sort()).toEqual([
      ['a.pdf', 2],
      ['b.docx', undefined],
      ['c.md', undefined],
    ]);
  },
);

slowTest(
  'marks sentences, merges entities and shows evidence, in a project of version 0.1',
  async () => {
    const { server, page, click, waitForText, upload } = await openPages(
      {},
      'en-GB',
      extractFixture,
    );
    await page.goto(`${server.url}/#/relations/${PROJECTS.relations}`);
    await waitForText('storm → causes → flood');
    await click('tab', 'Review labels');
    await page.getByLabel('Show').selectOption('reviewed');
    await page.getByRole('button', { name: 'Drop', pressed: true }).waitFor();
    await page.getByLabel('Show').selectOption('all');
    await page.getByLabel('Search').fill('240');
    const row = page.getByRole('article').filter({ hasText: 'Row 240' });
    await row.getByLabel('Other or new label').fill('feeds');
    await page.keyboard.press('Enter');
    await row.getByRole('button', { name: 'Change to “feeds”', pressed: true }).waitFor();

    await click('tab', 'Data');
    await upload({
      [`${HTML}.txt`]: `𠮷 Acme owns Bolt, not Acme. ACME Corp sold ${HTML} to Bolt.`,
    });
    await click('tab', 'Mark sentences');
    await page.getByRole('combobox', { name: 'Relations' }).fill('owns');
    await page.keyboard.press('Enter');
    const markTriple = async (index, ...names) => {
      const sentence = page.getByRole('article').nth(index);
      for (const [side, name] of names.entries()) {
        await page.mouse.click(1, 1);
        // The selection misses the last letter, and is extended to the end of the word.
        await sentence
          .locator('p')
          .first()
          .evaluate(({ firstChild: node }, name) => {
            const start = node.data.lastIndexOf(name);
            getSelection().setBaseAndExtent(node, start, node, start + name.length - 1);
          }, name);
        await expect.poll(() => sentence.getByRole('textbox').nth(side).inputValue()).toBe(name);
      }
      await sentence.getByRole('button', { name: 'owns' }).click();
      await sentence.getByText('→ owns →').waitFor();
    };
    await markTriple(0, 'Acme', 'Bolt');
    await markTriple(1, 'ACME Corp', 'Bolt');

    await click('tab', 'Triples');
    await page.getByLabel('Status').selectOption('accepted');
    await click('button', 'ACME Corp');
    await page.getByRole('dialog').getByPlaceholder('Search for a name').fill('acm');
    await click('option', 'Acme');
    await click('button', 'Merge');
    await waitForText('Also called ACME Corp');
    await page.getByRole('button', { name: /^Show its neighbourhood/ }).click();
    // The only edge passes through the middle of the canvas.
    const details = page.getByRole('complementary', { name: 'Details' });
    await expect
      .poll(() =>
        page
          .getByRole('img', { name: 'Graph' })
          .click()
          .then(() => details.innerText()),
      )
      .toContain(`ACME Corp sold ${HTML} to Bolt.`);

    await click('tab', 'Export');
    const [first] = (await downloadText(page, 'Gold rows')).split('\n');
    expect(JSON.parse(first)).toMatchObject({
      relation: 'owns',
      h: { pos: [22, 26] },
      t: { pos: [12, 16] },
    });
    expect(await downloadText(page, 'Neo4j')).toMatch(/^PK[^]*graph\.csv[^]*graph\.nodes\.csv/);

    await page.goto(`${server.url}/docs`);
    await page.getByRole('button', { name: /Upload a file/ }).click();
    await click('button', 'Try it out');
    await page.getByPlaceholder('project').fill(PROJECTS.relations);
    await page.getByPlaceholder('name').fill('known.csv');
    await page.locator('[data-param-name=role] select').selectOption('triples');
    await upload({ 'known.csv': createTriples('causes') });
    await click('button', 'Execute');
    await page
      .locator('.live-responses-table')
      .getByText(`${createTriples('causes').length}`, { exact: true })
      .waitFor();
  },
);
