// Extracts the visible paragraphs of HTML. Markdown and DOCX are converted to HTML and end here too.
import { Parser } from 'htmlparser2';
import { checkLimit } from '../../input/limits.js';
import { getTokenSeparator } from '../../text/words.js';

interface OpenElement {
  readonly isExcluded: boolean;
  readonly isPreformatted: boolean;
  readonly isSuperscript: boolean;
  readonly isFragmentLink: boolean;
}

const parseTagList = (names: string): Set<string> => new Set(names.split(' '));

/** Elements whose content is code, metadata, a control, navigation, a ruby annotation or a deletion. */
const EXCLUDED_TAGS = parseTagList(
  'audio button canvas datalist del iframe nav noembed noframes noscript object rp rt s script select strike style svg template textarea title video xml annotation annotation-xml',
);
const BLOCK_TAGS = parseTagList(
  'address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table td th tr ul',
);
const HIDDEN_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const INVISIBLE_CHARACTERS = /[\u00AD\u200B\u2060\uFEFF]/g;

/** Stands for `<br>` until white space is collapsed. It is a noncharacter, so no text contains it. */
const LINE_BREAK = '\uFDEF';

const ROOT: OpenElement = {
  isExcluded: false,
  isPreformatted: false,
  isSuperscript: false,
  isFragmentLink: false,
};

function createElement(
  tag: string,
  attributes: Readonly<Record<string, string | undefined>>,
  parent: OpenElement,
): OpenElement {
  const isSuperscript = parent.isSuperscript || tag === 'sup';
  const isFragmentLink =
    parent.isFragmentLink || (tag === 'a' && attributes.href?.startsWith('#') === true);
  const isFootnoteMark = isSuperscript && isFragmentLink;
  const isCodeBlock = parent.isPreformatted && tag === 'code';
  // A page may hide its body until a script runs.
  const isHidden =
    tag !== 'html' &&
    tag !== 'body' &&
    (![undefined, 'until-found'].includes(attributes.hidden) ||
      HIDDEN_STYLE.test(attributes.style ?? ''));
  return {
    isExcluded:
      parent.isExcluded || EXCLUDED_TAGS.has(tag) || isHidden || isFootnoteMark || isCodeBlock,
    isPreformatted: parent.isPreformatted || tag === 'pre',
    isSuperscript,
    isFragmentLink,
  };
}

/** A run of white space becomes one space, or nothing if it is a line break within Chinese text. */
function collapseWhiteSpace(line: string): string {
  const trimmed = line.trim();
  return trimmed.replace(/[^\S\u3000]{2,}|[^\S \u3000]/g, (run, offset: number) => {
    if (!run.includes('\n')) return ' ';
    const end = offset + run.length;
    const before = trimmed.slice(Math.max(offset - 2, 0), offset);
    return getTokenSeparator(before, trimmed.slice(end, end + 2));
  });
}

/** Each block element, such as a heading, a list item or a table cell, gives one paragraph. */
export function extractParagraphs(html: string, file: string): string[] {
  const paragraphs: string[] = [];
  const stack = [ROOT];
  const getCurrentElement = (): OpenElement => stack.at(-1) ?? ROOT;
  let pendingText = '';
  const endParagraph = (): void => {
    const lines = pendingText.replace(INVISIBLE_CHARACTERS, '').split(LINE_BREAK);
    const paragraph = lines.map(collapseWhiteSpace).join('\n').trim();
    if (paragraph !== '') paragraphs.push(paragraph);
    pendingText = '';
  };
  new Parser({
    onopentag(tag, attributes) {
      const parent = getCurrentElement();
      checkLimit('htmlDepth', stack.push(createElement(tag, attributes, parent)) - 1, { file });
      if (parent.isExcluded) return;
      if (BLOCK_TAGS.has(tag)) endParagraph();
      else if (tag === 'br') pendingText += LINE_BREAK;
    },
    ontext(text) {
      const { isExcluded, isPreformatted } = getCurrentElement();
      if (!isExcluded) pendingText += isPreformatted ? text.replaceAll('\n', LINE_BREAK) : text;
    },
    onclosetag(tag) {
      stack.pop();
      if (BLOCK_TAGS.has(tag) && !getCurrentElement().isExcluded) endParagraph();
    },
  }).end(html);
  endParagraph();
  return paragraphs;
}
