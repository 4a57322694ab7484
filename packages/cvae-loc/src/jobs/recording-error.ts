// Separates errors that one recording causes from those that must end the run.
import { describeError, FewlabelError, formatMessage, type Message } from '@fewlabel/core';

/**
 * Tests whether a recording caused an error, for a `JobRunner` that must report it as such.
 *
 * @param file - The path of the recording.
 * @param error - The thrown value.
 * @returns The error's message without the path, or `undefined` if the error is not about `file`.
 * @example
 * const failure = describeRecordingError(job.paths.video, error);
 * if (!failure) throw error;
 */
export function describeRecordingError(file: string, error: unknown): Message | undefined {
  const errorFile =
    error instanceof FewlabelError
      ? error.location.file
      : (error as NodeJS.ErrnoException | undefined)?.path;
  if (errorFile !== file) return undefined;
  const { location, ...message } = describeError(error);
  const fields = Object.entries(location ?? {}).filter(([name]) => name !== 'file');
  const relative =
    fields.length > 0 ? { ...message, location: Object.fromEntries(fields) } : message;
  return { ...relative, text: formatMessage(relative) };
}
