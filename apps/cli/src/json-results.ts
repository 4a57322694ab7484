// What `fewlabel serve --json` prints. The JSON reference is generated from every `JsonResults`.
import type { Server } from '@fewlabel/demo-server';

export interface JsonResults {
  /** Printed once, when the server accepts requests. */
  serve: Pick<Server, 'url' | 'data'>;
}
