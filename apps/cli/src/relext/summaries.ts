// The relext commands' results, as text.
import type { LabelCounts } from '@fewlabel/relation-data';
import type {
  EvaluationResult,
  Extraction,
  ExtractionEvaluation,
  JudgedExample,
  PredictedExample,
  RelationEvaluation,
  RelationModel,
  TrainingPlan,
  TripleScores,
  VerdictCounts,
} from '@fewlabel/relext-nt';
import { alignColumns, formatCount, formatPercent } from '../format.js';
import { describeConfusion, describeLabels, describeMistakes } from '../scores.js';
import { formatDuration } from '../terminal.js';

const MAX_LISTED_VERDICTS = 8;
const [MAX_LISTED_RELATIONS, MAX_LISTED_TRIPLES] = [30, 15];

function describeScores({
  microF1,
  macroF1,
  accuracy,
  officialF1,
  interval,
}: RelationEvaluation): string {
  const official =
    officialF1 === undefined ? '' : `\nOfficial SemEval F1: ${(100 * officialF1).toFixed(2)}%`;
  const range = interval
    ? `\n95% interval of micro-F1: ${formatPercent(interval.lower)} to ${formatPercent(interval.upper)}`
    : '';
  return `micro-F1 ${formatPercent(microF1)} and macro-F1 ${formatPercent(macroF1)} without "no relation"; accuracy ${formatPercent(accuracy)}${range}${official}`;
}

function describeCounts({ kept, relabelled, dropped }: VerdictCounts): string {
  return `Denoising kept ${formatCount(kept, 'row')}, relabelled ${relabelled.toLocaleString('en')} and dropped ${dropped.toLocaleString('en')}.`;
}

export function describePlan({
  encoder,
  encoderLayers,
  tunedLayers,
  epochs,
  seconds,
}: TrainingPlan): string {
  return `Tuning ${tunedLayers} of ${formatCount(encoderLayers, 'layer')} of ${encoder} for ${formatCount(epochs, 'epoch')}. Expect about ${formatDuration(seconds)} on this CPU.`;
}

function describeTripleScores({
  precision,
  recall,
  f1,
  correct,
  extracted,
  expected,
}: TripleScores): string {
  return `exact-triple precision ${formatPercent(precision)}, recall ${formatPercent(recall)} and F1 ${formatPercent(f1)} (${correct.toLocaleString('en')} correct of ${extracted.toLocaleString('en')} extracted and ${expected.toLocaleString('en')} labelled)`;
}

function describeExtractor({ extraction }: RelationModel['training']): string[] {
  if (!extraction) return [];
  const { sentences, knownEntities, heldOut, calibrated, minConfidence } = extraction;
  const threshold = calibrated
    ? `Its confidences are calibrated on held-out sentences, and its threshold is ${minConfidence}.`
    : `Too few sentences were held out to calibrate its confidences, so its threshold is ${minConfidence}.`;
  return [
    `For extract, it learned to find names in ${formatCount(sentences, 'sentence')}, and knows ${formatCount(knownEntities, 'name')}.\n${threshold}`,
    heldOut
      ? `From ${formatCount(heldOut.sentences, 'held-out sentence')} as raw text: ${describeTripleScores(heldOut)}`
      : '',
  ];
}

export function describeExtractionEvaluation(evaluation: ExtractionEvaluation): string[] {
  const { sentences, minConfidence, relations, excluded } = evaluation;
  const lines = relations
    .slice(0, MAX_LISTED_RELATIONS)
    .map(({ relation, support, precision, recall, f1 }) => [
      relation,
      support,
      ...[precision, recall, f1].map(formatPercent),
    ]);
  return [
    excluded.trained > 0
      ? `Excluded ${formatCount(excluded.trained, 'row')} of sentences that the model was trained on.`
      : '',
    `From ${formatCount(sentences, 'sentence')} at a threshold of ${minConfidence}: ${describeTripleScores(evaluation)}`,
    alignColumns([['relation', 'triples', 'precision', 'recall', 'F1'], ...lines], [1, 2, 3, 4]),
    lines.length < relations.length ? `--json lists all ${relations.length} relations.` : '',
  ];
}

