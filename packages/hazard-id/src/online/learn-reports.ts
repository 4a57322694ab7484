// Learns a table completely or not at all, and reports new categories that resemble existing ones.
import { createWarningFields } from '@fewlabel/core';
import type { Table } from '@fewlabel/table-io';
import { messages } from '../messages/index.js';
import { Pipeline } from '../pipeline.js';
import { findSimilarNames } from '../taxonomy/similar-names.js';
import { IncrementalUpdate, type LearnReport, type LearnSettings } from './learn-table.js';

/** After an error that has changed `pipeline`, `restore` receives a copy of it as it was. */
export async function learnReports(
  pipeline: Pipeline,
  table: Table,
  settings: LearnSettings,
  restore: (pipeline: Pipeline) => void,
): Promise<LearnReport> {
  if (table.columns.length === 0) {
    const counts = { learned: 0, corrected: 0, unchanged: 0, unlabelled: 0, unreviewed: 0 };
    return { ...counts, newLabels: [], refitDue: pipeline.isRefitDue, ...createWarningFields([]) };
  }
  const earlierLabels = pipeline.classifier.labels;
  const update = new IncrementalUpdate(pipeline, table, { ...settings, acceptsCorrections: true });
  await update.plan();
  const snapshot = update.hasSeveralChunks ? await pipeline.toState() : undefined;
  try {
    const report = await update.apply();
    // `categories` reads the thresholds synchronously, so they must be current.
    if (pipeline.schema.multiLabel) await pipeline.classifier.solve();
    const remainingLabels = earlierLabels.filter((label) =>
      pipeline.classifier.labels.includes(label),
    );
    const warnings = report.newLabels.flatMap((name) => {
      const similar = findSimilarNames(name, remainingLabels);
      return similar.length > 0 ? messages.similarCategory({ name, similar }) : [];
    });
    return { ...report, ...createWarningFields([...report.warningDetails, ...warnings]) };
  } catch (error) {
    if (snapshot) restore(Pipeline.fromState(snapshot, pipeline.encoder.sentences));
    throw error;
  }
}
