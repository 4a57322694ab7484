// Runs in each worker thread: loads the objective's module and scores the points it is sent.
import type { Message } from '@fewlabel/core/messages';
import { workerData } from 'piscina';
import { messages } from '../messages.js';

export interface WorkerSetup {
  readonly href: string;
  readonly exportName: string;
  readonly data: unknown;
}

/** A load error is returned, not thrown, because an error loses its class between threads. */
export type WorkerReply = { readonly values: unknown[] } | { readonly loadError: Message };

type ModuleObjective = (x: Float64Array, data: unknown) => unknown;

const { href, exportName, data } = workerData as WorkerSetup;

/** The objective, or the error that prevented loading it. */
const loading: Promise<ModuleObjective | Message> = import(href).then(
  ({ [exportName]: exported }) =>
    typeof exported === 'function' ? exported : messages.exportNotFunction({ href, exportName }),
  (error: unknown) => messages.moduleNotLoaded({ href, reason: String(error) }),
);

export default async function evaluatePoints(points: Float64Array[]): Promise<WorkerReply> {
  const objective = await loading;
  if (typeof objective !== 'function') return { loadError: objective };
  const values: unknown[] = [];
  for (const x of points) values.push(await objective(x, data));
  return { values };
}
