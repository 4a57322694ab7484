// Error messages of table-io, in English and Chinese.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

const MAX_LISTED_NAMES = 12;
const ENCODINGS = 'gb18030, windows-1252, utf-16le';

/** The unit of each limit, in English and Chinese. */
const LIMIT_UNITS = {
  rowCharacters: ['characters in a row', '每行字符数'],
  columns: ['columns', '列数'],
  jsonDepth: ['levels of nesting', '嵌套层数'],
  xlsxSheetBytes: ['bytes in an uncompressed sheet', '工作表解压后的字节数'],
  xlsxPartBytes: ['bytes in an uncompressed workbook part', '工作簿部件解压后的字节数'],
  xlsxExpansion: ['uncompressed bytes per compressed byte', '压缩比'],
  xlsxMerges: ['merged cells', '合并单元格数'],
} as const;

/** Message factories of table-io. Their codes start with `table.`. */
export const messages = defineMessages('table', {
  limitExceeded: message<{ limit: keyof typeof LIMIT_UNITS; max: number; value: number }>({
    en: (p, f) =>
      `over the limit of ${f.number(p.max)} ${LIMIT_UNITS[p.limit][0]} (${p.limit}): found at least ${f.number(p.value)}`,
    zh: (p, f) =>
      `${LIMIT_UNITS[p.limit][1]}超过上限 ${f.number(p.max)}（${p.limit}）：至少为 ${f.number(p.value)}`,
  }),
  quotedRowTooLong: message<{ max: number }>({
    en: (p, f) =>
      `over the limit of ${f.number(p.max)} characters in a row (rowCharacters). Check the row for an unclosed quote (")`,
    zh: (p, f) =>
      `每行字符数超过上限 ${f.number(p.max)}（rowCharacters）。请检查该行是否有未闭合的引号（"）`,
  }),

  fileNotFound: message({ en: () => 'no such file', zh: () => '文件不存在' }),
  readFailed: message<{ reason: string }>({
    en: (p) => `read failed: ${p.reason}`,
    zh: (p) => `读取失败：${p.reason}`,
  }),
  notRegularFile: message({
    en: () => 'expected a regular file, not a directory or a pipe',
    zh: () => '应为普通文件，而不是目录或管道',
  }),
  unsupportedFormat: message<{ extension: string; supported: readonly string[] }>({
    en: (p, f) =>
      `the ${p.extension} format is not supported. Save the table as ${f.choices(p.supported)}`,
    zh: (p, f) => `不支持 ${p.extension} 格式。请将表格另存为 ${f.choices(p.supported)}`,
  }),
  unknownEncoding: message<{ encoding: string }>({
    en: (p, f) =>
      `unknown encoding ${f.quote(p.encoding)}. Set ${f.option('encoding')} to an encoding label (${ENCODINGS})`,
    zh: (p, f) =>
      `未知的编码 ${f.quote(p.encoding)}。请将 ${f.option('encoding')} 设为编码名称（${ENCODINGS}）`,
  }),
  invalidEncoding: message<{ encoding: string }>({
    en: (p, f) =>
      `not valid ${p.encoding} text. Set ${f.option('encoding')} to the file's encoding, such as ${ENCODINGS}`,
    zh: (p, f) =>
      `不是有效的 ${p.encoding} 文本。请将 ${f.option('encoding')} 设为文件的编码，例如 ${ENCODINGS}`,
  }),
  invalidDelimiter: message({
    en: () => 'expected one character other than a quote or a line break, or "tab"',
    zh: () => '应为引号和换行符以外的单个字符，或 "tab"',
  }),
  expectedTable: message({
    en: () => 'expected a table from openTable or tableFromRecords',
    zh: () => '应为 openTable 或 tableFromRecords 返回的表格',
  }),

  emptyTable: message({ en: () => 'the table is empty', zh: () => '表格为空' }),
  emptyHeaderRow: message<{ headerRow: number }>({
    en: (p, f) => `the header row is empty: ${f.option('headerRow')} is ${p.headerRow}`,
    zh: (p, f) => `表头行为空：${f.option('headerRow')} 为 ${p.headerRow}`,
  }),
  ambiguousHeaderRow: message<{ row: number; alternativeRow: number }>({
    en: (p, f) =>
      `the column names could be in row ${p.row} or row ${p.alternativeRow}. Set ${f.option('headerRow')} to one of them`,
    zh: (p, f) =>
      `列名可能在第 ${p.row} 行或第 ${p.alternativeRow} 行。请用 ${f.option('headerRow')} 指定其中之一`,
  }),
  nulInHeader: message({
    en: (_, f) =>
      `the header contains NUL characters. Set ${f.option('encoding')} to the file's encoding, such as utf-16le`,
    zh: (_, f) => `表头含有 NUL 字符。请将 ${f.option('encoding')} 设为文件的编码，例如 utf-16le`,
  }),
  cellOutsideHeader: message<{ cell: number; text: string; headerRow: number }>({
    en: (p, f) =>
      `cell ${p.cell} (${f.quote(p.text)}) has no column in the header of row ${p.headerRow}. Name its column, quote text that contains the delimiter, or set ${f.option('headerRow')} or ${f.option('delimiter')}`,
    zh: (p, f) =>
      `第 ${p.cell} 个单元格（${f.quote(p.text)}）在第 ${p.headerRow} 行的表头中没有对应的列。请为该列命名、给含分隔符的文本加引号，或设置 ${f.option('headerRow')} 或 ${f.option('delimiter')}`,
  }),
  ambiguousColumn: message<{ name: string; columns: readonly string[] }>({
    en: (p, f) =>
      `${f.quote(p.name)} matches several columns: ${f.list(p.columns.map(f.quote), MAX_LISTED_NAMES)}. Use the full name of one`,
    zh: (p, f) =>
      `${f.quote(p.name)} 匹配多个列：${f.list(p.columns.map(f.quote), MAX_LISTED_NAMES)}。请使用其中一列的完整名称`,
  }),
  unknownColumn: message<{
    name: string;
    suggestions: readonly string[];
    columns: readonly string[];
  }>({
    en: (p, f) =>
      `no column named ${f.quote(p.name)}. ` +
      (p.suggestions.length > 0
        ? `Did you mean ${f.choices(p.suggestions.map(f.quote))}?`
        : `Columns: ${f.list(p.columns.map(f.quote), MAX_LISTED_NAMES) || 'none'}`),
    zh: (p, f) =>
      `没有名为 ${f.quote(p.name)} 的列。` +
      (p.suggestions.length > 0
        ? `是否指 ${f.choices(p.suggestions.map(f.quote))}？`
        : `现有的列：${f.list(p.columns.map(f.quote), MAX_LISTED_NAMES) || '无'}`),
  }),

  unclosedQuote: message({
    en: () =>
      'a cell opens with a quote (") that is not closed at its end. Close it, and double each quote inside',
    zh: () => '单元格以引号（"）开头，但结尾处未闭合。请闭合引号，并将其中的每个引号写成两个',
  }),

  invalidJson: message<{ expected: string | Message; reason: string }>({
    en: (p, f) =>
      `expected ${typeof p.expected === 'string' ? p.expected : f.message(p.expected)}: ${p.reason}`,
    zh: (p, f) =>
      `应为${typeof p.expected === 'string' ? p.expected : f.message(p.expected)}：${p.reason}`,
  }),
  jsonLines: message({ en: () => 'one JSON object per line', zh: () => '每行一个 JSON 对象' }),
  expectedRecord: message<{ type: string }>({
    en: (p) => `expected an object with one value per column, got ${p.type}`,
    zh: (p) => `应为每列一个值的对象，实际为 ${p.type}`,
  }),

  corruptWorkbook: message<{ reason: string }>({
    en: (p) =>
      `not an XLSX workbook, or corrupt or password-protected (${p.reason}). Save it again as .xlsx or .csv`,
    zh: (p) => `不是 XLSX 工作簿，或已损坏、受密码保护（${p.reason}）。请重新保存为 .xlsx 或 .csv`,
  }),
  noVisibleSheet: message({
    en: (_, f) =>
      `the workbook has no visible sheet. Set ${f.option('sheet')} to read a hidden one`,
    zh: (_, f) => `工作簿没有可见的工作表。可用 ${f.option('sheet')} 读取隐藏的工作表`,
  }),
  unknownSheet: message<{ sheet: string | number; sheets: readonly string[] }>({
    en: (p, f) =>
      `${f.option('sheet')} is ${f.quote(String(p.sheet))}, but the workbook has no such sheet. Sheets: ${f.list(p.sheets.map(f.quote), MAX_LISTED_NAMES)}`,
    zh: (p, f) =>
      `${f.option('sheet')} 为 ${f.quote(String(p.sheet))}，但工作簿中没有该工作表。现有的工作表：${f.list(p.sheets.map(f.quote), MAX_LISTED_NAMES)}`,
  }),
  ambiguousSheet: message<{ sheets: readonly string[] }>({
    en: (p, f) =>
      `several sheets contain a table: ${f.list(p.sheets.map(f.quote), MAX_LISTED_NAMES)}. Set ${f.option('sheet')} to one of them`,
    zh: (p, f) =>
      `多个工作表含有表格：${f.list(p.sheets.map(f.quote), MAX_LISTED_NAMES)}。请用 ${f.option('sheet')} 指定其中之一`,
  }),
  formulaWithoutResult: message<{ cell: string }>({
    en: (p) =>
      `cell ${p.cell} has a formula without a saved result. Open the file in a spreadsheet program and save it`,
    zh: (p) => `单元格 ${p.cell} 的公式没有已保存的结果。请用电子表格程序打开并保存该文件`,
  }),
  missingSharedString: message<{ cell: string; index: string }>({
    en: (p) => `cell ${p.cell} refers to shared string ${p.index}, which is missing`,
    zh: (p) => `单元格 ${p.cell} 引用的共享字符串 ${p.index} 不存在`,
  }),
  tooManyXlsxRows: message<{ max: number }>({
    en: (p, f) => `an XLSX sheet holds at most ${f.number(p.max)} rows. Write a .csv file instead`,
    zh: (p, f) => `XLSX 工作表最多容纳 ${f.number(p.max)} 行。请改为写入 .csv 文件`,
  }),
  xlsxCellTooLong: message<{ max: number; length: number }>({
    en: (p, f) =>
      `an XLSX cell holds at most ${f.number(p.max)} characters, got ${f.number(p.length)}. Write a .csv file instead`,
    zh: (p, f) =>
      `XLSX 单元格最多容纳 ${f.number(p.max)} 个字符，实际为 ${f.number(p.length)}。请改为写入 .csv 文件`,
  }),

  outputIsInput: message<{ input: string }>({
    en: (p, f) => `the output would replace the input ${f.quote(p.input)}. Use another output path`,
    zh: (p, f) => `输出会覆盖输入 ${f.quote(p.input)}。请使用其他输出路径`,
  }),
  outputInModel: message({
    en: () => 'the output would replace a file in a model directory. Use another output path',
    zh: () => '输出会覆盖模型目录中的文件。请使用其他输出路径',
  }),
  invalidExtension: message<{ extensions: readonly string[] }>({
    en: (p, f) => `the output file name must end in ${f.choices(p.extensions)}`,
    zh: (p, f) => `输出文件名必须以 ${f.choices(p.extensions)} 结尾`,
  }),
  outputNotFile: message({
    en: () => 'the output path exists and is not a regular file',
    zh: () => '输出路径已存在，且不是普通文件',
  }),
  cellCountMismatch: message<{ cellCount: number; columnCount: number }>({
    en: (p, f) => `${f.count(p.cellCount, 'cell')} for ${f.count(p.columnCount, 'column')}`,
    zh: (p) => `单元格数为 ${p.cellCount}，而列数为 ${p.columnCount}`,
  }),
  duplicateOutputColumn: message<{ name: string }>({
    en: (p, f) => `columns must be unique, but ${f.quote(p.name)} occurs twice`,
    zh: (p, f) => `列名不能重复，但 ${f.quote(p.name)} 出现了两次`,
  }),
  rowNotInSheet: message({
    en: () =>
      'the row is not in the sheet at this position: rows must be in the order of table.batches(), and the workbook must not change after it is opened',
    zh: () => '工作表的此位置没有该行：行的顺序必须与 table.batches() 一致，且工作簿打开后不得更改',
  }),
});
