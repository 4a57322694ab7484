// `fewlabel serve`. The server loads only when the command runs.
import { once } from 'node:events';
import type { ServerOptions } from '@fewlabel/demo-server';
import type { Command } from '@commander-js/extra-typings';
import { parseNumber } from './shared-options.js';
import { interruption, printError, printResult, createRunControls } from './terminal.js';

async function runServer({ json, ...options }: ServerOptions & { json?: boolean }): Promise<void> {
  const { startServer } = await import('@fewlabel/demo-server');
  createRunControls();
  const { url, data, close } = await startServer({
    ...options,
    token: process.env.FEWLABEL_TOKEN || undefined,
    cameraPassword: process.env.FEWLABEL_CAMERA_PASSWORD || undefined,
    onError: printError,
  });
  await printResult(json, { url, data }, [
    `fewlabel is at ${url}`,
    `Uploads, models and reviews are stored in ${data}. Ctrl-C stops the server.`,
  ]);
  if (!interruption.signal.aborted) await once(interruption.signal, 'abort');
  await close();
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('do all three jobs in a browser')
    .option('--port <number>', '0 chooses a free port (default: 4680)', parseNumber)
    .option(
      '--host <address>',
      'any but loopback needs a token in FEWLABEL_TOKEN (default: 127.0.0.1)',
    )
    .option(
      '--data <directory>',
      'where uploads, models and reviews are stored (default: fewlabel-data)',
    )
    .option('--jobs <count>', 'long jobs that run at once (default: 2)', parseNumber)
    .option('--max-upload <megabytes>', 'the largest upload (default: 8000)', parseNumber)
    .option('--encoder <name-or-directory>', 'for relations, instead of those that the pages offer')
    .option(
      '--learning-rate <rate>',
      'for an encoder that the default rate does not suit',
      parseNumber,
    )
    .option(
      '--sentence-encoder <name-or-directory>',
      'for hazard narratives (default: sentence-transformers/all-MiniLM-L6-v2)',
    )
    .option(
      '--static-encoder <name-or-directory>',
      'static embeddings for hazard narratives (default: a potion model for their language)',
    )
    .option(
      '--cameras <table>',
      'RTSP cameras that a video project may watch: the columns camera and url, with the password in FEWLABEL_CAMERA_PASSWORD',
    )
    .option(
      '--recorder-directory <directory>',
      'a recorder’s directory that a video project may watch',
    )
    .option(
      '--idle-seconds <seconds>',
      'without a schedule, the time without a person that ends a live round (default: 60)',
      parseNumber,
    )
    .option(
      '--retention-days <days>',
      'how long live footage and rounds are retained (default: 7)',
      parseNumber,
    )
    .option(
      '--max-gigabytes <size>',
      'the limit of retained live footage (default: 10)',
      parseNumber,
    )
    .option('--json', 'print the address as JSON')
    .action(runServer);
}
