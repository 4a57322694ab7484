// Detects a file's format from its first lines, and calls that format's reader.
import { extname } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import { tryFindColumn } from '@fewlabel/table-io';
import { listRequestedNames } from '../input/named-rows.js';
import { readPrefix } from '../input/text-files.js';
import { messages } from '../messages/index.js';
import { ANNOTATION_EXTENSION } from './brat.js';
import { readTable } from './deepke.js';
import type { ExampleSource } from './example-source.js';
import type { TextSample } from './format.js';
import { readJson } from './json.js';
import { DETECTION_ORDER, FORMAT_DEFINITIONS, type ExampleFormat } from './registry.js';

const SAMPLE_LINE_COUNT = 60;
const DELIMITERS = ['\t', '|', ';', ','];

/** table-io reads these files, or throws an error that names a format to convert them to. */
const BINARY_EXTENSION = /\.(?:xls[xmb]?|ods|et|numbers|parquet|gz|zip)$/i;
const JSON_EXTENSION = /\.(?:json|jsonl|ndjson)$/i;
const JSON_PREFIX = /^(?:\{\s*["'}]|\[\s*[{\]])/;

function hasColumn({ lines, delimiters }: TextSample, name: string): boolean {
  return lines.some((line) =>
    delimiters.some((delimiter) => {
      const columns = line.replaceAll('"', '').split(delimiter, 200);
      return tryFindColumn({ columns }, name) !== undefined;
    }),
  );
}

/** The format of the first line that any format matches. */
function detectTextFormat(
  sample: TextSample,
  { layout, settings }: ExampleSource,
  requestedFormat?: ExampleFormat,
): ExampleFormat {
  const { lines, delimiters } = sample;
  // FinRE with a header row is a DeepKE table, so a request for it still needs detection.
  if (requestedFormat !== undefined && requestedFormat !== 'finre') return requestedFormat;
  const hasNamedColumn = listRequestedNames(settings.columns).some((name) =>
    hasColumn(sample, name),
  );
  if (layout.headerRow !== undefined || hasNamedColumn) return 'deepke';
  const candidates: readonly ExampleFormat[] = requestedFormat
    ? ['finre', 'deepke']
    : DETECTION_ORDER;
  for (const line of lines) {
    const format = candidates.find((name) =>
      FORMAT_DEFINITIONS[name].text?.matchesLine(line, delimiters),
    );
    if (format) return format;
  }
  // Without a match, the closest format's reader throws the most specific error.
  return requestedFormat ?? (lines[0].split('\t').length === 4 ? 'finre' : 'deepke');
}

/** Reads `source` as `requestedFormat`, or as the detected one. An empty JSON array has no format. */
export async function detectAndRead(
  source: ExampleSource,
  requestedFormat?: ExampleFormat,
): Promise<ExampleFormat | undefined> {
  const { file, layout } = source;
  if (BINARY_EXTENSION.test(file)) {
    if (
      requestedFormat !== undefined &&
      requestedFormat !== 'deepke' &&
      requestedFormat !== 'finre'
    ) {
      const message = messages.formatMismatch({
        format: requestedFormat,
        extension: extname(file),
      });
      throw new FewlabelError('INVALID_OPTION', message, { file });
    }
    await readTable(source);
    return 'deepke';
  }
  // An .ann file may be empty, so it is not sampled.
  if (ANNOTATION_EXTENSION.test(file) && (requestedFormat ?? 'brat') === 'brat') {
    await FORMAT_DEFINITIONS.brat.text?.readFile(source, { lines: [], delimiters: [] });
    return 'brat';
  }
  const prefix = await readPrefix(file, layout.encoding);
  const definition = requestedFormat && FORMAT_DEFINITIONS[requestedFormat];
  const [mayBeJson, mayBeText] = definition ? [!!definition.json, !!definition.text] : [true, true];
  if (mayBeJson && (!mayBeText || JSON_PREFIX.test(prefix) || JSON_EXTENSION.test(file)))
    return readJson(source, prefix, requestedFormat);
  const sample = {
    lines: prefix.split(/[\r\n]+/, SAMPLE_LINE_COUNT),
    delimiters: layout.delimiter === undefined ? DELIMITERS : [layout.delimiter],
  };
  const format = detectTextFormat(sample, source, requestedFormat);
  await FORMAT_DEFINITIONS[format].text?.readFile(source, sample);
  return format;
}
