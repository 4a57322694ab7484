// The example formats. To add one, implement `FormatDefinition` in a file of this directory, and
// list it twice below. Detection, the `format` option and error messages all follow from that.
import { brat } from './brat.js';
import { deepKe } from './deepke.js';
import { doccano } from './doccano.js';
import { docRed } from './docred.js';
import { fewRel } from './fewrel.js';
import { finRe } from './finre.js';
import type { FormatDefinition } from './format.js';
import { labelStudio } from './label-studio.js';
import { openNre } from './opennre.js';
import { semEval } from './semeval.js';
import { spErt } from './spert.js';
import { tacred } from './tacred.js';
import { casRel, duIe } from './triple-lists.js';

/** The values of the `format` option. */
export const EXAMPLE_FORMATS = [
  'opennre',
  'semeval',
  'tacred',
  'deepke',
  'finre',
  'doccano',
  'label-studio',
  'brat',
  'casrel',
  'duie',
  'spert',
  'fewrel',
  'docred',
] as const;

/** One of `EXAMPLE_FORMATS`. */
export type ExampleFormat = (typeof EXAMPLE_FORMATS)[number];

/** In detection order: the first match wins, so the most permissive format, `deepke`, is last. */
export const FORMAT_DEFINITIONS: Readonly<Record<ExampleFormat, FormatDefinition>> = {
  fewrel: fewRel,
  opennre: openNre,
  tacred,
  'label-studio': labelStudio,
  casrel: casRel,
  duie: duIe,
  docred: docRed,
  spert: spErt,
  doccano,
  brat,
  semeval: semEval,
  finre: finRe,
  deepke: deepKe,
};

export const DETECTION_ORDER = Object.keys(FORMAT_DEFINITIONS) as readonly ExampleFormat[];
