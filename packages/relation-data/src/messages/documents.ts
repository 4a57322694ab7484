// Messages about documents and their files.
import { message, type Message } from '@fewlabel/core/messages';

export const documentMessages = {
  invalidPageOffsets: message({
    en: () => '"pageOffsets" must be an array of integers from 0, in ascending order',
    zh: () => '"pageOffsets" 必须是按升序排列的非负整数数组',
  }),
  scannedPdf: message<{ pageCount: number }>({
    en: (p, f) =>
      `the PDF has no text layer on its ${f.count(p.pageCount, 'page')}, so it is probably a scan. Add one with an OCR program, such as OCRmyPDF`,
    zh: (p, f) =>
      `该 PDF 的 ${f.number(p.pageCount)} 页没有文本层，可能是扫描件。请先用 OCR 程序（如 OCRmyPDF）添加文本层`,
  }),
  undecodablePdf: message({
    en: () =>
      "the PDF's fonts do not map to Unicode, so its text layer is unreadable. Export it again, or replace the layer with an OCR program",
    zh: () => '该 PDF 的字体无法映射到 Unicode，文本层不可读。请重新导出，或用 OCR 程序替换文本层',
  }),
  pagesWithoutText: message<{ pages: readonly number[] }>({
    en: (p, f) =>
      `no readable text layer on ${p.pages.length > 1 ? 'pages' : 'page'} ${f.list(p.pages.map(String), 12)}. A scanned page needs OCR`,
    zh: (p, f) => `第 ${f.list(p.pages.map(String), 12)} 页没有可读的文本层。扫描页需要先做 OCR`,
  }),
  encryptedPdf: message({
    en: () => 'the PDF requires a password. Save a copy without one',
    zh: () => '该 PDF 需要密码。请另存一份没有密码的副本',
  }),
  compoundFileDocx: message({
    en: () =>
      'the file is password-protected, or is a Word 97-2003 document. Save it as DOCX without a password',
    zh: () => '该文件有密码保护，或是 Word 97-2003 文档。请另存为没有密码的 DOCX',
  }),
  corruptDocument: message<{ format: string; reason: string }>({
    en: (p) => `the file is not valid ${p.format}: ${p.reason}`,
    zh: (p) => `文件不是有效的 ${p.format}：${p.reason}`,
  }),
  documentWithoutText: message({
    en: () => 'the document has no text',
    zh: () => '文档中没有文本',
  }),
  parserTimeout: message<{ seconds: number }>({
    en: (p) => `parsing exceeded the time limit of ${p.seconds} seconds. Split the document`,
    zh: (p) => `解析时间超过上限 ${p.seconds} 秒。请拆分该文档`,
  }),
  parserOutOfMemory: message<{ megabytes: number }>({
    en: (p, f) =>
      `parsing exceeded the limit of ${f.number(p.megabytes)} MB of memory. Split the document`,
    zh: (p, f) => `解析所需内存超过上限 ${f.number(p.megabytes)} MB。请拆分该文档`,
  }),
  noDocumentsInDirectory: message<{ extensions: readonly string[] }>({
    en: (p, f) => `the directory has no file with the extension ${f.choices(p.extensions)}`,
    zh: (p, f) => `目录中没有扩展名为 ${f.choices(p.extensions)} 的文件`,
  }),
  unsupportedFilesSkipped: message<{ files: readonly string[]; fileCount: number }>({
    en: (p, f) =>
      `skipped ${f.count(p.fileCount, 'file')} with an unsupported extension: ${p.files.join(', ')}${p.fileCount > p.files.length ? ', …' : ''}`,
    zh: (p, f) =>
      `已跳过 ${f.number(p.fileCount)} 个扩展名不受支持的文件：${p.files.join('、')}${p.fileCount > p.files.length ? ' 等' : ''}`,
  }),
  unreadableDirectory: message<{ reason: string }>({
    en: (p) => `cannot list the directory: ${p.reason}`,
    zh: (p) => `无法列出目录：${p.reason}`,
  }),
  fileWarning: message<{ file: string; warning: Message }>({
    en: (p, f) => `${p.file}: ${f.message(p.warning)}`,
    zh: (p, f) => `${p.file}：${f.message(p.warning)}`,
  }),
  inputSkipped: message<{ reason: Message }>({
    en: (p, f) => `skipped ${f.message(p.reason)}`,
    zh: (p, f) => `已跳过 ${f.message(p.reason)}`,
  }),
};
