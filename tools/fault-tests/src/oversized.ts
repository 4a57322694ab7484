// Synthetic files that exceed each limit, with the command that reads each and its expected error.
import { cpSync, mkdtempSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { argv } from '@fewlabel/benchmarks/arguments';
import yazl from 'yazl';
import { TINY_ENCODER, writeExamples, writeInput } from './inputs.js';
import { tempDirectory } from './settings.js';

export type LimitCase = readonly [
  name: string,
  expectedError: RegExp,
  createArgs: () => string[] | Promise<string[]>,
];

const HEADER = 'narrative,hazard\n';

const trainHazards = (file: string): string[] => argv`hazard train ${file} --label hazard --out m`;
const printStats = (file: string): string[] => argv`thangka stats ${file}`;
const evaluateVideo = (file: string): string[] => argv`video evaluate ${file} --truth ${file}`;
const buildCorpus = (option: string, file: string): string[] =>
  argv`thangka build ${option} ${file} --out c`;
const trainRelations = (file: string, encoder = TINY_ENCODER): string[] =>
  argv`relext train --gold ${file} --encoder ${encoder} --out m`;
const labelText = (text: string, triples: string): string[] =>
  argv`relext label ${text} --triples ${triples} --out o.jsonl`;

export function joinRepeated(count: number, getChunk: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => getChunk(index)).join('');
}

/** Writes `start`, and extends the file to `bytes` without allocating disk blocks. */
function writeSparseFile(name: string, start: string, bytes: number): string {
  const file = writeInput(name, start);
  truncateSync(file, bytes);
  return file;
}

/** `declaredBytes` overwrites the sheet's uncompressed size in the ZIP central directory. */
async function writeWorkbook(sheet: string, declaredBytes?: number): Promise<string> {
  const archive = new yazl.ZipFile();
  const parts = {
    '_rels/.rels': '<r/>',
    'xl/workbook.xml': '<w><sheet name="a" r:id="a"/></w>',
    'xl/_rels/workbook.xml.rels': '<r><Relationship Id="a" Target="a.xml"/></r>',
    'xl/a.xml': `<s>${sheet}</s>`,
  };
  for (const [part, xml] of Object.entries(parts)) archive.addBuffer(Buffer.from(xml), part);
  archive.end();
  const bytes = await buffer(archive.outputStream);
  if (declaredBytes) bytes.writeUInt32LE(declaredBytes, bytes.lastIndexOf('PK\x01\x02') + 24);
  return writeInput('book.xlsx', bytes);
}

function writeEncoder(start: Uint8Array, bytes: number): string {
  const directory = mkdtempSync(join(tempDirectory, 'encoder-'));
  cpSync(TINY_ENCODER, directory, { recursive: true });
  writeFileSync(join(directory, 'model.safetensors'), start);
  truncateSync(join(directory, 'model.safetensors'), bytes);
  return directory;
}

const formatCell = (text: string): string => `<c t="str"><v>${text}</v></c>`;
const SHEET_HEADER = `<row>${formatCell('narrative')}${formatCell('hazard')}</row>`;
const writeCsv = (text: string): string => writeInput('table.csv', text);
const writeJsonl = (text: string): string => writeInput('rows.jsonl', text);
const writeExample = (text: string): string => writeJsonl(JSON.stringify({ text, h: 'a', t: 'b' }));

