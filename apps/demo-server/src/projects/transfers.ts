// Receives uploads and sends downloads.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import {
  createPrivateDirectory,
  hasErrorCode,
  PRIVATE_FILE_MODE,
  syncDirectory,
} from '@fewlabel/core';
import { create as createContentDisposition } from 'content-disposition';
import type { FastifyReply } from 'fastify';
import type { Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Layout, Project, Upload } from './schemas.js';

type UploadDescription = Pick<Upload, 'project' | 'role' | 'name'>;

const BINARY_DOCUMENT = /\.(?:xls[xm]|docx|pdf)$/i;

async function isUtf8File(file: string): Promise<boolean> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const bytes of createReadStream(file)) decoder.decode(bytes, { stream: true });
    decoder.decode();
    return true;
  } catch (error) {
    if (hasErrorCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) return false;
    throw error;
  }
}

/** A valid UTF-8 file, such as an export, does not get the project's `encoding`, which would garble it. */
async function getInitialLayout(
  file: string,
  { role, name }: UploadDescription,
  encoding?: string,
): Promise<Layout> {
  if (encoding === undefined || role === 'recording' || BINARY_DOCUMENT.test(name)) return {};
  return (await isUtf8File(file)) ? {} : { encoding };
}

/** Moves a complete file into the project. The rename is durable before the database refers to it. */
export async function registerUpload(
  { store, paths }: Context,
  file: string,
  description: UploadDescription,
): Promise<Upload> {
  const { notes } = store.getProject(description.project); // throws if the project was deleted during the upload
  const layout = await getInitialLayout(file, description, notes.encoding);
  const upload = { ...description, id: randomUUID(), bytes: (await stat(file)).size, layout };
  const destination = paths.getUploadPath(upload);
  await createPrivateDirectory(dirname(destination));
  await rename(file, destination);
  try {
    await syncDirectory(dirname(destination));
    store.addUpload(upload);
  } catch (error) {
    await rm(destination, { force: true });
    throw error;
  }
  return upload;
}

async function hashFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(file)) hash.update(bytes);
  return hash.digest('hex');
}

async function findDuplicate(
  { store, paths }: Context,
  file: string,
  { project, role, name }: UploadDescription,
): Promise<Upload | undefined> {
  const { size } = await stat(file);
  for (const upload of store.listUploadsByName(project, name)) {
    if (upload.role !== role || upload.bytes !== size) continue;
    const hashes = await Promise.all([file, paths.getUploadPath(upload)].map(hashFile));
    if (hashes[0] === hashes[1]) return upload;
  }
  return undefined;
}

export async function receiveUpload(
  context: Context,
  body: Readable,
  declaredBytes: number,
  description: UploadDescription,
  skipsDuplicate: boolean,
): Promise<Upload> {
  const [maxMegabytes, location] = [context.settings.maxUpload, { file: description.name }];
  const checkSize = (byteCount: number): void => {
    if (byteCount > maxMegabytes * 1e6)
      throw createHttpError('TOO_LARGE', messages.uploadTooLarge({ maxMegabytes }, location));
  };
  async function* readChunks(): AsyncGenerator<Buffer> {
    let byteCount = 0;
    // The socket stays open after an error, so that the error response can be sent.
    for await (const chunk of body.iterator({ destroyOnReturn: false })) {
      checkSize((byteCount += chunk.length));
      yield chunk;
    }
    if (byteCount === 0)
      throw createHttpError('INVALID_REQUEST', messages.emptyUpload({}, location));
  }
  checkSize(declaredBytes);
  const tempFile = await context.paths.createTempPath(description.project);
  try {
    await pipeline(
      readChunks,
      createWriteStream(tempFile, { flush: true, mode: PRIVATE_FILE_MODE }),
    );
    const duplicate = skipsDuplicate
      ? await findDuplicate(context, tempFile, description)
      : undefined;
    return duplicate ?? (await registerUpload(context, tempFile, description));
  } finally {
    await rm(tempFile, { force: true });
  }
}

/** Players detect the container from its bytes. The fixed type prevents rendering an upload as HTML. */
export function sendVideo(reply: FastifyReply, file: string): FastifyReply {
  return reply.type('video/mp4').sendFile(basename(file), dirname(file), {
    contentType: false,
    cacheControl: false,
    dotfiles: 'allow',
  });
}

/** Sends the file that `writeFile` creates. Its name is the project's name followed by `suffix`. */
export async function sendDownload(
  { paths }: Context,
  reply: FastifyReply,
  project: Project,
  suffix: string,
  writeFile: (file: string) => Promise<unknown>,
): Promise<FastifyReply> {
  const file = await paths.createTempPath(project.id, suffix);
  await writeFile(file);
  const name = project.name.replace(/\.[a-z\d]{1,5}$/i, '').replace(/[\\/]/g, '_') + suffix;
  return reply
    .type('application/octet-stream')
    .header('content-disposition', createContentDisposition(name))
    .send(
      createReadStream(file).on(
        'close',
        () => void rm(file, { force: true }).catch(() => undefined),
      ),
    );
}
