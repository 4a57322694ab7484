// Finds the rows that violate the schema, conflict with each other, or leak into a test set.
import { createWarningFields, type Message, type WarningFields } from '@fewlabel/core';
import {
  getMentionKey,
  readExampleFiles,
  type ExampleFiles,
  type RelationExample,
} from '@fewlabel/relation-data';
import { messages } from '../messages.js';
import { findDefinition, LABELS, type Label, type RelationDefinition } from '../relations.js';
import { findLabel, type LoadOptions } from './load-examples.js';
import { createLeakDetector } from './split.js';

const SEVERITY = {
  'unknown-relation': 'error',
  overlap: 'error',
  conflict: 'error',
  leak: 'error',
  duplicate: 'warning',
  script: 'warning',
} as const;

/** A failed check on one row. */
export interface ValidationIssue {
  /** Which check failed. */
  readonly kind: keyof typeof SEVERITY;
  /** An error makes the data invalid, and a warning does not. */
  readonly severity: 'error' | 'warning';
  /** The example's `line`, or else its index plus 1. */
  readonly row: number;
  /** The description, in English. */
  readonly message: string;
  /** The same description, with its code and parameters. */
  readonly messageDetail: Message;
}

/** The options of `validateFiles`. */
export interface ValidateOptions extends LoadOptions {
  /** Test files or patterns, which must share no sentence or entity pair with the others. Default: none. */
  readonly test?: readonly string[];
}

/** The result of `validateFiles`. Its warnings are those of reading the files. */
export interface Validation extends WarningFields {
  /** Whether no issue is an error. */
  readonly valid: boolean;
  /** The number of rows checked, test rows included. */
  readonly rows: number;
  /** The issues, each with its file. */
  readonly problems: (ValidationIssue & {
    /** The file that has the issue. */
    readonly file: string;
  })[];
}

const SCRIPT_PATTERNS: Readonly<Record<RelationDefinition['tailScript'], RegExp>> = {
  chinese: /\p{sc=Han}/u,
  sanskrit: /[\p{sc=Latin}\p{sc=Devanagari}\p{sc=Siddham}\p{sc=Tibetan}]/u,
  tibetan: /[\p{sc=Tibetan}\p{sc=Latin}]/u,
};

/**
 * Checks examples for unknown relations, overlapping entities, wrong scripts, duplicates, conflicts and leaks.
 *
 * @param examples - The examples to check.
 * @param test - Test examples. A row that shares a sentence or an entity pair with one is a leak.
 * @returns The issues, in row order.
 * @example
 * const errors = validateExamples(train, test).filter(({ severity }) => severity === 'error');
 */
export function validateExamples(
  examples: readonly RelationExample[],
  test: readonly RelationExample[] = [],
): ValidationIssue[] {
  const issues: ValidationIssue[] = [];
  const detectLeak = createLeakDetector(test);
  const firstOccurrences = new Map<string, { firstRow: number; firstLabel: Label }>();
  for (const [index, example] of examples.entries()) {
    const { text, h, t, relation = '', line: row = index + 1 } = example;
    const addIssue = (kind: ValidationIssue['kind'], messageDetail: Message): void => {
      issues.push({
        kind,
        severity: SEVERITY[kind],
        row,
        message: messageDetail.text,
        messageDetail,
      });
    };
    const leak = detectLeak(example);
    if (leak) addIssue('leak', leak === 'pair' ? messages.pairLeak() : messages.sentenceLeak());
    if (h.pos[0] < t.pos[1] && t.pos[0] < h.pos[1])
      addIssue('overlap', messages.entitiesOverlap({ head: h.pos, tail: t.pos }));

    const label = findLabel(relation);
    if (!label) {
      addIssue('unknown-relation', messages.unknownRelation({ label: relation, labels: LABELS }));
      continue;
    }
    const script = findDefinition(label)?.tailScript;
    if (script && !SCRIPT_PATTERNS[script].test(t.name))
      addIssue('script', messages.wrongScript({ relation: label, script, tail: t.name }));

    const key = getMentionKey({ text, h, t });
    const first = firstOccurrences.get(key);
    if (!first) firstOccurrences.set(key, { firstRow: row, firstLabel: label });
    else if (first.firstLabel === label)
      addIssue('duplicate', messages.duplicateRow({ firstRow: first.firstRow }));
    else addIssue('conflict', messages.conflictingLabels({ label, ...first }));
  }
  return issues;
}

function validateEachFile(
  { examples, files }: ExampleFiles,
  test: readonly RelationExample[],
): Validation['problems'] {
  let end = 0;
  return files.flatMap(({ file, exampleCount }) => {
    end += exampleCount;
    return validateExamples(examples.slice(end - exampleCount, end), test).map((issue) => ({
      file,
      ...issue,
    }));
  });
}

/**
 * Checks each file as `validateExamples` does, and `files` against the test files.
 *
 * @param files - Paths or patterns of training files.
 * @param options - The test files, the format and the table layout.
 * @returns The issues, and whether the data is valid.
 * @throws The errors of `readExamples`, for a row that cannot be read.
 * @example
 * const { valid } = await validateFiles(['corpus/gold.jsonl'], { test: ['corpus/test.jsonl'] });
 */
export async function validateFiles(
  files: readonly string[],
  options: ValidateOptions = {},
): Promise<Validation> {
  const { test: testFiles = [], ...userOptions } = options;
  // A file with a skipped row would be reported as valid.
  const readOptions = { ...userOptions, labelled: true, maxInvalidRows: 0 };
  const train = await readExampleFiles(files, readOptions);
  const test = await readExampleFiles(testFiles, readOptions);
  const issues = [...validateEachFile(train, test.examples), ...validateEachFile(test, [])];
  return {
    valid: issues.every(({ severity }) => severity !== 'error'),
    rows: train.examples.length + test.examples.length,
    problems: issues,
    ...createWarningFields([...train.warningDetails, ...test.warningDetails]),
  };
}
