// The same tasks through the library, the command and HTTP.
import { writeFileSync } from 'node:fs';
import { readManifest } from '@fewlabel/cvae-loc';
import { getHazardFile, getTrainArguments, HAZARD_DATASETS } from '../data/hazard.js';
import { ENCODERS, readDataset, writeExampleFile } from '../data/relations.js';
import { getBusyVideo, SPEED_MODEL_VIDEO_COUNT, writeSmallManifest } from '../data/video.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath, createTempDirectory } from '../harness/files.js';
import { runCommand, runJob } from '../harness/processes.js';
import { isSelected } from '../harness/settings.js';
import { timeCall } from '../harness/timing.js';
import { formatNumber, toSeconds, type Row, type Rows } from '../reporting/values.js';
import { roundMegabytes } from './comparison.js';
import { ServerProcess } from './server-process.js';

const RELATION_ROW_COUNT = 200;
const ENCODER = ENCODERS.MiniLM;

interface Interfaces {
  /** A function of jobs/interfaces.ts, and its input. */
  readonly library: [job: string, input: object];
  readonly command: string[];
  /** Uploads the input and runs the job. */
  readonly sendRequests: () => Promise<unknown>;
}

async function timeInterfaces(
  task: string,
  { library: [job, input], command, sendRequests }: Interfaces,
): Promise<Row> {
  const defaults = {
    model: createOutputPath('model'),
    cache: createTempDirectory(),
    encoder: ENCODER,
  };
  const [libraryRun, commandRun] = [
    runJob('interfaces', job, { ...defaults, ...input }),
    runCommand(command),
  ];
  return {
    labels: { Task: task },
    values: {
      Library: toSeconds(libraryRun.seconds),
      'Library MB': roundMegabytes(libraryRun),
      Command: toSeconds(commandRun.seconds),
      'Command MB': roundMegabytes(commandRun),
      HTTP: toSeconds((await timeCall(sendRequests)).seconds),
    },
  };
}

async function* timeHazardTasks(server: ServerProcess): Rows {
  for (const dataset of ['safenet', 'tmc2007'] as const)
    yield timeInterfaces(`Train hazards, ${dataset}`, {
      library: [
        'trainHazards',
        { file: getHazardFile(dataset, 'train'), options: HAZARD_DATASETS[dataset] },
      ],
      command: getTrainArguments(dataset, createOutputPath('model')),
      sendRequests: () => server.trainHazardProject(dataset),
    });
}

async function* timeRelationTasks(server: ServerProcess): Rows {
  const { train, test } = await readDataset('SemEval');
  const [file, model] = [
    await writeExampleFile(train.slice(0, RELATION_ROW_COUNT)),
    createOutputPath('model'),
  ];
  const postExamples = async (project: string, action: string): Promise<void> =>
    server.runJob(`/relations/${project}/${action}`, {
      examples: await server.uploadFile(project, file, 'examples'),
    });
  yield timeInterfaces(`Denoise ${RELATION_ROW_COUNT} relations`, {
    library: ['denoiseRelations', { file }],
    command: argv`relext denoise ${file} --encoder ${ENCODER} --out ${createOutputPath('out.jsonl')}`,
    sendRequests: async () => postExamples(await server.createProject('relations'), 'denoise'),
  });
  const project = await server.createProject('relations');
  yield timeInterfaces(`Train on ${RELATION_ROW_COUNT} relations`, {
    library: ['trainRelations', { file }],
    command: argv`relext train --distant ${file} --encoder ${ENCODER} --out ${model}`,
    sendRequests: () => postExamples(project, 'train'),
  });
  for (const sentenceCount of [250, 2500]) {
    const textFile = createOutputPath('sentences.txt');
    writeFileSync(
      textFile,
      test
        .slice(0, sentenceCount)
        .map(({ text }) => `${text}\n\n`)
        .join(''),
    );
    yield timeInterfaces(`Extract from ${formatNumber(sentenceCount)} sentences`, {
      library: ['extractTriples', { file: textFile, model }],
      command: argv`relext extract ${textFile} --model ${model} --out ${createOutputPath('out.jsonl')}`,
      sendRequests: async () =>
        server.runJob(`/relations/${project}/extract`, {
          upload: await server.uploadFile(project, textFile, 'text'),
        }),
    });
  }
}

async function* timeVideoTasks(server: ServerProcess): Rows {
  const [manifest, model] = [await writeSmallManifest(), createOutputPath('model')];
  const project = await server.createProject('video');
  yield timeInterfaces(`Train on ${SPEED_MODEL_VIDEO_COUNT} videos`, {
    library: ['trainActions', { file: manifest }],
    command: argv`video train ${manifest} --cache ${createTempDirectory()} --out ${model}`,
    async sendRequests() {
      for (const { video, labels } of await readManifest(manifest)) {
        const upload = await server.uploadFile(project, video, 'recording');
        await server.sendRequest('PUT', `/video/${project}/recordings/${upload}/tags`, {
          tags: labels,
        });
      }
      await server.runJob(`/video/${project}/train`);
    },
  });
  for (const seconds of [30, 300]) {
    const file = await getBusyVideo(seconds);
    yield timeInterfaces(`Detect in ${seconds} s of video`, {
      library: ['detectActions', { file, model }],
      command: argv`video detect ${file} --model ${model} --cache ${createTempDirectory()}`,
      sendRequests: () =>
        server
          .uploadFile(project, file, 'recording')
          .then(() => server.runJob(`/video/${project}/detect`)),
    });
  }
}

export async function* compareInterfaces(): Rows {
  const groups = { hazards: timeHazardTasks, relations: timeRelationTasks, videos: timeVideoTasks };
  for (const [name, timeTasks] of Object.entries(groups)) {
    if (!isSelected(name)) continue;
    await using server = await ServerProcess.start();
    yield* timeTasks(server);
  }
}
