// Escapes labels and file names for HTML, SVG and subtitles.

export function collapseWhitespace(text: string): string {
  return text.replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ');
}

/** For the content of an HTML or SVG element, or a WebVTT cue. */
export function escapeMarkup(text: string): string {
  return collapseWhitespace(text)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
