// Validates examples, and groups them by recording.
import { resolve } from 'node:path';
import { FewlabelError, parseOptions, withMessage, type Message } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import * as z from 'zod';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import { checkLabels } from './label-checks.js';
import type { VideoExample } from './manifest.js';

const secondsSchema = z.number().min(0).optional();
const exampleSchema = z
  .object({
    video: z.string().min(1),
    labels: z.array(z.string().trim().min(1)),
    start: secondsSchema,
    end: secondsSchema,
    time: secondsSchema,
    absent: z.boolean().optional(),
    partial: z.boolean().optional(),
  })
  .superRefine(({ start, end, time, labels, absent }, context) => {
    const addIssue = (detail: Message): void =>
      context.addIssue({ code: 'custom', ...withMessage(detail) });
    if (end !== undefined && end <= (start ?? 0))
      addIssue(messages.endNotAfterStart({ start: start ?? 0, end }));
    if (time === undefined) return;
    if ((start ?? end) !== undefined) addIssue(messages.timeWithSegment());
    if (labels.length === 0 && !absent) addIssue(messages.timeWithoutLabel());
  });
const examplesSchema = z.object({ examples: z.array(exampleSchema).min(1) });

export type IndexedExample = Omit<VideoExample, 'labels'> & { readonly labels: readonly number[] };

export interface GroupedExamples {
  readonly labels: readonly string[];
  /** The examples of each absolute path, in their original order. */
  readonly videos: ReadonlyMap<string, readonly IndexedExample[]>;
}

export function hasTimes({ start, end, time }: Omit<VideoExample, 'labels'>): boolean {
  return (start ?? end ?? time) !== undefined;
}

/** Replaces labels by their indices. An `absent` example without labels gets every label. */
function indexExamples(
  examples: readonly VideoExample[],
  labels: readonly string[],
): GroupedExamples {
  const keys = labels.map(normalizeLabel);
  const findIndex = (label: string): number => {
    const index = keys.indexOf(normalizeLabel(label));
    if (index >= 0) return index;
    throw new FewlabelError('INVALID_DATA', messages.unknownCorrectionLabel({ label, labels }));
  };
  const indexed = examples.map((example) => ({
    ...example,
    labels:
      example.absent && example.labels.length === 0
        ? [...keys.keys()]
        : example.labels.map(findIndex),
  }));
  return { labels, videos: Map.groupBy(indexed, ({ video }) => resolve(video)) };
}

/** Groups corrections, whose labels must be among the model's `labels`. */
export function groupCorrections(
  input: readonly VideoExample[],
  labels: readonly string[],
): GroupedExamples {
  return indexExamples(parseOptions(examplesSchema, { examples: input }).examples, labels);
}

/** Labels that differ only in case, whitespace or a final period are merged under the first form. */
export function groupExamples(input: readonly VideoExample[]): GroupedExamples {
  const { examples } = parseOptions(examplesSchema, { examples: input });
  const canonicalLabels = new Map(
    examples
      .flatMap(({ labels }) => labels)
      .reverse()
      .map((label) => [normalizeLabel(label), label.normalize().replace(/\s+/g, ' ')]),
  );
  if (canonicalLabels.size === 0) throw new FewlabelError('INVALID_DATA', messages.noLabels());
  checkLimit('labels', canonicalLabels.size);
  const labels = [...canonicalLabels.keys()]
    .sort()
    .map((key) => canonicalLabels.get(key) as string);
  const grouped = indexExamples(examples, labels);
  // With tags alone, each video is one bag, so the labels can be checked before any decoding.
  if (!examples.some((example) => hasTimes(example) || example.absent))
    checkLabels(
      labels,
      [...grouped.videos.values()].map((group) => ({
        labels: group.flatMap((example) => example.labels),
      })),
    );
  return grouped;
}
