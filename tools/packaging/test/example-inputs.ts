// The files and services that a README's examples assume. All the data is synthetic.
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadNoisyRelations, writeSyntheticVideo } from '@fewlabel/example-data';
import { DEFAULT_ENCODERS } from '@fewlabel/text-encoder';
import { TestRedis } from '@fewlabel/test-kit/video';
import { onTestFinished } from 'vitest';
import { ROOT } from '../src/workspaces.js';
import type { Shell } from './shell.js';

const writeJsonl = (file: string, rows: readonly object[]): Promise<void> =>
  writeFile(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));

/** Writes tags.csv, its videos, and monday.mp4. */
async function writeVideos(directory: string): Promise<void> {
  const videos = { 'squat.mp4': 'squat', 'reach.mp4': 'reach', 'monday.mp4': 'squat' } as const;
  for (const [name, move] of Object.entries(videos))
    await writeSyntheticVideo(join(directory, name), [
      {
        script: [
          ['stand', 1],
          [move, 2],
        ],
      },
    ]);
  const tags = 'video,labels\nsquat.mp4,squatting check\nreach.mp4,overhead check\n';
  await writeFile(join(directory, 'tags.csv'), tags);
}

/** By the package's name without its scope. */
export const EXAMPLE_INPUTS: Partial<Record<string, (shell: Shell) => Promise<void>>> = {
  'cvae-loc': ({ cwd }) => writeVideos(cwd),
  'video-io': ({ cwd }) => writeVideos(cwd),

  async 'dataset-thangka'({ cwd }) {
    const [h, t] = [
      { name: '度母', pos: [0, 2] },
      { name: 'Tārā', pos: [6, 10] },
    ];
    const example = { text: '度母的梵文是Tārā。', h, t, relation: '梵文' };
    await writeJsonl(join(cwd, 'their-train.jsonl'), [example]);
  },

  async 'relext-nt'({ cwd }) {
    const { examples } = await loadNoisyRelations('en');
    await writeJsonl(join(cwd, 'checked.jsonl'), examples.slice(0, 20));
    await writeJsonl(join(cwd, 'automatic.jsonl'), examples.slice(20, 60));
    // A directory with an encoder's name is used instead of the download.
    const tinyEncoder = join(ROOT, 'packages/relext-nt/test/fixtures/tiny-bert');
    await cp(tinyEncoder, join(cwd, DEFAULT_ENCODERS.english), { recursive: true });
  },

  async 'video-queue'(shell) {
    const camera = join(shell.cwd, 'archive/cam1');
    await mkdir(camera, { recursive: true });
    await writeVideos(camera);
    await shell.run(`node --input-type=module -e "
      import { ActionModel, readManifest } from '@fewlabel/cvae-loc';
      const model = await ActionModel.train(await readManifest('archive/cam1/tags.csv'), { epochs: 1 });
      await model.save('model');"`);
    const redis = await TestRedis.start(shell.cwd);
    onTestFinished(() => redis.kill());
    shell.env.REDIS_URL = redis.url;
  },
};
