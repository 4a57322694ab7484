// The library calls of the tasks that speed/interfaces also times by command and over HTTP.
import { ActionModel, readManifest } from '@fewlabel/cvae-loc';
import { HazardModel, type TrainOptions } from '@fewlabel/hazard-id';
import { readDocuments, readExamples } from '@fewlabel/relation-data';
import { denoise, RelationModel } from '@fewlabel/relext-nt';
import { openTable } from '@fewlabel/table-io';
import { timeCall, type Timed } from '../harness/timing.js';

interface Task {
  readonly file: string;
  readonly model: string;
  readonly encoder: string;
  /** An empty cache directory. */
  readonly cache: string;
}

export function trainHazards({
  file,
  model,
  options,
}: Task & { options: TrainOptions }): Promise<Timed<void>> {
  return timeCall(async () =>
    (await HazardModel.train(await openTable(file), options)).save(model),
  );
}

export function denoiseRelations({ file, encoder }: Task): Promise<Timed<void>> {
  return timeCall(
    async () => void (await denoise({ distant: (await readExamples(file)).examples }, { encoder })),
  );
}

export function trainRelations({ file, encoder, model }: Task): Promise<Timed<void>> {
  return timeCall(async () =>
    (await RelationModel.train({ distant: (await readExamples(file)).examples }, { encoder })).save(
      model,
    ),
  );
}

export function extractTriples({ file, model }: Task): Promise<Timed<void>> {
  return timeCall(
    async () => void (await (await RelationModel.load(model)).extract(readDocuments([file]))),
  );
}

export function trainActions({ file, model, cache }: Task): Promise<Timed<void>> {
  return timeCall(async () =>
    (await ActionModel.train(await readManifest(file), { cache })).save(model),
  );
}

export function detectActions({ file, model, cache }: Task): Promise<Timed<void>> {
  return timeCall(
    async () => void (await (await ActionModel.load(model, { cache })).predict([file])),
  );
}
