// Streams a sheet's XML with the planned cells set and its column-dependent settings adjusted.
import { TextDecoder } from 'node:util';
import { FewlabelError } from '@fewlabel/core';
import { checkLimit } from '../../limits.js';
import { messages } from '../../messages.js';
import type { RowUpdate } from '../../table.js';
import type { PatchPlan } from './patch-plan.js';
import { RowPatcher } from './patch-rows.js';
import {
  createElementPattern,
  createTagPattern,
  extendRange,
  getAttribute,
  getRange,
  removeAttribute,
  setAttribute,
  type CellRange,
} from './xml-tags.js';

const APPENDED_COLUMN_WIDTH = 20;
const ROW = createElementPattern('row');
const ROW_START = /<(?:\w+:)?row[\s/>]/;

/** Whether `range`, of a filter or an Excel table, starts at the header and ends beside the new columns. */
export function isExtensibleRange(range: CellRange, plan: PatchPlan): boolean {
  return (
    plan.appendedNames.length > 0 &&
    range.firstLine === plan.worksheet.headerLine &&
    range.lastColumn === plan.firstAppendedColumn - 1
  );
}

/** Extends filters to the new columns. Otherwise sorting would separate those from their rows. */
export function extendFilters(xml: string, plan: PatchPlan): string {
  return xml.replace(createTagPattern('autoFilter'), (tag) =>
    isExtensibleRange(getRange(tag), plan) ? extendRange(tag, plan.lastAppendedColumn) : tag,
  );
}

/** Gives the new columns their own `col` element, so that they are visible and wide enough. */
function insertColumnSettings(colsContent: string, prefix: string, plan: PatchPlan): string {
  const [min, max] = [plan.firstAppendedColumn + 1, plan.lastAppendedColumn + 1];
  let [before, after] = ['', ''];
  for (const [, , attributes] of colsContent.matchAll(createElementPattern('col'))) {
    const tag = `<${prefix}col${attributes}/>`;
    const [tagMin, tagMax] = ['min', 'max'].map((name) => Number(getAttribute(tag, name)));
    if (tagMin < min) before += setAttribute(tag, 'max', Math.min(tagMax, min - 1));
    if (tagMax > max) after += setAttribute(tag, 'min', Math.max(tagMin, max + 1));
  }
  const added = `<${prefix}col min="${min}" max="${max}" width="${APPENDED_COLUMN_WIDTH}" customWidth="1"/>`;
  return `<${prefix}cols>${before}${added}${after}</${prefix}cols>`;
}

/** Patches the XML before the first row. */
function patchSheetStart(xml: string, plan: PatchPlan): string {
  if (plan.appendedNames.length === 0) return xml;
  const colsPattern = createElementPattern('cols');
  const colsContent = Array.from(xml.matchAll(colsPattern), (match) => match[3] ?? '').join('');
  return xml
    .replace(createTagPattern('dimension'), (tag) => extendRange(tag, plan.lastAppendedColumn))
    .replace(colsPattern, '')
    .replace(
      /<(\w+:|)sheetData/,
      (tag, prefix: string) => insertColumnSettings(colsContent, prefix, plan) + tag,
    );
}

/** Patches the XML after the last row. */
function patchSheetEnd(xml: string, plan: PatchPlan, unmerged: ReadonlySet<CellRange>): string {
  const patched = extendFilters(xml, plan);
  if (unmerged.size === 0) return patched;
  const toKey = ({ firstColumn, firstLine }: CellRange): string => `${firstColumn}:${firstLine}`;
  const keys = new Set([...unmerged].map(toKey));
  return patched.replace(
    createElementPattern('mergeCells'),
    (_, prefix: string, attributes: string, content = '') => {
      const remaining = content.replace(createElementPattern('mergeCell'), (element: string) =>
        keys.has(toKey(getRange(element))) ? '' : element,
      );
      if (remaining.trim() === '') return '';
      return `<${prefix}mergeCells${removeAttribute(attributes, 'count')}>${remaining}</${prefix}mergeCells>`;
    },
  );
}

/** Streams the patched sheet. Memory use is bounded by one row, plus the XML after the last row. */
export async function* patchSheet(
  source: AsyncIterable<Uint8Array>,
  plan: PatchPlan,
): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const patcher = new RowPatcher(plan);
  const batches = (async function* () {
    yield* plan.batches;
  })();
  let updates: readonly RowUpdate[] = [];
  let updateIndex = 0;
  let line = 0;
  let pending = '';
  let isBeforeRows = true;
  let isAfterRows = false;

  /** Returns the next unused update, and loads the next batch if necessary. */
  async function peekUpdate(): Promise<RowUpdate | undefined> {
    while (updateIndex === updates.length) {
      const batch = await batches.next();
      if (batch.done) return undefined;
      [updates, updateIndex] = [batch.value, 0];
    }
    return updates[updateIndex];
  }

  function createRowError({ row }: RowUpdate): FewlabelError {
    return new FewlabelError('INVALID_DATA', messages.rowNotInSheet(), {
      file: plan.inputFile,
      row: row.line,
    });
  }

  try {
    for await (const bytes of source) {
      pending += decoder.decode(bytes, { stream: true });
      checkLimit('xlsxPartBytes', pending.length, { file: plan.inputFile });
      if (isAfterRows) continue;
      if (isBeforeRows) {
        const start = pending.search(ROW_START);
        if (start < 0) continue;
        yield patchSheetStart(pending.slice(0, start), plan);
        pending = pending.slice(start);
        isBeforeRows = false;
      }
      const dataEnd = pending.search(/<\/(?:\w+:)?sheetData/);
      isAfterRows = dataEnd >= 0;
      let output = '';
      let consumedLength = 0;
      for (const match of (isAfterRows ? pending.slice(0, dataEnd) : pending).matchAll(ROW)) {
        line = Number(getAttribute(match[2], 'r')) || line + 1;
        const next = updates[updateIndex] ?? (await peekUpdate());
        if (next && next.row.line < line) throw createRowError(next);
        const update = next?.row.line === line ? updates[updateIndex++] : undefined;
        output +=
          pending.slice(consumedLength, match.index) + patcher.patchRow(match, line, update);
        consumedLength = match.index + match[0].length;
      }
      pending = pending.slice(consumedLength);
      yield output;
    }
    const unused = await peekUpdate();
    if (unused) throw createRowError(unused);
    yield patchSheetEnd(pending, plan, patcher.changedMerges);
  } finally {
    await batches.return();
  }
}
