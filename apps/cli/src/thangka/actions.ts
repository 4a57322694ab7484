// Each thangka command calls the library and prints the result.
import { FewlabelError } from '@fewlabel/core';
import {
  buildCorpus,
  checkCorpusDestination,
  loadThangkaExamples,
  statisticsOf,
  validateFiles,
  writeCorpus,
  type BuildOptions,
  type LoadOptions,
  type ValidateOptions,
} from '@fewlabel/dataset-thangka';
import { expandFilePatterns } from '@fewlabel/table-io';
import { clearProgress, createRunControls, printResult, printWarning } from '../terminal.js';
import type { JsonResults } from './json-results.js';
import { messages } from './messages.js';
import { formatCorpus, formatStatistics, formatValidation } from './summaries.js';

type Flags<Options> = Options & { readonly json?: boolean };

export async function runBuild({
  out,
  overwrite,
  json,
  ...options
}: Flags<BuildOptions & { out: string; overwrite?: boolean }>): Promise<void> {
  await checkCorpusDestination(out, { overwrite });
  const corpus = await buildCorpus({ ...options, ...createRunControls() });
  clearProgress();
  corpus.warningDetails.forEach(printWarning);
  const summary = await writeCorpus(out, corpus, { overwrite });
  const result: JsonResults['thangka build'] = { out, ...summary };
  await printResult(json, result, formatCorpus(summary, out));
}

export async function runStats(
  patterns: string[],
  { json, ...options }: Flags<LoadOptions>,
): Promise<void> {
  const result: JsonResults['thangka stats'] = { files: [] };
  for (const file of await expandFilePatterns(patterns)) {
    const { examples, warningDetails } = await loadThangkaExamples(file, options);
    warningDetails.forEach(printWarning);
    result.files.push({ file, ...statisticsOf(examples) });
  }
  await printResult(json, result, [formatStatistics(result.files)]);
}

export async function runValidate(
  patterns: string[],
  { json, ...options }: Flags<ValidateOptions>,
): Promise<void> {
  const { valid, rows, problems, warningDetails } = await validateFiles(patterns, options);
  warningDetails.forEach(printWarning);
  const result: JsonResults['thangka validate'] = { valid, rows, problems };
  await printResult(json, result, formatValidation(result));
  if (valid) return;
  const errorCount = problems.filter(({ severity }) => severity === 'error').length;
  throw new FewlabelError('INVALID_DATA', messages.validationFailed({ errorCount }));
}
