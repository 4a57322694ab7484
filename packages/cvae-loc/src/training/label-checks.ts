// Finds labels that cannot be learned from how they co-occur in the examples.
import { FewlabelError, type Message } from '@fewlabel/core';
import { messages } from '../messages.js';

const MIN_EXAMPLES = 3;

export interface LabelCheck {
  readonly labels: readonly { readonly label: string; readonly examples: number }[];
  readonly inseparable: readonly (readonly string[])[];
  readonly warnings: readonly Message[];
}

/** Throws if a label has no example, or if every bag has every label. */
export function checkLabels(
  labels: readonly string[],
  bags: readonly { readonly labels: readonly number[] }[],
): LabelCheck {
  const bagsByLabel = labels.map((_, label) =>
    [...bags.keys()].filter((i) => bags[i].labels.includes(label)),
  );
  const filterLabels = (predicate: (bagIndices: number[], label: number) => boolean): string[] =>
    labels.filter((_, i) => predicate(bagsByLabel[i], i));
  const unseen = filterLabels(({ length }) => length === 0);
  if (unseen.length > 0)
    throw new FewlabelError('INVALID_DATA', messages.noUsableExample({ labels: unseen }));
  const ubiquitous = filterLabels(({ length }) => length === bags.length);
  if (ubiquitous.length === labels.length) {
    const detail =
      labels.length > 1
        ? messages.allLabelsCooccur({ labels })
        : messages.onlyLabelInEveryExample({ label: labels[0] });
    throw new FewlabelError('INVALID_DATA', detail);
  }
  const keys = bagsByLabel.map(String);
  const inseparable = [...new Set(keys)]
    .map((key) => filterLabels((_, i) => keys[i] === key))
    .filter((group) => group.length > 1);
  const impliedWarnings = labels.flatMap((label, i) => {
    const bagIndices = bagsByLabel[i];
    const impliedLabels = filterLabels(
      ({ length }, j) =>
        length > bagIndices.length &&
        length < bags.length &&
        bagIndices.every((bag) => bags[bag].labels.includes(j)),
    );
    return impliedLabels.length > 0 ? messages.labelImpliesOthers({ label, impliedLabels }) : [];
  });
  const rare = filterLabels(({ length }) => length < MIN_EXAMPLES);
  return {
    labels: labels.map((label, i) => ({ label, examples: bagsByLabel[i].length })),
    inseparable,
    warnings: [
      ...inseparable.map((group) => messages.labelsCooccur({ labels: group })),
      ...ubiquitous.map((label) => messages.labelInEveryExample({ label })),
      ...impliedWarnings,
      ...(rare.length > 0 ? [messages.fewExamples({ labels: rare, minimum: MIN_EXAMPLES })] : []),
    ],
  };
}
