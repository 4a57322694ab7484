// Validates options and stored state with zod, and reports its issues as messages.
import * as z from 'zod';
import { FewlabelError } from './errors.js';
import { createTextMessage, messages } from './messages/catalog.js';
import type { Message } from './messages/message.js';
import type { Progress } from './progress.js';

/** An empty default message shows which issues have a message from their schema. */
const PARSE_CONTEXT = { reportInput: true, error: (): string => '' };

/**
 * Attaches a message to a custom zod rule.
 *
 * @param detail - The message to report when the rule fails.
 * @returns The parameters for `refine`, `z.custom` or `addIssue`.
 * @example
 * z.int().refine((size) => size % 2 === 1, withMessage(messages.expectedOddSize()));
 */
export function withMessage(detail: Message): { message: string; params: { detail: Message } } {
  return { message: detail.text, params: { detail } };
}

/** A number or Boolean as text, and otherwise its type: a string may be a token or a password. */
function describeValue(value: unknown): string {
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return `${value}`;
  return Array.isArray(value) ? 'array' : typeof value;
}

function describeBound(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig): Message {
  const { input, inclusive = true } = issue;
  const measured =
    typeof input === 'string' || Array.isArray(input)
      ? ({ quantity: Array.isArray(input) ? 'items' : 'characters', actual: input.length } as const)
      : ({ quantity: 'value', actual: Number(input) } as const);
  return issue.code === 'too_small'
    ? messages.belowMinimum({ ...measured, inclusive, limit: Number(issue.minimum) })
    : messages.aboveMaximum({ ...measured, inclusive, limit: Number(issue.maximum) });
}

/**
 * Converts one zod issue to a message.
 *
 * @param issue - An issue from a parse with `reportInput: true` and an empty default message.
 * @returns The constraint and the received value, without the issue's path.
 */
function describeIssue(issue: z.core.$ZodIssue): Message {
  if (issue.code === 'custom' && issue.params?.detail) return issue.params.detail;
  if (issue.message !== '') return createTextMessage(issue.message);
  if (issue.input === undefined) return messages.missingValue();
  switch (issue.code) {
    case 'invalid_type':
      return messages.wrongType({ expected: issue.expected, actual: describeValue(issue.input) });
    case 'too_small':
    case 'too_big':
      return describeBound(issue);
    case 'invalid_value':
      return messages.invalidChoice({
        choices: issue.values.map(String),
        actual: String(issue.input),
      });
    case 'unrecognized_keys':
      return messages.unknownKeys({ keys: issue.keys });
    case 'invalid_format':
      return messages.invalidFormat({ format: issue.pattern ?? issue.format });
    default:
      return messages.invalidValue({ actual: describeValue(issue.input) });
  }
}

function parseOrThrow<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  createError: (issues: readonly z.core.$ZodIssue[]) => FewlabelError,
): z.output<Schema> {
  const result = schema.safeParse(value, PARSE_CONTEXT);
  if (result.success) return result.data;
  throw createError(result.error.issues);
}

/**
 * Validates options against a strict schema, and applies its defaults.
 *
 * @param schema - A zod schema.
 * @param options - The caller's options, or undefined for none.
 * @returns The options with defaults.
 * @throws `INVALID_OPTION`, which lists every invalid option.
 * @example
 * const { seed } = parseOptions(z.strictObject({ seed: seedOption }), options);
 */
export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  options: unknown,
): z.output<Schema> {
  return parseOrThrow(schema, options ?? {}, (zodIssues) => {
    const issues = zodIssues.map((issue) => {
      const [option, ...keys] = issue.path.map(String);
      const path = keys.map((key) => `.${key}`).join('');
      return messages.invalidOption({ option, path, issue: describeIssue(issue) });
    });
    const detail = issues.length === 1 ? issues[0] : messages.issues({ issues });
    return new FewlabelError('INVALID_OPTION', detail);
  });
}

/**
 * Validates state that fewlabel stored earlier.
 *
 * @param schema - The schema of the stored form.
 * @param value - The decoded state.
 * @param file - The path to name in an error.
 * @param code - The error's category. The default is `INVALID_MODEL`.
 * @returns The schema's output.
 * @throws `code`, with the path of the first invalid key.
 * @example
 * const plan = parseStoredState(planSchema, JSON.parse(text), 'plan.json');
 */
export function parseStoredState<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  file?: string,
  code: 'INVALID_MODEL' | 'INVALID_DATA' | 'UNREADABLE_FILE' = 'INVALID_MODEL',
): z.output<Schema> {
  return parseOrThrow(schema, value, ([issue]) => {
    const path = issue.path.map(String).join('.');
    const detail = messages.invalidStoredState({ path, issue: describeIssue(issue) });
    return new FewlabelError(code, detail, { file });
  });
}

/**
 * Creates the schema of an option whose value is a function.
 *
 * @returns A schema that accepts any function, typed as `Callback`.
 * @example
 * z.strictObject({ onRow: functionOption<(row: number) => void>().optional() });
 */
export function functionOption<Callback>(): z.ZodType<Callback, Callback> {
  return z.custom<Callback>(
    (value) => typeof value === 'function',
    withMessage(messages.expectedFunction()),
  );
}

/** Schema entries for `signal` and `onProgress`, to spread into an options schema. */
export const controlOptions = {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal: z.instanceof(AbortSignal).optional(),
  /** Receives the current stage and how much of it is done. */
  onProgress: functionOption<(progress: Progress) => void>().optional(),
};

/** The options of a call that takes only `signal` and `onProgress`. */
export const controlSchema = z.strictObject(controlOptions);

/** The schema of `seed`: an integer, 0 by default. */
export const seedOption = z.int().default(0);

/** Schemas of the typed arrays that stored state may hold. */
export const tensorSchemas = {
  float64: z.instanceof(Float64Array) as z.ZodType<Float64Array, Float64Array>,
  float32: z.instanceof(Float32Array) as z.ZodType<Float32Array, Float32Array>,
  int32: z.instanceof(Int32Array) as z.ZodType<Int32Array, Int32Array>,
  uint8: z.instanceof(Uint8Array) as z.ZodType<Uint8Array, Uint8Array>,
};

/** The schema of a stored `Message`. Version-1 formats stored plain text, which it wraps. */
export const messageSchema: z.ZodType<Message, Message | string> = z.union([
  z.object({
    code: z.string(),
    params: z.record(z.string(), z.unknown()),
    location: z
      .object({ file: z.string(), row: z.number(), column: z.string() })
      .partial()
      .optional(),
    text: z.string(),
  }),
  z.string().transform(createTextMessage),
]);
