// Compiles a model's extractor.
import type { Engine, NamedValues } from '@fewlabel/nn-runtime';
import type { Encoder, TextTokenizer } from '@fewlabel/text-encoder';
import type { ClassList } from '../classifier/class-list.js';
import { pickHead } from '../review/head-update.js';
import { mergeParameters } from '../training/tuning.js';
import type { ExtractorState } from './extractor-state.js';
import { PairClasses } from './pair-classes.js';
import { SpanFinder } from './span-finder.js';
import type { TripleFinder } from './triple-finder.js';
import { TaggerFinder } from './version-1/tagger-finder.js';
import { WindowReader } from './version-1/window-reader.js';
import { WindowSplitter } from './windows.js';

export interface Extractor {
  readonly state: ExtractorState;
  readonly classes: PairClasses;
  readonly splitter: WindowSplitter;
  readonly finder: TripleFinder;
}

export interface ExtractorSource extends Encoder {
  readonly tokenizer: TextTokenizer;
  readonly maxTokens: number;
  readonly fallbackStart?: number;
  readonly classes: ClassList;
  /** The classifier's current softmax head, which reviews may replace. Default: the one in `weights`. */
  getSoftmaxHead?(): NamedValues;
}

async function compileFinder(
  engine: Engine,
  source: ExtractorSource,
  state: ExtractorState,
  classes: PairClasses,
): Promise<TripleFinder> {
  if ('adapters' in state)
    return new TaggerFinder(await WindowReader.compile(engine, source, state), classes);
  const weights = mergeParameters(source.weights, state.parameters ?? {});
  const getSharedHead = state.parameters ? undefined : source.getSoftmaxHead;
  return SpanFinder.compile(
    engine,
    { architecture: source.architecture, weights },
    { ...state, classes, getSoftmaxHead: getSharedHead ?? (() => pickHead(weights)) },
  );
}

export async function compileExtractor(
  engine: Engine,
  source: ExtractorSource,
  state: ExtractorState,
): Promise<Extractor> {
  const classes = new PairClasses(source.classes);
  return {
    state,
    classes,
    splitter: new WindowSplitter(source.tokenizer, source.maxTokens, source.fallbackStart),
    finder: await compileFinder(engine, source, state, classes),
  };
}
