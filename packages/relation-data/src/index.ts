// The public interface of @fewlabel/relation-data.
export { checkDestination, parseJsonAt } from '@fewlabel/table-io';

export { checkExamples, type CheckOptions } from './examples/check-examples.js';
export type { Entity, EntityInput, ExampleInput, RelationExample } from './examples/example.js';
export { createNoRelationPredicate, isNoRelation, labelKey } from './examples/labels.js';
export { splitAtEntities, type TextPiece } from './examples/split-at-entities.js';

export { readExampleFiles, readExamples } from './formats/read-examples.js';
export type { ExampleFile, ExampleFiles, ReadOptions } from './formats/read-examples.js';
export { EXAMPLE_FORMATS, type ExampleFormat } from './formats/registry.js';
export type { SkippedRow } from './formats/skipped-rows.js';
export { checkExamplesDestination, writeExamples } from './formats/write-examples.js';
export type { WriteExamplesOptions } from './formats/write-examples.js';

export { DocumentParser } from './documents/document-parser.js';
export { checkDocuments, findPageNumber } from './documents/document.js';
export type { DocumentInput, Documents, TextDocument } from './documents/document.js';
export { listDocumentFiles, readDocuments } from './documents/read-documents.js';
export type { DocumentOptions } from './documents/read-documents.js';
export { DOCUMENT_EXTENSIONS } from './documents/registry.js';

export { NameMatcher, type Match } from './text/name-matcher.js';
export { nameKey, tidyName } from './text/names.js';
export { scanSentences, splitSentences } from './text/sentences.js';
export type { Mention, Sentence, SentenceWithNames, SplitOptions } from './text/sentences.js';
export { splitWords, type Word } from './text/words.js';

export { entityId, EntityIndex } from './knowledge/entity-index.js';
export type { EntityCandidates, IndexedEntity } from './knowledge/entity-index.js';
export { entitiesOf, relationTypesOf } from './knowledge/from-examples.js';
export { listOption } from './knowledge/records.js';
export type { EntityRecord, RelationTypes, Triple } from './knowledge/records.js';
export { readEntities, readRelationTypes, readTriples } from './knowledge/read-knowledge.js';
export { readRelationDescriptions } from './knowledge/read-knowledge.js';
export type { RelationDescription } from './knowledge/records.js';
export { TypeRules } from './knowledge/type-rules.js';
export { writeEntities, writeTriples } from './knowledge/write-knowledge.js';

export { labelTexts } from './distant/label-texts.js';
export type {
  DistantExample,
  LabelCounts,
  Labelling,
  LabelOptions,
} from './distant/label-texts.js';

export type { Evidence, GraphEntity, GraphTriple, KnowledgeGraph } from './graph/graph.js';
export type { TripleStatus } from './graph/graph.js';
export { textMarker, type MarkedPassage } from './graph/marked-text.js';
export { checkGraphDestination, writeGraph, type GraphOptions } from './graph/write-graph.js';

export { readDecisions, writeDecisions, type DecisionRow } from './project-graph/decision-files.js';
export { graphDecisionSchema } from './project-graph/decisions.js';
export type { DecisionRecord, GraphDecision } from './project-graph/decisions.js';
export type { GraphSource, SourceDescription } from './project-graph/document-store.js';
export type { GraphExtraction, GraphExtractionOptions } from './project-graph/extract-documents.js';
export { getMentionKey } from './examples/example.js';
export { mergeGoldRows } from './project-graph/gold-rows.js';
export { ProjectGraph } from './project-graph/project-graph.js';
export type { DecisionResult, GraphStatus } from './project-graph/project-graph.js';
export type { EntityDetails, EntitySummary, GraphCounts } from './project-graph/queries.js';
export type { ReviewedTriple, TripleFilter, TripleQuery } from './project-graph/queries.js';
export type { GraphSentence, SentencePage, SentenceQuery } from './project-graph/sentences.js';

export { LIMITS } from './input/limits.js';
export type { ColumnOptions, LayoutOptions } from './input/named-rows.js';
export type { WriteOptions } from './output.js';
