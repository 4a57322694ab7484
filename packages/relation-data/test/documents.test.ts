import {
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { formatMessage, type Message } from '@fewlabel/core';
import { describe, expect, it } from 'vitest';
import { DocumentParser } from '../src/documents/document-parser.js';
import { checkDocuments, findPageNumber, labelTexts, LIMITS, readTriples } from '../src/index.js';
import { createDocx, createParagraph, createPdf, createRun } from './document-files.js';
import { drawLines, drawText, readAll, wrapPart } from './document-files.js';
import { createFile, createPath } from './files.js';

const readParagraphs = async (file: string) => (await readAll([file]))[0].text.split('\n\n');

describe('HTML and Markdown', () => {
  it('reads the visible text of HTML, one paragraph for each block', async () => {
    const html = `<!doctype html><head><title>Title</title><style>p { color: red }</style>
      <script>document.write("<p>Script</p>")</script></head><nav><a href="/">Home</a></nav>
      <p><b>Ac</b>me &amp; Caf&eacute;&nbsp;Rouge<sup><a href="#n1">[1]</a></sup> merged
      in <del>April</del> May.<p hidden>Hidden<p style="display: none">Hidden<!-- comment -->
      <ul><li>One<li>Two<br>lines</ul><table><tr><td>Acme<td>Oslo</table>
      <pre><code>let x = 1;</code></pre><p><ruby>观<rt>guān</rt></ruby>音住在普
      陀山。`;
    expect(await readParagraphs(createFile(html, 'HTML'))).toEqual([
      'Acme & Café Rouge merged in May.',
      ...['One', 'Two\nlines', 'Acme', 'Oslo', '观音住在普陀山。'],
    ]);
  });

  it('reads Markdown without its markup, front matter and code', async () => {
    const markdown = [
      '---\ntitle: Acme\n---\n# News',
      '**Acme** Pumps bought [Bolt](https://example.org)[^1] and\n[[cog|Cog]]. ![logo](a.png)',
      '```js\nconst acme = 1;\n```',
      '    indentedCode();',
      'Text',
      '    观音住在普陀山。',
      '| Firm |\n| --- |\n| snake_case_name |',
      '- [x] **《心经》**是佛经。',
      '[^1]: A `valve` maker.',
    ].join('\n\n');
    expect(await readParagraphs(createFile(markdown.replaceAll('\n', '\r\n'), 'md'))).toEqual([
      ...['News', 'Acme Pumps bought Bolt and Cog.', 'Text', '观音住在普陀山。'],
      ...['Firm', 'snake_case_name', '《心经》是佛经。', 'A valve maker.'],
    ]);
  });

  it('reads the text between two thematic breaks, which is not front matter', async () => {
    const file = createFile('---\n\nAcme owns Bolt.\n\n---\n', 'md');
    expect(await readParagraphs(file)).toEqual(['Acme owns Bolt.']);
  });
});

describe('DOCX', () => {
  it('accepts tracked changes, and reads tables, fields and footnotes', async () => {
    const body = [
      createParagraph(
        `<w:fldSimple w:instr="DOCPROPERTY Company">${createRun('Acme')}</w:fldSimple>`,
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
        '<w:del><w:r><w:delText> sold</w:delText></w:r></w:del>',
        `<w:ins>${createRun(' bought')}</w:ins>`,
        '<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>',
        createRun(' Bo') + createRun('lt &lt;b&gt;.'),
      ),
      `<w:tbl><w:tr>${['Cog', 'Oslo'].map((text) => `<w:tc>${createParagraph(createRun(text))}</w:tc>`).join('')}</w:tr></w:tbl>`,
    ];
    const note = `<w:footnote w:id="2">${createParagraph(createRun('A pump maker.'))}</w:footnote>`;
    const file = await createDocx(body.join(''), {
      'word/footnotes.xml': wrapPart('footnotes', note),
    });
    expect(await readParagraphs(file)).toEqual([
      'Acme bought Bolt <b>.',
      'A pump maker.',
      'Cog',
      'Oslo',
    ]);
  });

  it('has pages only if the recorded page breaks match the page count', async () => {
    const body = createParagraph(
      createRun('😀 One. '),
      '<w:r><w:lastRenderedPageBreak/><w:t>Two.</w:t></w:r>',
    );
    const files = await Promise.all(
      [2, 3].map((count) =>
        createDocx(body, {
          'docProps/app.xml': `<Properties><Pages>${count}</Pages></Properties>`,
        }),
      ),
    );
    expect(await readAll(files)).toEqual([
      { id: files[0], text: '😀 One. Two.', pageOffsets: [0, 7] },
      { id: files[1], text: '😀 One. Two.' },
    ]);
  });
});

describe('PDF', () => {
  it('joins wrapped lines across pages, without headers, page numbers and footnote marks', async () => {
    const decoratePage = (content: string, index: number) =>
      drawText('Annual report', 760) + content + drawText(`Page ${index + 7} of 9`, 40, 280);
    const pages = [
      drawText('News', 720, 72, 16) +
        drawLines([
          'The state-owned firm Acme is based in North-',
          'port, where it builds engines for the Rolls-',
          'Royce group and for several other big state-',
          'owned firms.',
        ]) +
        drawText('Later in the year the board of Acme', 630) +
        drawText('1', 634, 282, 6) +
        drawText('bought Bolt', 630, 292) +
        drawText('1 Elected in May.', 90, 72, 7),
      drawLines(['Valves from Cog, which had owned it for years.', 'Cog is based in Oslo.']) +
        drawText('Acme', 640) +
        drawText('Northport', 640, 250),
    ];
    const [document] = await readAll([createPdf(pages.map(decoratePage))]);
    expect(document.text.split('\n\n')).toEqual([
      'News',
      'The state-owned firm Acme is based in Northport, where it builds engines for the Rolls-Royce group and for several other big state-owned firms.',
      '1 Elected in May.',
      'Later in the year the board of Acme bought Bolt Valves from Cog, which had owned it for years. Cog is based in Oslo.',
      ...['Acme', 'Northport'],
    ]);
    const triples = [
      { head: 'Acme', relation: 'acquired', tail: 'Bolt Valves' },
      { head: 'Cog', relation: 'based_in', tail: 'Oslo' },
    ];
    const { examples } = await labelTexts([document], { triples, negatives: 0 });
    expect(examples.map(({ extra }) => extra.page)).toEqual([1, 2]);
  });

  it('joins Chinese lines without a space, and follows two columns', async () => {
    const page =
      drawLines(['观音菩萨的道场位于浙江省舟山市的普', '陀山，而文殊菩萨的道场位于山西的五'], 700) +
      drawLines(['台山。'], 700, 320);
    expect(await readParagraphs(createPdf([page]))).toEqual([
      '观音菩萨的道场位于浙江省舟山市的普陀山，而文殊菩萨的道场位于山西的五台山。',
    ]);
  });

  it('joins a justified line whose spaces are as wide as the gaps of a table', async () => {
    const page =
      drawText('The engine maker Acme Pumps', 700) +
      ['has', 'won', 'one'].map((word, index) => drawText(word, 688, 72 + 72 * index)).join('') +
      drawText('order from Bolt.', 676);
    expect(await readParagraphs(createPdf([page]))).toEqual([
      'The engine maker Acme Pumps has won one order from Bolt.',
    ]);
  });

  it('keeps similar sentences at the same position on every page', async () => {
    const pages = [1, 2, 3].map(
      (count) => drawText(`Acme has ${count} sites.`, 720) + drawText('It grows.', 690),
    );
    expect(await readParagraphs(createPdf(pages))).toHaveLength(6);
  });

  it('rejects a scan, and warns about a scanned page', async () => {
    const image = 'q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n';
    const scan = createPdf([image, image + drawText('Scanned with a phone', 20)]);
    const error = await readAll([scan]).catch((cause) => cause);
    expect(error).toMatchObject({ code: 'UNREADABLE_FILE', location: { file: scan } });
    expect(error.message).toContain('no text layer on its 2 pages');
    expect(formatMessage(error.detail, { language: 'zh' })).toContain('扫描件');

    const warnings: Message[] = [];
    const onWarning = (warning: Message) => warnings.push(warning);
    const [document] = await readAll([createPdf([image, drawText('It rained.', 700)])], {
      onWarning,
    });
    expect(findPageNumber(document, 0)).toBe(2);
    expect(warnings).toMatchObject([{ params: { warning: { params: { pages: [1] } } } }]);
  });
});

describe('paths', () => {
  it('reads a directory at any depth, and skips what it cannot read with a warning', async () => {
    const directory = createPath('docs');
    mkdirSync(join(directory, 'sub'), { recursive: true });
    const contents = {
      '10.txt': 'Ten.',
      '2.txt': 'Two.',
      'sub/a.json': '[{"id": "a", "content": "A."}, "B."]',
      '.hidden.txt': 'Hidden.',
      '~$lock.docx': '',
      'logo.png': '',
      'triples.csv': 'head,relation,tail\na,r,b\n',
    };
    for (const [name, content] of Object.entries(contents))
      writeFileSync(join(directory, name), content);
    symlinkSync(directory, join(directory, 'sub/cycle'));
    const warnings: string[] = [];
    const documents = await readAll([directory, join(directory, '*.txt')], {
      onWarning: ({ code }) => warnings.push(code),
    });
    expect(documents.map(({ text }) => text)).toEqual(['Two.', 'Ten.', 'A.', 'B.']);
    expect(documents[3].id).toBe(`${join(directory, 'sub/a.json')}:2`);
    expect(warnings).toEqual(['relationData.unsupportedFilesSkipped', 'relationData.inputSkipped']);
    await expect(readAll([directory])).rejects.toMatchObject({ code: 'UNKNOWN_COLUMN' });
  });

  it('rejects a directory without documents', async () => {
    const directory = createPath('empty');
    mkdirSync(directory);
    await expect(readAll([directory])).rejects.toThrow('has no file with the extension');
  });

  it('reads the named columns of documents and triples', async () => {
    const table = createFile('key,text,abstract,link\nk1,Title,Acme grew.,owns\n', 'csv');
    expect(await readAll([table], { textColumn: 'abstract', idColumn: 'key' })).toEqual([
      { id: 'k1', text: 'Acme grew.' },
    ]);
    expect(
      await readTriples(table, { headColumn: 'key', relationColumn: 'link', tailColumn: 'text' }),
    ).toEqual([{ head: 'k1', relation: 'owns', tail: 'Title' }]);
  });

  it('rejects page offsets that are not ascending', async () => {
    const documents = checkDocuments([{ text: 'abc', pageOffsets: [2, 1] }]);
    await expect(Array.fromAsync(documents)).rejects.toThrow('"pageOffsets"');
  });
});

describe('invalid and excessive input', () => {
  it('names the cause', async () => {
    const hugePdf = createFile('%PDF', 'pdf');
    truncateSync(hugePdf, LIMITS.documentBytes + 1);
    const key = `<${'00'.repeat(32)}>`;
    const trailer = `/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>/ID[<00><00>]`;
    const zipBomb = await createDocx(' '.repeat(LIMITS.markupBytes));
    // The same archive, with a false uncompressed size in its central directory.
    const forgedBomb = readFileSync(zipBomb);
    forgedBomb.writeUInt32LE(1000, forgedBomb.lastIndexOf('PK\x01\x02') + 24);
    const cases = [
      [createFile('%PDF-1.4', 'pdf'), 'not valid PDF'],
      [createPdf([''], { trailer }), 'requires a password'],
      [hugePdf, 'bytes in a document'],
      [createPdf(Array(LIMITS.pdfPages + 1).fill(deflateSync(''))), 'pages in a PDF'],
      [createFile('text', 'docx'), 'not valid DOCX'],
      [createFile(Buffer.from('d0cf11e0a1b1', 'hex'), 'docx'), 'password-protected'],
      [zipBomb, 'bytes of uncompressed markup'],
      [createFile(forgedBomb, 'docx'), 'too many bytes'],
      [createFile('<div>'.repeat(100_000), 'html'), 'levels of nesting in HTML'],
      [createFile(`${'>'.repeat(100_000)} a`, 'md'), 'levels of nesting in Markdown'],
    ];
    const directory = createPath('invalid');
    mkdirSync(directory);
    for (const [index, [file]] of cases.entries())
      renameSync(file, join(directory, `${index}.${file.split('.').at(-1)}`));
    writeFileSync(join(directory, 'valid.md'), 'It *rained*.');
    const warnings: string[] = [];
    const documents = await readAll([directory], { onWarning: ({ text }) => warnings.push(text) });
    expect(warnings).toEqual(cases.map(([, cause]) => expect.stringContaining(cause)));
    expect(documents).toMatchObject([{ text: 'It rained.' }]);
  });

  it('terminates a parser at its memory limit, and starts another for the next file', async () => {
    await using parser = new DocumentParser({ parserSeconds: 600, parserMegabytes: 120 });
    const file = createPdf([deflateSync(Buffer.alloc(150_000_000, ' '), { level: 1 })]);
    await expect(parser.parseFile({ format: 'PDF', file })).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      detail: { code: 'relationData.parserOutOfMemory' },
    });
    const html = { format: 'HTML', file: createFile('<p>Text', 'html') } as const;
    expect(await parser.parseFile(html)).toEqual({ text: 'Text' });
  });

  it('terminates a parser at its time limit, or when the signal aborts', async () => {
    const request = {
      format: 'Markdown',
      file: createFile('*a* '.repeat(2_000_000), 'md'),
    } as const;
    await using parser = new DocumentParser({ parserSeconds: 0.1, parserMegabytes: 1000 });
    await expect(parser.parseFile(request)).rejects.toThrow('time limit');
    await expect(
      readAll([request.file], { signal: AbortSignal.timeout(100) }),
    ).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  it('requests no URL, runs no script and expands no external entity', async () => {
    const requests: unknown[] = [];
    await using server = createServer((request, response) => {
      requests.push(request.url);
      response.end();
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const script = `fetch('${url}')`;
    const body = `<w:body>${createParagraph(createRun('Text &secret;'))}</w:body>`;
    const doctype = `<!DOCTYPE d SYSTEM "${url}" [<!ENTITY secret SYSTEM "${createFile('SECRET')}">]>`;
    const markup = `<link rel=stylesheet href="${url}"><script>${script}</script><img src="${url}" onerror="${script}"><iframe src="${url}"></iframe>Text`;
    const docx = await createDocx('', {
      'word/document.xml': doctype + wrapPart('document', body),
    });
    const pdf = createPdf([drawText('Text', 700)], {
      catalog: `/OpenAction<</S/JavaScript/JS(${script})/Next<</S/URI/URI(${url})>>>>`,
    });
    const documents = await readAll([createFile(markup, 'html'), createFile(markup, 'md'), pdf]);
    expect(documents.map(({ text }) => text)).toEqual(['Text', 'Text', 'Text']);
    expect(await readParagraphs(docx).then(String, String)).not.toContain('SECRET');
    expect(requests).toEqual([]);
  });
});
