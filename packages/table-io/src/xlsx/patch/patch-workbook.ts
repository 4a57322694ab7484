// Copies a workbook part by part, with columns added to or updated in one sheet.
import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { explainArchiveError, readEntry } from '../archive.js';
import { findWorkbookPart, readRelationships } from '../workbook.js';
import { decodeXml, encodeAttribute } from '../xml-text.js';
import { encodeZip, type ZipEntry } from '../zip-output.js';
import { createPatchPlan, type PatchPlan, type PatchRequest } from './patch-plan.js';
import { extendFilters, isExtensibleRange, patchSheet } from './patch-sheet.js';
import {
  createElementPattern,
  createTagPattern,
  extendRange,
  getAttribute,
  getRange,
  removeAttribute,
  setAttribute,
} from './xml-tags.js';

type XmlEdit = (xml: string) => string;

/** Macros, which an .xlsx file cannot contain, and the formula cache, which Excel rebuilds. */
const OMITTED_PART = /(?:^|\/)(?:vbaProject\w*\.bin(?:\.rels)?|calcChain\.xml)$/i;

function getRelationshipsPart(owner: string): string {
  const { dir, base } = posix.parse(owner);
  return posix.join(dir, '_rels', `${base}.rels`);
}

/** Removes the `name` elements whose `attribute` refers to an omitted part. */
function removeOmittedParts(xml: string, name: string, attribute: string): string {
  return xml.replace(createElementPattern(name), (element) =>
    OMITTED_PART.test(getAttribute(element, attribute) ?? '') ? '' : element,
  );
}

function patchContentTypes(xml: string): string {
  return removeOmittedParts(xml, 'Override', 'PartName').replace(
    'application/vnd.ms-excel.sheet.macroEnabled.main+xml',
    'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml',
  );
}

/** Makes Excel recalculate on opening, because saved results may depend on updated cells. */
function requestRecalculation(xml: string): string {
  const calcTag = createTagPattern('calcPr');
  if (xml.search(calcTag) >= 0)
    return xml.replace(calcTag, (tag) => setAttribute(tag, 'fullCalcOnLoad', 1));
  // The schema puts calcPr after the last of these elements.
  return xml.replace(
    /^[^]*(?:<\/(\w+:|)(?:sheets|functionGroups|externalReferences|definedNames)>|<(\w+:|)definedNames\s*\/>)/,
    (start, prefix?: string, emptyPrefix?: string) =>
      `${start}<${prefix ?? emptyPrefix}calcPr fullCalcOnLoad="1"/>`,
  );
}

/** Adds the new columns to an Excel table (a "Format as Table" range) that they are adjacent to. */
function extendExcelTable(xml: string, plan: PatchPlan): string {
  const tableTag = xml.match(createTagPattern('table'))?.[0] ?? '';
  const columnTags = xml.match(createTagPattern('tableColumn')) ?? [];
  const names = [
    ...columnTags.map((tag) => decodeXml(getAttribute(tag, 'name') ?? '')),
    ...plan.appendedNames,
  ].map((name) => name.toLowerCase());
  // Excel requires names that are unique in any case, and a query owns the columns of its table.
  const isExtensible =
    isExtensibleRange(getRange(tableTag), plan) &&
    new Set(names).size === names.length &&
    (getAttribute(tableTag, 'tableType') ?? 'worksheet') === 'worksheet';
  if (!isExtensible) return xml;
  const maxId = Math.max(...columnTags.map((tag) => Number(getAttribute(tag, 'id'))));
  return extendFilters(xml, plan)
    .replace(tableTag, () => extendRange(tableTag, plan.lastAppendedColumn))
    .replace(
      createElementPattern('tableColumns'),
      (_, prefix: string, attributes: string, content: string) => {
        const added = plan.appendedNames.map(
          (name, index) =>
            `<${prefix}tableColumn id="${maxId + index + 1}" name="${encodeAttribute(name)}"/>`,
        );
        return `<${prefix}tableColumns count="${names.length}"${removeAttribute(attributes, 'count')}>${content}${added.join('')}</${prefix}tableColumns>`;
      },
    );
}

/** Returns the edit of each small part that changes, by its lower-case path. */
async function planPartEdits(
  plan: PatchPlan,
  partNames: readonly string[],
): Promise<Map<string, XmlEdit>> {
  const { inputFile, worksheet } = plan;
  const workbookPart = await findWorkbookPart(inputFile);
  const edits: [string, XmlEdit][] = [
    ['[Content_Types].xml', patchContentTypes],
    [
      getRelationshipsPart(workbookPart),
      (xml) => removeOmittedParts(xml, 'Relationship', 'Target'),
    ],
  ];
  if (plan.appendedNames.length < plan.columns.length)
    edits.push([workbookPart, requestRecalculation]);
  if (partNames.includes(getRelationshipsPart(worksheet.part).toLowerCase())) {
    for (const { kind, part } of await readRelationships(inputFile, worksheet.part))
      if (kind === 'table') edits.push([part, (xml) => extendExcelTable(xml, plan)]);
  }
  return new Map(edits.map(([part, edit]) => [part.toLowerCase(), edit]));
}

/** Streams the bytes of the patched workbook. Parts without an edit are copied unchanged. */
export async function* patchWorkbook(request: PatchRequest): AsyncGenerator<Uint8Array> {
  const { inputFile, worksheet } = request;
  const rethrow = (error: unknown): never => {
    throw explainArchiveError(error, inputFile);
  };
  const plan = await createPatchPlan(request);
  const archive = await yauzl.openPromise(inputFile, { autoClose: false }).catch(rethrow);
  try {
    const entries = (await Array.fromAsync(archive.eachEntry()).catch(rethrow)).filter(
      ({ fileName }) => !fileName.endsWith('/') && !OMITTED_PART.test(fileName),
    );
    const edits = await planPartEdits(
      plan,
      entries.map(({ fileName }) => fileName.toLowerCase()),
    );
    const copyEntry = (entry: yauzl.Entry): ZipEntry => ({
      name: entry.fileName,
      async *createContent() {
        const part = entry.fileName.toLowerCase();
        const edit = edits.get(part);
        const bytes = readEntry(
          inputFile,
          archive,
          entry,
          edit ? 'xlsxPartBytes' : 'xlsxSheetBytes',
        );
        if (edit) yield edit(await text(bytes));
        else yield* part === worksheet.part.toLowerCase() ? patchSheet(bytes, plan) : bytes;
      },
    });
    yield* encodeZip(entries.map(copyEntry));
  } finally {
    archive.close();
  }
}
