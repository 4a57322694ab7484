// The public interface of @fewlabel/text-encoder.
export {
  declareEncoderInputs,
  DENSE_LAYERS,
  EncoderPass,
  PASSAGE_INPUTS,
  truncateEncoder,
  type Architecture,
  type Encoder,
} from './bert.js';
export { DEFAULT_ENCODERS, defaultEncoderFor } from './default-encoder.js';
export { addFallbackTokens, encodeWithFallback } from './fallback-tokens.js';
export { encodeTokens, type EncodedText } from './encode-tokens.js';
export {
  batchByPassageLength,
  MAX_BATCH_TOKENS,
  packPassages,
  type PackedPassages,
  type Passage,
} from './packing.js';
export type { PoolingMode } from './pooling.js';
export { loadPretrained, readEncoderSize, type Pretrained } from './pretrained.js';
export {
  loadSentenceEncoder,
  type SentenceEncoder,
  type SentenceEncoderOptions,
} from './sentence-encoder.js';
export { chooseStaticEncoder, type StaticEncoderChoice } from './static-encoder.js';
export { TextTokenizer } from './tokenizer.js';
