// Encodes examples for the network of a representation.
import type { RelationExample } from '@fewlabel/relation-data';
import type { TextTokenizer } from '@fewlabel/text-encoder';
import type { ClassList } from './classifier/class-list.js';
import { MarkedPairNetwork } from './classifier/network.js';
import { PairEncoder, type Representation } from './classifier/pair-encoder.js';
import type { PairNetwork } from './classifier/pair-network.js';
import { SpanNetwork } from './extraction/span-network.js';
import { WindowSplitter } from './extraction/windows.js';

export interface NetworkSettings {
  readonly representation: Representation;
  readonly tokenizer: TextTokenizer;
  readonly maxTokens: number;
  /** From `addFallbackTokens`, if the encoder has them. */
  readonly fallbackStart?: number;
  readonly classes: ClassList;
  /** Whether the softmax head has phrase columns. Default: false. */
  readonly hasPhrases?: boolean;
  /** The entity types to learn. Only training reads them. */
  readonly entityTypes?: readonly string[];
}

export function createNetwork(
  examples: readonly RelationExample[],
  {
    representation,
    tokenizer,
    maxTokens,
    fallbackStart,
    classes,
    entityTypes,
    hasPhrases,
  }: NetworkSettings,
): PairNetwork {
  if (representation === 'spans') {
    const splitter = new WindowSplitter(tokenizer, maxTokens, fallbackStart);
    return new SpanNetwork(examples, splitter, classes, entityTypes ?? [], hasPhrases ?? false);
  }
  const encoder = new PairEncoder(tokenizer, representation, maxTokens);
  const pairs = examples.map((example) => encoder.encode(example));
  return new MarkedPairNetwork(pairs, classes.names.length);
}
