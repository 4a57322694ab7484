// The public interface of @fewlabel/example-data.
export { writeExampleFiles, type ExampleJob, type ExampleSummary } from './example-files.js';
export { loadBirdStrikes } from './hazard/bird-strikes.js';
export { loadWorkplaceReports, type WorkplaceReports } from './hazard/workplace-reports.js';
export { loadNoisyRelations, type NoisyRelations } from './relations/noisy-relations.js';
export { ROUND_CHECKLIST, writeSyntheticRounds } from './video/rounds.js';
export { writeSyntheticVideo, type Actor, type Scene } from './video/synthetic-video.js';
