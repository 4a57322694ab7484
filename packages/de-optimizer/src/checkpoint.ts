// Converts a run's state to JSON data and back, losslessly.
import { createHash } from 'node:crypto';
import { FewlabelError, type Message } from '@fewlabel/core';

import { checkpointSchema, type Checkpoint } from './checkpoint-schema.js';
import type { Snapshot } from './evolution.js';
import { messages } from './messages.js';
import type { Settings } from './options.js';
import type { SearchSpace } from './search-space.js';

const FORMAT_VERSION = 1;

/** Base64 of little-endian doubles: unlike JSON numbers, it keeps NaN, Infinity and -0. */
function encodeDoubles(numbers: Float64Array): string {
  const bytes = Buffer.alloc(numbers.byteLength);
  numbers.forEach((number, i) => bytes.writeDoubleLE(number, 8 * i));
  return bytes.toString('base64');
}

function decodeDoubles(text: string): Float64Array {
  const bytes = Buffer.from(text, 'base64');
  return new Float64Array(bytes.length / 8).map((_, i) => bytes.readDoubleLE(8 * i));
}

function hashFields(fields: readonly unknown[]): string {
  const hash = createHash('sha256');
  for (const field of fields) hash.update(`${field};`);
  return hash.digest('hex').slice(0, 16);
}

function computeChecksum(state: Checkpoint['state']): string {
  const { evaluations, generations, lastImprovement, random, members, algorithm } = state;
  return hashFields([
    evaluations,
    generations,
    lastImprovement,
    random,
    ...members,
    '',
    ...algorithm,
  ]);
}

function describeRun(settings: Settings, space: SearchSpace): Checkpoint['run'] {
  const { algorithm, seed, populationSize, maxEvaluations, maxGenerations } = settings;
  return {
    algorithm,
    seed: String(seed),
    'number of variables': String(space.dimension),
    integers: hashFields([space.integers]),
    bounds: hashFields([encodeDoubles(space.lower), encodeDoubles(space.upper)]),
    constraints: settings.constraints ? 'present' : 'absent',
    // Only lshade's schedule depends on the budget. The others may be resumed with a larger one.
    ...(algorithm === 'lshade' && {
      maxEvaluations: String(maxEvaluations),
      maxGenerations: String(maxGenerations),
    }),
    populationSize: String(populationSize),
  };
}

export function writeCheckpoint(
  snapshot: Snapshot,
  settings: Settings,
  space: SearchSpace,
): Checkpoint {
  const state = {
    ...snapshot,
    members: snapshot.members.map(encodeDoubles),
    algorithm: snapshot.algorithm.map(encodeDoubles),
  };
  const run = describeRun(settings, space);
  return { formatVersion: FORMAT_VERSION, run, state, checksum: computeChecksum(state) };
}

function rejectCheckpoint(reason: Message): never {
  throw new FewlabelError('INVALID_OPTION', messages.invalidOption({ option: 'resume', reason }));
}

/** Rejects a checkpoint that is corrupt, of another format, or from a run with other options. */
export function readCheckpoint(
  checkpoint: Checkpoint,
  settings: Settings,
  space: SearchSpace,
): Snapshot {
  const version = checkpoint?.formatVersion;
  if (typeof version !== 'number') rejectCheckpoint(messages.notCheckpoint());
  if (version !== FORMAT_VERSION) {
    rejectCheckpoint(messages.unsupportedCheckpointVersion({ version, expected: FORMAT_VERSION }));
  }
  const { data } = checkpointSchema.safeParse(checkpoint);
  if (!data || data.checksum !== computeChecksum(data.state))
    rejectCheckpoint(messages.corruptCheckpoint());
  const { run, state } = data;
  for (const [name, value] of Object.entries(describeRun(settings, space))) {
    if (run[name] !== value) {
      rejectCheckpoint(messages.checkpointMismatch({ name, stored: String(run[name]), value }));
    }
  }
  if (state.members.length < settings.populationSize && state.generations === 0) {
    // The budget ended within the initial population, so there are too few members for mutation.
    if (settings.maxEvaluations > state.evaluations)
      rejectCheckpoint(
        messages.incompletePopulation({
          count: state.members.length,
          size: settings.populationSize,
        }),
      );
  }
  return {
    ...state,
    members: state.members.map(decodeDoubles),
    algorithm: state.algorithm.map(decodeDoubles),
  };
}
