// Every command that writes, each with an earlier command whose outputs it replaces without `--overwrite`.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { argv } from '@fewlabel/benchmarks/arguments';
import { runCommand } from './commands.js';
import {
  ACTION_MODEL,
  FEATURES,
  RELATION_MODEL,
  TINY_ENCODER,
  VIDEO,
  writeDetections,
  writeDictionary,
  writeExamples,
  writeManifest,
  writeReports,
  writeSentences,
} from './inputs.js';
import { casePattern, tempDirectory } from './settings.js';
import { takeSnapshot, type Snapshot } from './snapshot.js';

export interface WriteCase {
  readonly name: string;
  readonly args: readonly string[];
  /** The duration of an uninterrupted run. */
  readonly seconds: number;
  readonly before: Snapshot;
  readonly after: Snapshot;
  /** Creates a directory under `parent`, and runs the earlier command in it. */
  prepareDirectory(parent: string): Promise<string>;
}

export function getHazardTrainArguments(rowCount: number, out: string): string[] {
  return argv`hazard train ${writeReports(rowCount)} --label hazard --id no --nodes 20 --out ${out}`;
}

/** For each case, the earlier command and the command under test. */
async function createCommandPairs(): Promise<Record<string, string[][]>> {
  const [hazardModel, relationModel] = ['hazard', 'relation'].map((name) =>
    join(tempDirectory, name),
  );
  const encoderFlags = argv`--encoder ${TINY_ENCODER} --threads 1`;
  const trainRelations = (rowCount: number, out: string): string[] =>
    argv`relext train --gold ${writeExamples(rowCount)} ${encoderFlags} --epochs 2 --out ${out}`;
  await runCommand(getHazardTrainArguments(60, hazardModel), tempDirectory);
  await runCommand(trainRelations(60, relationModel), tempDirectory);
  const createPair = (getArguments: (rowCount: number) => string[]): string[][] => [
    getArguments(60),
    getArguments(300),
  ];
  const predictHazards = (out: string): string[][] =>
    createPair(
      (rowCount) =>
        argv`hazard predict ${writeReports(10 * rowCount)} --model ${hazardModel} --out ${out}`,
    );
  const modelFlags = ['--model', RELATION_MODEL];
  const videoFlags = argv`--cache ${join(tempDirectory, 'cache')} --threads 1`;
  const trainActions = (recipe: string): string[][] =>
    [1, 8].map(
      (epochs) =>
        argv`video train ${writeManifest()} ${videoFlags} --recipe ${recipe} --epochs ${epochs} --out model`,
    );
  const renderVideo = (label: string): string[] =>
    argv`video render ${VIDEO} --detections ${writeDetections(label)} --out out.mp4`;
  return {
    'hazard train': createPair((rowCount) => getHazardTrainArguments(rowCount, 'model')),
    'hazard learn': [
      getHazardTrainArguments(60, 'model'),
      argv`hazard learn ${writeReports(300)} --model model`,
    ],
    'hazard unlearn': [
      getHazardTrainArguments(60, 'model'),
      argv`hazard unlearn ${writeReports(30)} --model model`,
    ],
    'hazard stream': createPair(
      (rowCount) =>
        argv`hazard stream ${writeReports(rowCount)} --label hazard --forgetting 1 --out model`,
    ),
    'hazard predict, CSV': predictHazards('out.csv'),
    'hazard predict, XLSX': predictHazards('out.xlsx'),
    'relext train': createPair((rowCount) => trainRelations(rowCount, 'model')),
    'relext denoise': createPair(
      (rowCount) =>
        argv`relext denoise ${writeExamples(rowCount)} ${encoderFlags} --denoise-epochs 1 --out out.jsonl`,
    ),
    'relext predict': createPair(
      (rowCount) => argv`relext predict ${writeExamples(rowCount)} ${modelFlags} --out out.csv`,
    ),
    'relext export': [RELATION_MODEL, relationModel].map(
      (model) => argv`relext export --model ${model} --out out.onnx`,
    ),
    'relext label': createPair(
      (rowCount) =>
        argv`relext label ${writeSentences(rowCount)} --triples ${writeExamples(9)} --out out.jsonl`,
    ),
    'relext extract': [2, 300].map(
      (rowCount) =>
        argv`relext extract ${writeSentences(rowCount)} ${modelFlags} --out out.csv --out out.ttl`,
    ),
    'thangka build': ['青鷺仙', '白鷺仙'].map(
      (headword) => argv`thangka build --dictionary ${writeDictionary(headword)} --out corpus`,
    ),
    'video train': trainActions('default'),
    'video train, paper': trainActions('paper'),
    'video detect': [
      argv`relext predict ${writeExamples(9)} ${modelFlags} --out out.csv`,
      argv`video detect ${FEATURES} ${videoFlags} --model ${ACTION_MODEL} --out out.csv`,
    ],
    'video render': [renderVideo('a'), renderVideo('b')],
    'video convert': [renderVideo('a'), argv`video convert ${VIDEO} --out out.mp4`],
  };
}

export async function* createWriteCases(): AsyncGenerator<WriteCase> {
  for (const [name, [earlierArgs, args]] of Object.entries(await createCommandPairs())) {
    if (!casePattern.test(name)) continue;
    // Copying the earlier outputs is not enough: a command replaces only a file that fewlabel wrote at that path.
    const prepareDirectory = async (parent: string): Promise<string> => {
      const directory = mkdtempSync(join(parent, 'run-'));
      await runCommand(earlierArgs, directory);
      return directory;
    };
    const directory = await prepareDirectory(tempDirectory);
    const before = await takeSnapshot(directory);
    const { seconds } = await runCommand(args, directory);
    yield { name, args, seconds, before, after: await takeSnapshot(directory), prepareDirectory };
  }
}
