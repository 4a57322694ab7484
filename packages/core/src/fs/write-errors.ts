// Converts system errors of a write to errors that name the user's file.
import { FewlabelError, hasErrorCode } from '../errors.js';
import { messages } from '../messages/catalog.js';

const DISK_FULL_CODES = ['ENOSPC', 'EDQUOT', 'EFBIG'];
const INVALID_PATH_CODES = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EEXIST', 'ENAMETOOLONG', 'ELOOP'];
const PERMISSION_CODES = ['EACCES', 'EPERM', 'EROFS', 'EBUSY'];

/**
 * Converts a failure to write a file.
 *
 * @param cause - The thrown value.
 * @param file - The path to name in the error.
 * @returns `DISK_FULL`, or `INVALID_OPTION` for an unwritable path. Any other `cause` is returned as is.
 * @example
 * await mkdir(path).catch((error) => { throw explainWriteError(error, path); });
 */
export function explainWriteError(cause: unknown, file: string): unknown {
  const context = { file, cause };
  if (cause instanceof FewlabelError)
    return cause.code === 'DISK_FULL'
      ? new FewlabelError(cause.code, cause.detail, context)
      : cause;
  const params = { systemCode: (cause as NodeJS.ErrnoException | undefined)?.code ?? '' };
  if (hasErrorCode(cause, ...DISK_FULL_CODES))
    return new FewlabelError('DISK_FULL', messages.diskFull(params), context);
  if (hasErrorCode(cause, ...INVALID_PATH_CODES))
    return new FewlabelError('INVALID_OPTION', messages.invalidOutputPath(params), context);
  if (hasErrorCode(cause, ...PERMISSION_CODES))
    return new FewlabelError('INVALID_OPTION', messages.outputNotWritable(params), context);
  return cause;
}
