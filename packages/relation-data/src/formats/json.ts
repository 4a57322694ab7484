// Reads JSONL or a JSON array, in the format that the keys of its first record identify.
import type { ErrorLocation } from '@fewlabel/core';
import { tryFindColumn } from '@fewlabel/table-io';
import { createDataError, getTypeName, truncateValue } from '../input/errors.js';
import { isObject, type Fields } from '../input/fields.js';
import { numberRecords, readJsonRecords, readJsonValue } from '../input/text-files.js';
import type { JsonRecord } from '../input/text-files.js';
import { messages } from '../messages/index.js';
import { addDocument } from './annotated-document.js';
import type { ExampleSource } from './example-source.js';
import type { RecordParser } from './format.js';
import { DETECTION_ORDER, FORMAT_DEFINITIONS, type ExampleFormat } from './registry.js';

async function* readRecords(
  { file, layout }: ExampleSource,
  prefix: string,
): AsyncGenerator<JsonRecord[]> {
  const container = Object.values(FORMAT_DEFINITIONS)
    .map(({ json }) => json?.container)
    .find((candidate) => candidate?.prefix.test(prefix));
  if (!container) return yield* readJsonRecords(file, layout.encoding, prefix);
  const value = await readJsonValue(file, layout.encoding);
  yield numberRecords(container.listRecords(value) ?? [value]);
}

function detectJsonFormat(
  record: Fields,
  { settings, errors }: ExampleSource,
  location: ErrorLocation,
): ExampleFormat {
  const keys = Object.keys(record);
  const { text: textColumn } = settings.columns;
  const formats = DETECTION_ORDER.filter((name) => FORMAT_DEFINITIONS[name].json);
  const format = formats.find((name) => FORMAT_DEFINITIONS[name].json?.matchesRecord(record));
  if (format) return format;
  if (textColumn !== undefined && tryFindColumn({ columns: keys }, textColumn) !== undefined)
    return 'deepke';
  const detail = messages.unknownJsonFormat({ formats, keys: keys.map(truncateValue) });
  // After an invalid line, the record may be only a fragment of a value.
  throw errors.at(0) ?? createDataError(detail, location);
}

export async function readJson(
  source: ExampleSource,
  prefix: string,
  requestedFormat?: ExampleFormat,
): Promise<ExampleFormat | undefined> {
  const { file, warnings, examples, errors } = source;
  let format = requestedFormat;
  let parseRecord: RecordParser | undefined;
  for await (const records of readRecords(source, prefix)) {
    for (const { row, parseValue } of records) {
      const location = { file, row };
      const record = source.tryRow(() => {
        const value = parseValue();
        if (isObject(value)) return value;
        throw createDataError(messages.expectedJsonObject({ type: getTypeName(value) }), location);
      });
      if (!record) continue;
      format ??= detectJsonFormat(record, source, location);
      parseRecord ??= FORMAT_DEFINITIONS[format].json?.createParser(source);
      const previousCount = examples.length + errors.length;
      source.tryRow(() => {
        for (const item of [parseRecord?.(record, location, warnings) ?? []].flat()) {
          if ('relations' in item) addDocument(source, item, row);
          else source.addExample(item, row);
        }
      });
      if (examples.length + errors.length === previousCount)
        warnings.add(messages.noRelationAnnotated(), location);
    }
  }
  return format;
}
