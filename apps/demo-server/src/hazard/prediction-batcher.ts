// Batches the single-report prediction requests that arrive in one iteration of the event loop.
import { setImmediate } from 'node:timers/promises';
import type { HazardModel, HazardPrediction } from '@fewlabel/hazard-id';

type Report = Readonly<Record<string, unknown>>;

export interface PredictionRequest {
  readonly reports: readonly Report[];
  readonly evidence: number;
}

const pendingBatches = new Map<
  string,
  { reports: Report[]; predictions: Promise<HazardPrediction[]> }
>();

export async function predictBatched(
  model: HazardModel,
  { reports, evidence }: PredictionRequest,
): Promise<HazardPrediction[]> {
  // Not batched: another request's values could change the inferred decimal mark or date order.
  const hasParsedColumns = model.schema.columns.some(
    ({ kind }) => kind === 'number' || kind === 'date',
  );
  if (hasParsedColumns || reports.length > 1) return model.predict(reports, { evidence });
  const batchKey = JSON.stringify([evidence, Object.keys(reports[0])]);
  let batch = pendingBatches.get(batchKey);
  if (!batch) {
    const batchReports: Report[] = [];
    const predictions = setImmediate().then(() => {
      pendingBatches.delete(batchKey);
      return model.predict(batchReports, { evidence });
    });
    pendingBatches.set(batchKey, (batch = { reports: batchReports, predictions }));
  }
  const index = batch.reports.push(reports[0]) - 1;
  return [(await batch.predictions)[index]];
}
