// Reads the TEI edition of Ding Fubao's dictionary.
import { FewlabelError } from '@fewlabel/core';
import { parseXml, XmlElement, XmlError, XmlText, type XmlNode } from '@rgrove/parse-xml';
import { messages } from '../messages.js';
import { createSourceError, readSource } from './read-source.js';

/** One meaning of a headword. */
export interface Sense {
  /** The entry's index in the file, and the sense's index in the entry, both from 1. */
  readonly entry: number;
  readonly sense: number;
  readonly headword: string;
  readonly definition: string;
}

/** Editors' notes, and the readings that they corrected. */
const EXCLUDED_ELEMENTS = new Set(['note', 'sic', 'orig']);
/** Replaces a glyph that is not in Unicode. */
const MISSING_GLYPH = '〓';

function getText(node: XmlNode): string {
  if (node instanceof XmlText) return node.text;
  if (!(node instanceof XmlElement) || EXCLUDED_ELEMENTS.has(node.name)) return '';
  return node.name === 'g' ? MISSING_GLYPH : node.children.map(getText).join('');
}

/** The outermost elements with that name. */
function findElements(name: string, nodes: readonly XmlNode[]): XmlElement[] {
  return nodes.flatMap((node) => {
    if (!(node instanceof XmlElement)) return [];
    return node.name === name ? [node] : findElements(name, node.children);
  });
}

function getFirstText(name: string, parent: XmlElement): string {
  const [element] = findElements(name, parent.children);
  return element ? getText(element).trim() : '';
}

function collectSenses(xml: string): Sense[] {
  return findElements('entry', parseXml(xml).children)
    .flatMap((entry, entryIndex) =>
      findElements('sense', entry.children).map((sense, senseIndex) => ({
        entry: entryIndex + 1,
        sense: senseIndex + 1,
        headword: getFirstText('form', entry),
        definition: getFirstText('def', sense),
      })),
    )
    .filter(({ headword, definition }) => headword && definition);
}

function parseDictionary(xml: string, file: string): Sense[] {
  try {
    return collectSenses(xml);
  } catch (cause) {
    // The parser and the walk over its tree both recurse, and either may overflow the stack.
    if (cause instanceof RangeError)
      throw new FewlabelError('LIMIT_EXCEEDED', messages.xmlTooDeep(), { file });
    if (!(cause instanceof XmlError)) throw cause;
    throw createSourceError(
      messages.invalidXml({ parserMessage: cause.message.split('\n')[0] }),
      file,
      cause,
    );
  }
}

export async function readDictionary(file: string): Promise<Sense[]> {
  const senses = parseDictionary(await readSource(file), file);
  if (senses.length > 0) return senses;
  throw createSourceError(messages.notTeiDictionary(), file);
}
