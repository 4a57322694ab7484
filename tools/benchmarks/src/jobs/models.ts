// Loads and saves a model of any kind.
import { timeRepeatedly, type Timed } from '../harness/timing.js';

const MODEL_CLASSES = {
  hazard: async () => (await import('@fewlabel/hazard-id')).HazardModel,
  relation: async () => (await import('@fewlabel/relext-nt')).RelationModel,
  video: async () => (await import('@fewlabel/cvae-loc')).ActionModel,
};

interface ModelTask {
  readonly kind: keyof typeof MODEL_CLASSES;
  readonly directory: string;
  readonly outputDirectory: string;
}

export async function loadModel({ kind, directory }: ModelTask): Promise<Timed<void>> {
  const Model = await MODEL_CLASSES[kind]();
  return timeRepeatedly(async () => (await Model.load(directory)).dispose());
}

export async function saveModel({
  kind,
  directory,
  outputDirectory,
}: ModelTask): Promise<Timed<void>> {
  const model = await (await MODEL_CLASSES[kind]()).load(directory);
  return timeRepeatedly(() => model.save(outputDirectory));
}
