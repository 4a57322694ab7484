// Builds the bytes of synthetic PDF and DOCX files.
import { buffer } from 'node:stream/consumers';
import { deflateSync } from 'node:zlib';
import yazl from 'yazl';

/** Draws one string. Chinese uses a font that is not embedded, with a predefined character map. */
export function drawText(text: string, y: number, x = 72, size = 10): string {
  const hex = Buffer.from(text, 'utf16le').swap16().toString('hex');
  const [font, string] = /\p{sc=Han}/u.test(text) ? ['F2', `<${hex}>`] : ['F1', `(${text})`];
  return `BT /${font} ${size} Tf ${x} ${y} Td ${string} Tj ET\n`;
}

export const drawLines = (lines: string[], y = 700, x = 72) =>
  lines.map((line, index) => drawText(line, y - 12 * index, x)).join('');

/** Each page is a content stream. A buffer is already compressed. */
export function buildPdf(pages: (string | Buffer)[], { catalog = '', trailer = '' } = {}): Buffer {
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>',
    `<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[
      <</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/DW 1000
      /CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>
      /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>`,
    ...pages.flatMap((page, index) => {
      const stream = (typeof page === 'string' ? deflateSync(page) : page).toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents ${6 + 2 * index} 0 R/Resources<</Font<</F1 3 0 R/F2 4 0 R>>>>>>`,
        `<</Length ${stream.length}/Filter/FlateDecode>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let pdf = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${pdf.length}\n%%EOF`;
  return Buffer.from(pdf + table + end, 'latin1');
}

export const wrapPart = (root: string, content: string) =>
  `<w:${root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${content}</w:${root}>`;
export const createRun = (text: string) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const createParagraph = (...runs: string[]) => `<w:p>${runs.join('')}</w:p>`;

export async function buildDocx(body: string, otherParts: Record<string, string> = {}) {
  const parts = {
    'word/document.xml': wrapPart('document', `<w:body>${body}</w:body>`),
    ...otherParts,
  };
  const archive = new yazl.ZipFile();
  for (const [name, content] of Object.entries(parts))
    archive.addBuffer(Buffer.from(content), name, { compressionLevel: 1 });
  archive.end();
  return buffer(archive.outputStream);
}
