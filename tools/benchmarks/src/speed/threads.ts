// CPU time of the inference thread pools while other processes use every core.
import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { getRelationModel, readDataset, writeExampleFile } from '../data/relations.js';
import { getBusyVideo, getVideoModel } from '../data/video.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath } from '../harness/files.js';
import { runCommand, type Cost } from '../harness/processes.js';
import { toSeconds, type Rows } from '../reporting/values.js';
import { runDetect } from './video.js';

function measureUnderLoad(measure: () => Cost): Cost {
  const loadProcesses = Array.from({ length: availableParallelism() }, () =>
    spawn(process.execPath, ['-e', 'for (;;);'], { stdio: 'ignore' }),
  );
  try {
    return measure();
  } finally {
    for (const child of loadProcesses) child.kill();
  }
}

export async function* measureContention(): Rows {
  const [video, videoModel] = [await getBusyVideo(30), await getVideoModel()];
  const examples = await writeExampleFile((await readDataset('SemEval')).test.slice(0, 1000));
  const relationModel = await getRelationModel('MiniLM');
  const tasks = {
    '`video detect`, busy, 30 s': () => runDetect(video, videoModel),
    '`relext predict`, MiniLM, 1,000 sentences': () =>
      runCommand(
        argv`relext predict ${examples} --model ${relationModel} --out ${createOutputPath('out.jsonl')}`,
      ),
  };
  for (const [task, measure] of Object.entries(tasks)) {
    const [idle, loaded] = [measure(), measureUnderLoad(measure)];
    yield {
      labels: { Task: task },
      values: {
        Time: toSeconds(idle.seconds),
        'CPU time': toSeconds(idle.cpuSeconds as number),
        'Time under load': toSeconds(loaded.seconds),
        'CPU time under load': toSeconds(loaded.cpuSeconds as number),
      },
    };
  }
}
