// The parts of a new workbook other than its rows.
import { BUILT_IN_FORMATS } from './number-formats.js';
import { encodeAttribute } from './xml-text.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

const FIRST_CUSTOM_FORMAT = 164;

function encodeRelationships(targets: Record<string, string>): string {
  const links = Object.entries(targets).map(
    ([kind, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${kind}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${links.join('')}</Relationships>`;
}

function encodeContentType(part: string, kind: string): string {
  return `<Override PartName="/${part}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`;
}

export const STYLES_PART = 'xl/styles.xml';

/** Encodes a style sheet in which style 0 is General and style `n + 1` has the format `codes[n]`. */
export function encodeStyles(codes: readonly string[]): string {
  const builtInIds = new Map([...BUILT_IN_FORMATS].map(([id, code]) => [code, id]));
  const ids = codes.map((code, index) => builtInIds.get(code) ?? FIRST_CUSTOM_FORMAT + index);
  const customFormats = codes.flatMap((code, index) =>
    builtInIds.has(code)
      ? []
      : `<numFmt numFmtId="${ids[index]}" formatCode="${encodeAttribute(code)}"/>`,
  );
  const encodeList = (tag: string, items: string[]): string =>
    `<${tag} count="${items.length}">${items.join('')}</${tag}>`;
  const openXf = (id: number): string => `<xf numFmtId="${id}" fontId="0" fillId="0" borderId="0"`;
  return [
    `${DECLARATION}<styleSheet ${MAIN}>`,
    customFormats.length > 0 ? encodeList('numFmts', customFormats) : '',
    encodeList('fonts', ['<font><sz val="11"/><name val="Calibri"/></font>']),
    encodeList(
      'fills',
      ['none', 'gray125'].map((type) => `<fill><patternFill patternType="${type}"/></fill>`),
    ),
    encodeList('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
    encodeList('cellStyleXfs', [`${openXf(0)}/>`]),
    encodeList(
      'cellXfs',
      [0, ...ids].map((id) => `${openXf(id)} xfId="0" applyNumberFormat="1"/>`),
    ),
    encodeList('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    '</styleSheet>',
  ].join('');
}

export const SHEET_PART = 'xl/worksheets/sheet1.xml';

/** The header row is frozen, and columns are wide enough for a date and time. */
export const SHEET_START =
  `${DECLARATION}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">` +
  '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
  '<sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>';
export const SHEET_END = '</sheetData></worksheet>';

export const FIXED_PARTS = Object.entries({
  '[Content_Types].xml':
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    encodeContentType('xl/workbook.xml', 'sheet.main') +
    encodeContentType('xl/styles.xml', 'styles') +
    encodeContentType(SHEET_PART, 'worksheet') +
    '</Types>',
  '_rels/.rels': encodeRelationships({ officeDocument: 'xl/workbook.xml' }),
  'xl/_rels/workbook.xml.rels': encodeRelationships({
    worksheet: 'worksheets/sheet1.xml',
    styles: 'styles.xml',
  }),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`,
}).map(([part, xml]) => ({ part, xml: DECLARATION + xml }));
