// Errors, warnings and progress stages as data. This module also runs in a browser.

/** A language that every message has a template for. */
export type Language = 'en' | 'zh';

/** The position of an error in the user's data. */
export interface ErrorLocation {
  /** The path of the file or directory. */
  readonly file?: string;
  /** The row number, counted from 1 as a spreadsheet shows it. */
  readonly row?: number;
  /** The column name. */
  readonly column?: string;
}

/** An error, warning or progress stage, as plain JSON. */
export interface Message {
  /** The stable identifier of the template, such as `core.diskFull`. */
  readonly code: string;
  /** The named values that the template reads: JSON values and nested messages. */
  readonly params: Readonly<Record<string, unknown>>;
  /** The file, row and column that the message is about. */
  readonly location?: ErrorLocation;
  /** The message in English, with its location. Display it, but do not parse it. */
  readonly text: string;
}

/** The functions that a template formats its parameters with. */
export interface Formatter {
  /** A value in double quotes, escaped as in JSON. */
  readonly quote: (value: unknown) => string;
  /** Items joined with "and". Items after the first `maxCount` are only counted. */
  readonly list: (items: readonly (string | number)[], maxCount?: number) => string;
  /** Items joined with "or". */
  readonly choices: (items: readonly (string | number)[]) => string;
  /** A number with digit grouping. */
  readonly number: (value: number) => string;
  /** A count and an English noun, such as "1 row" or "1,200 rows". */
  readonly count: (count: number, singular: string, plural?: string) => string;
  /** The name of a library option, as the current interface spells it. */
  readonly option: (name: string) => string;
  /** A nested message. */
  readonly message: (nested: Message) => string;
}

/** The wording of one message in each language. */
export type MessageTemplate<Params> = Readonly<
  Record<Language, (params: Params, format: Formatter) => string>
>;

/** How to render a message. */
export interface FormatOptions {
  /** The default is `en`. */
  readonly language?: Language;
  /** Renders a library option's name, for example as a flag or a form label. */
  readonly formatOption?: (name: string) => string;
}

type NoParams = Record<never, never>;

/** For each template, the function that creates its message. */
export type MessageFactories<Templates> = {
  readonly [Name in keyof Templates]: Templates[Name] extends MessageTemplate<infer Params>
    ? NoParams extends Params
      ? (params?: Params, location?: ErrorLocation) => Message
      : (params: Params, location?: ErrorLocation) => Message
    : never;
};

const GRAMMAR = {
  en: {
    locale: 'en-GB', // no comma before "and"
    formatOption: (name: string): string => `option ${name}`,
    formatRemainder: (count: string): string => ` and ${count} more`,
    formatRow: (row: number): string => `row ${row}`,
    formatColumn: (name: string): string => `column ${name}`,
    comma: ', ',
    listSeparator: ', ',
    colon: ': ',
  },
  zh: {
    locale: 'zh',
    formatOption: (name: string): string => `选项 ${name}`,
    formatRemainder: (count: string): string => `，另有 ${count} 项`,
    formatRow: (row: number): string => `第 ${row} 行`,
    formatColumn: (name: string): string => `列 ${name}`,
    comma: '，',
    listSeparator: '、',
    colon: '：',
  },
};

const templatesByCode = new Map<string, MessageTemplate<object>>();

function quoteValue(value: unknown): string {
  return JSON.stringify(String(value));
}

function createFormatter(options: FormatOptions): Formatter {
  const grammar = GRAMMAR[options.language ?? 'en'];
  const joinItems = (items: readonly (string | number)[], type: Intl.ListFormatType): string =>
    new Intl.ListFormat(grammar.locale, { type }).format(items.map(String));
  // A parameter that was NaN or infinite is null after a JSON round trip.
  const formatNumber = (value: number): string =>
    Number.isFinite(value) && Math.abs(value) >= 1000 ? value.toLocaleString('en') : String(value);
  return {
    quote: quoteValue,
    list: (items, maxCount = Infinity) =>
      items.length > maxCount
        ? items.slice(0, maxCount).join(grammar.listSeparator) +
          grammar.formatRemainder(formatNumber(items.length - maxCount))
        : joinItems(items, 'conjunction'),
    choices: (items) => joinItems(items, 'disjunction'),
    number: formatNumber,
    count: (count, singular, plural = `${singular}s`) =>
      `${formatNumber(count)} ${count === 1 ? singular : plural}`,
    option: options.formatOption ?? grammar.formatOption,
    message: (nested) => formatMessage(nested, options),
  };
}

