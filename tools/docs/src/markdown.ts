// The Markdown elements of the generated pages.

/** Formats `text` as inline code. */
export function formatCode(text: string): string {
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}

/** A table, or nothing if `rows` is empty. */
export function formatTable(header: readonly string[], rows: readonly string[][]): string {
  if (rows.length === 0) return '';
  const formatCell = (cell: string): string => cell.replace(/\s+/g, ' ').replaceAll('|', '\\|');
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.map(formatCell).join(' | ')} |`)
    .join('\n');
}

/** Joins the non-empty blocks of a page, below a notice that it is generated. */
export function formatPage(blocks: readonly string[]): string {
  const notice = '<!-- Generated from the code by `npm run docs`. Do not edit. -->';
  return `${[notice, ...blocks].filter(Boolean).join('\n\n')}\n`;
}
