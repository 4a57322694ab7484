// Gold and distant examples as one indexed list.
import { FewlabelError } from '@fewlabel/core';
import { getMentionKey, createNoRelationPredicate } from '@fewlabel/relation-data';
import type { ExampleInput, RelationExample } from '@fewlabel/relation-data';
import { checkNegativeLabels, ClassList } from '../classifier/class-list.js';
import { messages } from '../messages.js';
import { checkResultRows, getTrueLabel, isStillDropped } from '../review/result-rows.js';

/** The examples to train on or to denoise. */
export interface RelationData {
  /** Examples that a person has checked. */
  readonly gold?: readonly ExampleInput[];
  /** Examples that were labelled automatically. */
  readonly distant?: readonly ExampleInput[];
}

export interface TrainingSet {
  /** The gold examples, then the distant ones. */
  readonly examples: readonly RelationExample[];
  readonly goldCount: number;
  /** Rows excluded because their verdict is "dropped". */
  readonly skippedCount: number;
  /** Gold rows excluded because their only label is a prediction. */
  readonly predictedCount: number;
  readonly classes: ClassList;
  /** The class index of each example. */
  readonly labels: readonly number[];
}

interface JoinOptions {
  /** Whether to omit dropped rows, and distant rows that a gold row corrects. */
  readonly skipDropped?: boolean;
  readonly negativeLabels?: readonly string[];
}

/** Omits the distant rows whose mentions the gold rows label otherwise. */
function omitCorrectedRows(
  distant: readonly RelationExample[],
  gold: readonly RelationExample[],
): RelationExample[] {
  const goldByMentions = Map.groupBy(gold, getMentionKey);
  return distant.filter(
    (row) =>
      goldByMentions.get(getMentionKey(row))?.some(({ relation }) => relation === row.relation) ??
      true,
  );
}

export function joinExamples(
  data: RelationData,
  { skipDropped = false, negativeLabels = [] }: JoinOptions = {},
): TrainingSet {
  if (Object.keys(data ?? {}).some((key) => key !== 'gold' && key !== 'distant'))
    throw new FewlabelError('INVALID_DATA', messages.invalidDataKeys());
  const sources = [data?.gold, data?.distant].map((examples = []) => checkResultRows(examples));
  const [goldRows, distant] = sources.map((source) =>
    source.filter((example) => !(skipDropped && isStillDropped(example))),
  );
  const gold = goldRows.flatMap((example): RelationExample | [] => {
    const relation = getTrueLabel(example);
    return relation === undefined ? [] : { ...example, relation };
  });
  const predictedCount = goldRows.length - gold.length;
  const examples = [...gold, ...(skipDropped ? omitCorrectedRows(distant, gold) : distant)];
  if (examples.length === 0 && predictedCount > 0)
    throw new FewlabelError(
      'INVALID_DATA',
      messages.goldPredictionsExcluded({ rowCount: predictedCount }),
    );
  if (examples.length === 0) throw new FewlabelError('INVALID_DATA', messages.noTrainingExamples());
  const originalLabels = examples.map(({ relation }) => relation as string);
  checkNegativeLabels(negativeLabels, originalLabels);
  // A distant "no relation" label is mapped to the gold one. Two such labels in one source remain two classes.
  const isNoRelation = createNoRelationPredicate(negativeLabels);
  const goldLabels = new Set(originalLabels.slice(0, gold.length));
  const goldNegative = [...goldLabels].find((label) => isNoRelation(label));
  const labels = originalLabels.map((label) =>
    goldNegative !== undefined && !goldLabels.has(label) && isNoRelation(label)
      ? goldNegative
      : label,
  );
  const classes = ClassList.fromLabels(labels, negativeLabels);
  return {
    examples,
    goldCount: gold.length,
    skippedCount: sources.flat().length - goldRows.length - distant.length,
    predictedCount,
    classes,
    labels: labels.map((label) => classes.findIndex(label)),
  };
}
