// The fewlabel command: parses the arguments, runs one command, and sets the exit status.
import { CommanderError } from '@commander-js/extra-typings';
import type { FewlabelError } from '@fewlabel/core';
import { createProgram } from './program.js';
import { clearProgress, INTERRUPTED_STATUS, interruption, printError } from './terminal.js';

const EXIT = { failure: 1, badInput: 2, interrupted: INTERRUPTED_STATUS };

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await createProgram().parseAsync();
} catch (error) {
  clearProgress();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  } else if (interruption.signal.aborted) {
    process.exitCode = EXIT.interrupted;
  } else {
    printError(error);
    process.exitCode = (error as FewlabelError).causedByInput ? EXIT.badInput : EXIT.failure;
  }
}
