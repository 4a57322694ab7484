// The checks that every fewlabel model passes.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectClose } from './numbers.js';
import { createTempDirectory } from './temp-directory.js';

interface Model<Data, Input> {
  predict(inputs: readonly Input[]): Promise<unknown[]>;
  learn?(data: Data): Promise<unknown>;
  save(directory: string): Promise<void>;
  dispose(): void;
}

export interface ModelContract<Data, Input> {
  /** Trains with `options` added to the model's default options. */
  train(data: Data, options: object): Promise<Model<Data, Input>>;
  load(directory: string): Promise<Model<Data, Input>>;
  readonly data: Data;
  /** For a model that learns online. */
  readonly moreData?: Data;
  readonly inputs: readonly Input[];
}

export function describeModelContract<Data, Input>(
  name: string,
  contract: ModelContract<Data, Input>,
): void {
  const { data, moreData, inputs, load } = contract;
  const train = (options = {}): Promise<Model<Data, Input>> => contract.train(data, options);
  const learn = async (model: Model<Data, Input>): Promise<unknown> =>
    moreData && model.learn?.(moreData);
  const predictWith = async (seed: number): Promise<unknown[]> =>
    (await train({ seed })).predict(inputs);

  describe(`${name} satisfies the model contract`, { timeout: 60_000 }, () => {
    it('gives the same result for the same seed only', async () => {
      const first = await predictWith(1);
      expect(await predictWith(1)).toEqual(first);
      expect(await predictWith(2)).not.toEqual(first);
    });

    it('leaves its inputs untouched', async () => {
      const before = structuredClone([data, moreData, inputs]);
      const model = await train();
      await learn(model);
      await model.predict(inputs);
      expect([data, moreData, inputs]).toEqual(before);
    });

    it('predicts a batch as it does single rows, and nothing for none', async () => {
      const model = await train();
      const singles = await Promise.all(inputs.map((input) => model.predict([input])));
      expectClose(singles.flat(), await model.predict(inputs));
      expect(await model.predict([])).toEqual([]);
    });

    it.runIf(moreData)('runs calls in the order they were made', async () => {
      const [concurrent, sequential] = [await train(), await train()];
      const [before, , after] = await Promise.all([
        concurrent.predict(inputs),
        learn(concurrent),
        concurrent.predict(inputs),
      ]);
      expectClose(before, await sequential.predict(inputs));
      await learn(sequential);
      expectClose(after, await sequential.predict(inputs));
      expect(after).not.toEqual(before);
    });

    it('rejects unknown options', async () => {
      await expect(train({ sead: 1 })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
    });

    it('reports progress and can be cancelled', async () => {
      const [controller, reason] = [new AbortController(), new Error('stop')];
      await expect(
        train({ signal: controller.signal, onProgress: () => controller.abort(reason) }),
      ).rejects.toBe(reason);
    });

    it('predicts and learns identically after a reload', async () => {
      const [model, directory] = [await train(), createTempDirectory()];
      await model.save(directory);
      const reloaded = await load(directory);
      expect(await reloaded.predict(inputs)).toEqual(await model.predict(inputs));
      await Promise.all([learn(model), learn(reloaded)]);
      expectClose(await reloaded.predict(inputs), await model.predict(inputs));
    });

    it("saves over neither someone else's update nor other files", async () => {
      const [model, directory, documents] = [
        await train(),
        createTempDirectory(),
        createTempDirectory(),
      ];
      await model.save(directory);
      await (await load(directory)).save(directory);
      await expect(model.save(directory)).rejects.toMatchObject({ code: 'MODEL_CHANGED' });
      await writeFile(join(documents, 'notes.txt'), 'mine');
      await expect(model.save(documents)).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
    });

    it('rejects calls once disposed', async () => {
      const model = await train();
      model.dispose();
      await expect(model.predict(inputs)).rejects.toMatchObject({ code: 'DISPOSED' });
    });
  });
}
