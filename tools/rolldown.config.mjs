// Joins the compiled modules of the package in the current directory into dist/bundle. Node takes
// about 0.5 ms to load a module, so the packages that `hazard predict` imports start faster this way.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = Object.values(exports).map((target) => [
  basename(target.default, '.js'),
  target.types.replace(/\.d\.ts$/, '.js'),
]);

export default {
  input: Object.fromEntries(entries),
  external: /^[@a-z][^:]*$|^node:/,
  platform: 'node',
  output: { dir: 'dist/bundle', cleanDir: true },
};
