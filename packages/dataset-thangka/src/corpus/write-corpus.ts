// Writes a corpus as a directory of files that `fewlabel relext` reads.
import { join } from 'node:path';
import { replaceFile, type OverwriteOptions } from '@fewlabel/core';
import { writeEntities, writeExamples } from '@fewlabel/relation-data';
import { statisticsOf, type FileStatistics } from '../examples/statistics.js';
import type { Corpus } from './build-corpus.js';
import { CORPUS_FILES, replaceCorpusFiles } from './corpus-directory.js';
import { formatCredits, getCredits, getLicense, type Credit } from './credits.js';

/** What `writeCorpus` wrote. `corpus.json` has the same fields. */
export interface CorpusSummary {
  /** The licence of the corpus, which depends on its sources. */
  readonly licence: string;
  /** The credit for each source. */
  readonly credits: Credit[];
  /** The number of triples. */
  readonly triples: number;
  /** The files of examples. An empty split has no file. */
  readonly files: FileStatistics[];
}

const SPLITS = ['distant', 'gold', 'test', 'writtenTest'] as const;

/**
 * Writes a corpus with its credits and manifest. Other files in the directory are not changed.
 *
 * @param directory - The output directory, which is created if it does not exist.
 * @param corpus - The result of `buildCorpus`.
 * @param options - `overwrite` also replaces corpus files that no build wrote, or that have changed.
 * @returns The licence, the credits and each file's statistics.
 * @throws As `checkCorpusDestination` does, before any file is changed; `DISK_FULL`.
 * @example
 * const { licence } = await writeCorpus('corpus', await buildCorpus());
 */
export async function writeCorpus(
  directory: string,
  corpus: Corpus,
  options?: OverwriteOptions,
): Promise<CorpusSummary> {
  const { sources, triples, entities } = corpus;
  const splits = SPLITS.filter((split) => corpus[split].length > 0);
  const summary = {
    licence: getLicense(sources),
    credits: getCredits(sources),
    triples: triples.length,
    files: splits.map((split) => ({ file: CORPUS_FILES[split], ...statisticsOf(corpus[split]) })),
  };
  const writeFiles = async (stagingDirectory: string): Promise<void> => {
    const writeText = (name: string, text: string): Promise<void> =>
      replaceFile(join(stagingDirectory, name), (file) => file.writeFile(text));
    for (const split of splits)
      await writeExamples(join(stagingDirectory, CORPUS_FILES[split]), corpus[split]);
    await writeText(
      CORPUS_FILES.triples,
      triples.map((triple) => `${JSON.stringify(triple)}\n`).join(''),
    );
    await writeEntities(join(stagingDirectory, CORPUS_FILES.entities), entities);
    await writeText(CORPUS_FILES.credits, formatCredits(sources));
  };
  await replaceCorpusFiles(directory, summary, writeFiles, options);
  return summary;
}
