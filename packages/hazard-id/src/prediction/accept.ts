// Marks the predictions that can be accepted unread at a required precision.
import { createWarningFields } from '@fewlabel/core';
import type { Table } from '@fewlabel/table-io';
import type { PredictSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { createAcceptance, findOutcomes, type Acceptance } from '../scores/held-out.js';
import { createPredictionTasks, type PredictionChunk } from './predict-rows.js';

/** As `createPredictionTasks`. With `minPrecision`, each prediction gets `accepted`. */
export async function* createAcceptingTasks(
  initialPipeline: Pipeline,
  table: Table,
  settings: PredictSettings,
): AsyncGenerator<(pipeline: Pipeline) => Promise<PredictionChunk>> {
  const { minPrecision } = settings;
  const tasks = createPredictionTasks(initialPipeline, table, settings);
  if (minPrecision === undefined) return yield* tasks;
  let acceptance: Acceptance | undefined;
  for await (const task of tasks) {
    yield async (pipeline) => {
      const { threshold, warnings } = (acceptance ??= createAcceptance(
        await findOutcomes(pipeline, settings),
        minPrecision,
      ));
      const { rows, predictions, warningDetails } = await task(pipeline);
      return {
        rows,
        predictions: predictions.map((prediction) => ({
          ...prediction,
          accepted: !prediction.unfamiliar && prediction.confidence >= threshold,
        })),
        ...createWarningFields([...warningDetails, ...warnings]),
      };
    };
  }
}