export function describeTraining({ training, relations }: RelationModel): string[] {
  const { encoder, recipe, goldRows, distantRows, denoising, heldOut } = training;
  const kind = goldRows > 0 ? 'gold' : 'distant';
  const caveat =
    goldRows > 0
      ? ''
      : '\nTheir entity pairs were not trained on, but their labels are noisy. Evaluate on checked examples for the true score.';
  return [
    `Trained ${encoder} by the ${recipe} recipe on ${goldRows.toLocaleString('en')} gold and ${formatCount(distantRows, 'distant row')}, with ${relations.length} relations.`,
    denoising ? describeCounts(denoising) : '',
    denoising?.dropped && recipe === 'default'
      ? 'Training used the class probabilities of every distant row, including the dropped ones.'
      : '',
    ...(heldOut
      ? [
          `On ${formatCount(heldOut.rows, `held-out ${kind} row`)}: ${describeScores(heldOut)}${caveat}`,
          describeLabels(heldOut, 'relation'),
          describeMistakes(heldOut),
        ]
      : []),
    ...describeExtractor(training),
  ];
}

export function describeEvaluation(evaluation: EvaluationResult): string[] {
  const { trained, unlabelled } = evaluation.excluded;
  return [
    trained > 0 ? `Excluded ${formatCount(trained, 'row')} that the model was trained on.` : '',
    unlabelled > 0 ? `Excluded ${formatCount(unlabelled, 'prediction')} without a true label.` : '',
    `On ${formatCount(evaluation.rows, 'row')}: ${describeScores(evaluation)}`,
    describeLabels(evaluation, 'relation'),
    describeConfusion(evaluation),
    describeMistakes(evaluation),
  ];
}

export function describeDenoising(counts: VerdictCounts, rows: readonly JudgedExample[]): string[] {
  const worst = rows
    .filter(({ verdict }) => verdict !== 'kept')
    .sort((a, b) => a.score - b.score)
    .slice(0, MAX_LISTED_VERDICTS);
  const lines = worst.map(({ line = '', h, t, given, suggested, score }) => [
    line,
    h.name,
    t.name,
    given,
    suggested,
    formatPercent(score),
  ]);
  return [
    describeCounts(counts),
    lines.length > 0
      ? `The least probable labels:\n${alignColumns([['line', 'head', 'tail', 'given', 'suggested', 'score'], ...lines], [0, 5])}`
      : '',
  ];
}

export function describePredictions(rows: readonly PredictedExample[]): string {
  const lines = rows.map(({ id, line = '', h, t, relation, otherRelations, confidence }) => [
    id ?? line,
    h.name,
    otherRelations ? `${relation}; ${otherRelations}` : relation,
    t.name,
    formatPercent(confidence),
  ]);
  return alignColumns([['row', 'head', 'relation', 'tail', 'confidence'], ...lines], [4]);
}

export function describeLabelling(counts: LabelCounts): string[] {
  const { documents, sentences, triples, matchedTriples, relations } = counts;
  const listed = relations.toSorted((a, b) => b.rows - a.rows).slice(0, MAX_LISTED_RELATIONS);
  const lines = listed.map(({ relation, rows }) => [relation, rows.toLocaleString('en')]);
  return [
    `Read ${formatCount(sentences, 'sentence')} in ${formatCount(documents, 'document')}, and found ${matchedTriples.toLocaleString('en')} of ${formatCount(triples, 'triple')} in them.`,
    alignColumns([['relation', 'rows'], ...lines], [1]),
    listed.length < relations.length ? `--json lists all ${relations.length} relations.` : '',
  ];
}

export function describeExtraction({ documents, sentences, triples }: Extraction): string[] {
  const lines = triples
    .slice(0, MAX_LISTED_TRIPLES)
    .map(({ head, relation, tail, confidence, evidence }) => [
      head.name,
      relation,
      tail.name,
      formatPercent(confidence),
      evidence.length,
    ]);
  return [
    `Read ${formatCount(sentences, 'sentence')} in ${formatCount(documents, 'document')}, and found ${formatCount(triples.length, 'triple')}.${triples.length > lines.length ? ' The most confident:' : ''}`,
    lines.length > 0
      ? alignColumns([['head', 'relation', 'tail', 'confidence', 'sentences'], ...lines], [3, 4])
      : 'A lower --min-confidence, or more names in --entities, may find some.',
  ];
}
