#!/usr/bin/env node
// The root package's command: the workspace's CLI in a checkout, or else the copy in a git install.
import { existsSync } from 'node:fs';

const inCheckout = new URL('../../../apps/cli/bin/fewlabel.js', import.meta.url);
const bundled = new URL(
  '../../../dist/node_modules/@fewlabel/cli/bin/fewlabel.js',
  import.meta.url,
);
await import(existsSync(inCheckout) ? inCheckout : bundled);