function formatLocation({ file, row, column }: ErrorLocation, language: Language): string {
  const grammar = GRAMMAR[language];
  const fields = [
    file,
    row === undefined ? undefined : grammar.formatRow(row),
    column === undefined ? undefined : grammar.formatColumn(quoteValue(column)),
  ].filter((field) => field !== undefined);
  return fields.length > 0 ? fields.join(grammar.comma) + grammar.colon : '';
}

/**
 * Renders a message, after its location. Import the `messages` subpath of the package that created
 * it first: a message whose code has no loaded template is rendered as its English `text`.
 *
 * @param message - An error's `detail`, a warning or a progress stage.
 * @param options - The language, and how option names are spelled.
 * @returns The text to display.
 * @example
 * formatMessage(error.detail, { language: 'zh' });
 */
export function formatMessage(message: Message, options: FormatOptions = {}): string {
  const { language = 'en' } = options;
  const template = templatesByCode.get(message.code)?.[language];
  if (!template) return message.text;
  return (
    formatLocation(message.location ?? {}, language) +
    template(message.params, createFormatter(options))
  );
}

/**
 * Adds a file, row or column to a message's location.
 *
 * @param message - The message, which is not modified.
 * @param location - The fields to set. Undefined fields are ignored.
 * @returns A message with the merged location and updated `text`.
 * @example
 * addLocation(warning, { file: 'reports.csv' });
 */
export function addLocation(message: Message, location: ErrorLocation): Message {
  const fields = Object.entries(location).filter(([, value]) => value !== undefined);
  if (fields.length === 0) return message;
  const located = { ...message, location: { ...message.location, ...Object.fromEntries(fields) } };
  return { ...located, text: formatMessage(located) };
}

/**
 * Declares the parameter type of a template, for `defineMessages`.
 *
 * @param template - The wording in each language.
 * @returns The same template.
 * @example
 * message<{ count: number }>({ en: (p, f) => f.count(p.count, 'row'), zh: (p) => `${p.count} 行` });
 */
export function message<Params extends object = NoParams>(
  template: MessageTemplate<Params>,
): MessageTemplate<NoInfer<Params>> {
  return template;
}

/**
 * Registers a package's templates under the codes `<namespace>.<name>`.
 *
 * @param namespace - The prefix of the codes.
 * @param templates - The templates by name.
 * @returns For each name, a function from parameters and a location to a `Message`.
 * @example
 * const messages = defineMessages('app', { saving: message({ en: () => 'saving', zh: () => '正在保存' }) });
 * messages.saving().code; // 'app.saving'
 */
export function defineMessages<Templates extends Record<string, MessageTemplate<never>>>(
  namespace: string,
  templates: Templates,
): MessageFactories<Templates> {
  const factories = Object.entries(templates).map(([name, template]) => {
    const code = `${namespace}.${name}`;
    templatesByCode.set(code, template as MessageTemplate<object>);
    const createMessage = (params = {}, location: ErrorLocation = {}): Message => {
      const created = { code, params, text: '' };
      return addLocation({ ...created, text: formatMessage(created) }, location);
    };
    return [name, createMessage];
  });
  return Object.fromEntries(factories);
}

/** The warnings of a result, as text and as data. */
export interface WarningFields {
  /** Each warning in English. */
  readonly warnings: string[];
  /** The same warnings, each with its code and parameters. */
  readonly warningDetails: Message[];
}

/**
 * Creates the two warning fields of a result.
 *
 * @param warnings - The warnings, in order.
 * @returns `warnings` as English text, and `warningDetails` as messages.
 * @example
 * const report = { rowCount, ...createWarningFields(warnings) };
 */
export function createWarningFields(warnings: readonly Message[]): WarningFields {
  return { warnings: warnings.map(({ text }) => text), warningDetails: [...warnings] };
}
