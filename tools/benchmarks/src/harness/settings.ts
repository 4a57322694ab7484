// The runner's command line, parsed once and shared by all benchmarks.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { REPOSITORY_DIRECTORY } from './paths.js';

/** Reported without a stack trace, with exit status 2. */
export class UsageError extends Error {}

function createIntegerParser(min: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min) return Number(text);
    throw new InvalidArgumentError(`Expected an integer of at least ${min}.`);
  };
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

const parseCount = createIntegerParser(1);

const program = new Command('node tools/benchmarks/dist/main.js')
  .argument('[names...]', 'benchmarks (speed/files) or groups (speed)')
  .option('--list', 'list the benchmarks')
  .option('--data <directory>', 'the data sets, in hazard/, relext/ and video/')
  .option('--spliced <directory>', 'untrimmed BIISC videos')
  .option('--thumos <directory>', 'THUMOS14 features, one .npy file per video')
  .option('--only <pattern>', 'run the cases that match this regular expression', parsePattern)
  .option('--no-peers', 'measure fewlabel alone')
  .option('--checkout <directory>', 'run the commands and timed jobs of another built checkout')
  .option('--cache <directory>', 'reuse trained models and generated videos between runs')
  .option('--out <directory>', 'write JSON results to this directory')
  .addOption(
    new Option('--save', 'update tools/benchmarks/results and the pages').conflicts([
      'out',
      'peers',
      'checkout',
      'validation',
    ]),
  )
  .option('--write-pages', 'regenerate the pages from tools/benchmarks/results')
  .option(
    '--seeds <count>',
    'hazard and video: number of seeds (default: 3, or per experiment)',
    parseCount,
  )
  .option(
    '--seed <integer>',
    'relations and thangka: the seed; video: the first',
    createIntegerParser(0),
    0,
  )
  .option('--threads <count>', 'relations, thangka and video: engine threads', parseCount)
  .option('--rows <count>', 'relations/noise: training rows', parseCount, 3000)
  .option('--encoder <name>', 'thangka/recipes: the encoder')
  .option('--per-relation <count>', 'thangka/recipes: distant rows per relation', parseCount)
  .option(
    '--epochs <count>',
    'thangka/recipes and relations/nyt-reviews: epochs with distant rows',
    parseCount,
  )
  .option('--denoise-epochs <count>', 'thangka/recipes: epochs per denoising round', parseCount)
  .option('--validation', 'thangka/recipes: score half of the gold rows, to choose settings')
  .option('--unpinned', 'video/queue: do not pin each worker to one core')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();

export const settings = program.opts();
export const [benchmarkNames] = program.processedArgs;
export const checkoutDirectory = resolve(settings.checkout ?? REPOSITORY_DIRECTORY);

/** Resolves `segments` under the directory that `option` names. */
export function resolveInput(option: 'data' | 'spliced' | 'thumos', ...segments: string[]): string {
  const directory = settings[option];
  if (directory === undefined)
    throw new UsageError(`this benchmark requires --${option}; see tools/benchmarks/README.md`);
  const path = resolve(directory, ...segments);
  if (!existsSync(path)) throw new UsageError(`--${option} ${directory}: ${path} does not exist`);
  return path;
}

export function isSelected(caseName: string): boolean {
  return settings.only?.test(caseName) ?? true;
}

export function getSeeds(defaultCount = 3): number[] {
  return [...Array(settings.seeds ?? defaultCount).keys()];
}

/** The peers to run: none under `--no-peers`. */
export function selectPeers<Peer>(peers: readonly Peer[]): readonly Peer[] {
  return settings.peers ? peers : [];
}