export const FILE_CASES: readonly LimitCase[] = [
  [
    'A cell of 50 MB',
    /characters in a row/,
    () => trainHazards(writeCsv(HEADER + 'a'.repeat(5e7))),
  ],
  [
    'An unclosed quote in 50 MB',
    /characters in a row/,
    () => trainHazards(writeCsv(`${HEADER}"${'a,b\n'.repeat(125e5)}`)),
  ],
  [
    'A cell of 25 million quotes',
    /characters in a row/,
    () => trainHazards(writeCsv(`${HEADER}"${'a""'.repeat(25e6)}`)),
  ],
  [
    '20,000 columns',
    /16,384 columns/,
    () => trainHazards(writeCsv(`${joinRepeated(2e4, (i) => `c${i},`)}hazard\n`)),
  ],
  [
    '30 rows of 1,900,000 columns',
    /16,384 columns/,
    () => trainHazards(writeCsv(`${'a,'.repeat(19e5)}hazard\n`.repeat(30))),
  ],
  [
    '100,000 categories',
    /labels.* limit of 2,000/,
    () => trainHazards(writeCsv(HEADER + joinRepeated(1e5, (i) => `a b,c${i}\n`))),
  ],
  [
    'A JSON line of 50 MB',
    /characters in a row/,
    () => trainHazards(writeJsonl(`{"a":"${'a'.repeat(5e7)}"}`)),
  ],
  [
    '100,000 JSON keys',
    /16,384 columns/,
    () => trainHazards(writeJsonl(joinRepeated(1e5, (i) => `{"k${i}":1}\n`))),
  ],
  [
    'A JSON line 3 million deep',
    /nesting/,
    () => trainHazards(writeJsonl(`{"a":${'['.repeat(3e6)}`)),
  ],
  [
    'A JSON array 50 million deep',
    /nesting/,
    () => printStats(writeInput('a.json', '['.repeat(5e7))),
  ],
  [
    'A JSON array of 1 GB',
    /bytes in a JSON file/,
    () => printStats(writeSparseFile('a.json', '[{'.padEnd(200), 1e9)),
  ],
  [
    'A sheet compressed 1,000 times',
    /compressed byte/,
    async () => trainHazards(await writeWorkbook(' '.repeat(2e8))),
  ],
  [
    'A sheet of 4.2 GB',
    /xlsxSheetBytes/,
    async () => trainHazards(await writeWorkbook(SHEET_HEADER, 4.2e9)),
  ],
  [
    'A sheet with a false declared size',
    /corrupt/,
    async () => trainHazards(await writeWorkbook(' '.repeat(2e8), 1000)),
  ],
  [
    'A cell past column XFD',
    /16,384 columns/,
    async () => trainHazards(await writeWorkbook('<row><c r="ZZZZZZ1"><v>1</v></c></row>')),
  ],
  [
    '1,100,000 merged cells',
    /merged cells/,
    async () =>
      trainHazards(
        await writeWorkbook(
          SHEET_HEADER +
            joinRepeated(11e5, (i) => `<mergeCell ref="A${2 * i + 2}:A${2 * i + 3}"/>`),
        ),
      ),
  ],
  [
    'An example of 3 million characters',
    /characters in a text/,
    () => printStats(writeExample('a b'.repeat(1e6))),
  ],
  [
    'A name 30,000 times in an example',
    /occurrences/,
    () => printStats(writeExample('a b'.repeat(3e4))),
  ],
  [
    '10,000 relations',
    /labels.* limit of 2,000/,
    () =>
      trainRelations(
        writeCsv(`sentence,head,tail,relation\n${joinRepeated(1e4, (i) => `a b,a,b,r${i}\n`)}`),
      ),
  ],
  [
    'A name of 100,000 characters',
    /in a name/,
    () => labelText(writeExamples(9), writeCsv(`head,relation,tail\n${'a'.repeat(1e5)},r,b`)),
  ],
  [
    'A text file of 1 GB',
    /bytes in a text file/,
    () => labelText(writeSparseFile('a.txt', 'a', 1e9), writeExamples(9)),
  ],
  [
    'A tensor header of 100 MB',
    /header is over/,
    () =>
      trainRelations(writeExamples(9), writeEncoder(Buffer.from('00e1f505000000007b', 'hex'), 2e8)),
  ],
  [
    'Weights of 5 GB',
    /GB of tensors/,
    () => trainRelations(writeExamples(9), writeEncoder(Buffer.alloc(0), 5e9)),
  ],
  [
    'Detections 50 million deep',
    /nesting/,
    () => evaluateVideo(writeInput('a.json', '['.repeat(5e7))),
  ],
  ['Detections of 1 GB', /bytes of JSON/, () => evaluateVideo(writeSparseFile('a.json', '{', 1e9))],
  [
    'A dictionary of 1 GB',
    /100 MB/,
    () => buildCorpus('--dictionary', writeSparseFile('a.xml', '<TEI>', 1e9)),
  ],
  [
    'A dictionary 10 million deep',
    /nested/,
    () => buildCorpus('--dictionary', writeInput('a.xml', '<a>'.repeat(1e7))),
  ],
  [
    'A glossary 50 million deep',
    /nesting/,
    () => buildCorpus('--mahavyutpatti', writeInput('a.json', '['.repeat(5e7))),
  ],
];
