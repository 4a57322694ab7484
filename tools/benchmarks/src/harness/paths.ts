// Fixed locations in the repository.
import { join, resolve } from 'node:path';

const WORKSPACE_DIRECTORY = resolve(import.meta.dirname, '../..');

export const REPOSITORY_DIRECTORY = resolve(WORKSPACE_DIRECTORY, '../..');
export const RESULTS_DIRECTORY = join(WORKSPACE_DIRECTORY, 'results');
export const PEERS_DIRECTORY = join(WORKSPACE_DIRECTORY, 'peers');
export const JOB_RUNNER = join(WORKSPACE_DIRECTORY, 'dist/jobs/main.js');
