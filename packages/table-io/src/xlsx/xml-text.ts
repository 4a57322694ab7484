// Escapes text for a workbook's XML, and back.

const ENTITIES: Readonly<Record<string, string>> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
};

/** Decodes XML entities (saxen's decoder breaks emoji) and line ends. */
export function decodeXml(raw: string): string {
  if (!/[&\r]/.test(raw)) return raw;
  return raw
    .replace(/\r\n?/g, '\n')
    .replace(/&(?:#(x[\da-fA-F]+|\d+)|(amp|lt|gt|quot|apos));/g, (_, code, name) =>
      code ? String.fromCodePoint(Number(`0${code}`)) : ENTITIES[name],
    );
}

/** Decodes Excel's `_x000D_` notation for characters that XML cannot hold. */
export function decodeCellText(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

export function encodeCellText(text: string): string {
  return text.replace(/[&<>]|_(?=x[\da-fA-F]{4})|[^\t\n -\uFFFD]/g, (character) => {
    const code = character.charCodeAt(0);
    if ('&<>'.includes(character)) return `&#${code};`;
    return `_x${code.toString(16).toUpperCase().padStart(4, '0')}_`;
  });
}

/** Escapes text for a double-quoted attribute. */
export function encodeAttribute(text: string): string {
  return encodeCellText(text).replace(/["\t\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}
