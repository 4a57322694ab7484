// Copies the one file that is needed from vega-datasets, so that users need not install the other 40 MB.
import { copyFileSync } from 'node:fs';

copyFileSync(
  new URL('../data/birdstrikes.csv', import.meta.resolve('vega-datasets')),
  new URL('../dist/birdstrikes.csv', import.meta.url),
);
