// Extracts the paragraphs of Markdown: CommonMark with tables, front matter, footnotes and wiki links.
import MarkdownIt from 'markdown-it';
import { checkLimit, LIMITS } from '../../input/limits.js';
import { extractParagraphs } from './html.js';

/** YAML must start with a key or a comment, since `---` is also a thematic break. */
const FRONT_MATTER =
  /^\s*(?:---[ \t]*\n(?=\s*(?:[^\s:]+(?: [^\s:]+){0,3} ?:|#))[^]*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n[^]*?\n\+\+\+)[ \t]*(?:\n|$)/;
const FOOTNOTE_DEFINITION = /^\[\^[^\s\]]{1,100}\]:[ \t]*/gm;
const FOOTNOTE_REFERENCE = /\[\^[^\s\]]{1,100}\]/g;
const WIKI_LINK = /\[\[(?:[^[\]|\n]{1,200}\|)?([^[\]\n]{1,200})\]\](?![(:])/g;
const TASK_OR_ALERT_MARKER = /^\[(?:[ xX]|![A-Za-z]+)\]\s+/;

/** CommonMark leaves `**` in place between punctuation and a Chinese character. */
const UNPARSED_STRONG_EMPHASIS = /\*\*(?=\S)([^*\n]{1,200})\*\*/g;

// markdown-it drops content deeper than maxNesting, so that level is reported as an error.
const parser = new MarkdownIt({ html: true, maxNesting: LIMITS.markdownDepth + 2 });

export function extractMarkdownParagraphs(markdown: string, file: string): string[] {
  const body = markdown
    .replace(/\r\n?/g, '\n')
    .replace(FRONT_MATTER, '')
    .replace(FOOTNOTE_DEFINITION, '\n')
    .replace(FOOTNOTE_REFERENCE, '')
    .replace(WIKI_LINK, '$1');
  const tokens = parser.parse(body, {});
  for (const token of tokens) {
    checkLimit('markdownDepth', token.level, { file });
    // Chinese paragraphs are often indented, which makes them code blocks.
    if (token.type === 'code_block' && /。\s*$/.test(token.content.slice(-10))) {
      token.type = 'html_block';
      token.content = parser.render(token.content.replace(/^[ \t]+/gm, ''));
    }
  }
  return extractParagraphs(parser.renderer.render(tokens, parser.options, {}), file).map((text) =>
    text.replace(TASK_OR_ALERT_MARKER, '').replace(UNPARSED_STRONG_EMPHASIS, '$1'),
  );
}
