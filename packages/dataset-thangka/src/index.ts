// The public interface of @fewlabel/dataset-thangka.
export { loadEvaluationSample, type SampleRow } from './bundled/evaluation-sample.js';
export { factsOf, loadKnowledgeBase, type Figure } from './bundled/knowledge-base.js';
export {
  loadExtractionSentences,
  loadWrittenExamples,
  type ExtractionSentence,
} from './bundled/written-sentences.js';
export { buildCorpus, type BuildOptions, type Corpus } from './corpus/build-corpus.js';
export { checkCorpusDestination } from './corpus/corpus-directory.js';
export type { Credit } from './corpus/credits.js';
export { writeCorpus, type CorpusSummary } from './corpus/write-corpus.js';
export type { ThangkaExample } from './examples/example.js';
export { findLabel, loadThangkaExamples } from './examples/load-examples.js';
export type { LoadOptions, ThangkaFile } from './examples/load-examples.js';
export { splitExamples, withoutLeaks, type SplitOptions } from './examples/split.js';
export { statisticsOf } from './examples/statistics.js';
export type { Counts, FileStatistics, Statistics } from './examples/statistics.js';
export { validateExamples, validateFiles } from './examples/validate.js';
export type { ValidateOptions, Validation, ValidationIssue } from './examples/validate.js';
export { LABELS, NO_RELATION, RELATIONS } from './relations.js';
export type { Label, Relation, RelationDefinition } from './relations.js';
export type { SourcedTriple, SourceName, ThangkaTriple } from './triples.js';
