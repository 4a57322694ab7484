// Detects a wrong label column, and labels that need a separator.
import { FewlabelError, type ErrorLocation, type Message } from '@fewlabel/core';
import { MAX_LABELS } from '@fewlabel/os-elm';
import { messages } from '../messages/index.js';
import { normalizeCategory, splitLabels, unescapeSeparator } from './labels.js';

/** As the option `multiLabel` takes them. */
const SEPARATORS = [';', '|', '、', '\\n', ','];
const PLACEHOLDER = /^(?:n\/a|null|nan|tbd|[-?]+)$/i;

export function checkLabelCount(labels: Iterable<string>, location?: ErrorLocation): void {
  const count = new Set(labels).size;
  if (count <= MAX_LABELS) return;
  const detail = messages.tooManyLabels({ count, limit: MAX_LABELS });
  throw new FewlabelError('LIMIT_EXCEEDED', detail, location);
}

export function checkTrainingLabels(labels: readonly string[], location: ErrorLocation): void {
  if (labels.length < 2) {
    const detail =
      labels.length === 0
        ? messages.noLabelledRows()
        : messages.singleCategory({ label: labels[0] });
    throw new FewlabelError('INVALID_DATA', detail, location);
  }
  checkLabelCount(labels, location);
}

/**
 * The first separator that splits at least `minListCount` distinct cells into labels of which one
 * also occurs in another cell. A category whose name contains a separator does not meet this.
 */
export function inferSeparator(cells: readonly string[], minListCount: number): string | undefined {
  const distinctCells = [...new Set(cells.map((cell) => cell.trim().toLowerCase()))];
  return SEPARATORS.find((separator) => {
    const lists = distinctCells.map((cell) => [
      ...new Set(splitLabels(cell, unescapeSeparator(separator)).map(normalizeCategory)),
    ]);
    const occurrences = Map.groupBy(lists.flat(), (label) => label);
    const recurs = (label: string): boolean => (occurrences.get(label)?.length ?? 0) > 1;
    return lists.filter((list) => list.length > 1 && list.some(recurs)).length >= minListCount;
  });
}

/** `cells` is the label column of the labelled rows, and `labels` their canonical labels. */
export function findLabelWarnings(
  cells: readonly string[],
  labels: readonly string[],
  isMultiLabel: boolean,
): Message[] {
  const separator = inferSeparator(isMultiLabel ? labels : cells, 2);
  const placeholders = labels.filter((label) => PLACEHOLDER.test(label));
  const warnings: Message[] = [];
  if (separator) warnings.push(messages.labelsLookLikeLists({ separator }));
  else if (cells.length >= 20 && labels.length > cells.length / 2)
    warnings.push(
      messages.mostlyUniqueLabels({ labelCount: labels.length, rowCount: cells.length }),
    );
  if (placeholders.length > 0) warnings.push(messages.placeholderLabels({ labels: placeholders }));
  return warnings;
}
