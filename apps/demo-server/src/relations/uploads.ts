// Reads the uploads of a relation project, in a worker process.
import { readDocuments, readEntities } from '@fewlabel/relation-data';
import type { DocumentOptions, EntityRecord, TextDocument } from '@fewlabel/relation-data';
import type { InputFile } from '../storage/data-directory.js';

/** The documents' ids have the user's file name instead of the server's path. */
export async function* readUpload(
  { file, name, layout }: InputFile,
  options?: DocumentOptions,
): AsyncGenerator<TextDocument> {
  for await (const document of readDocuments([file], { ...layout, ...options }))
    yield { ...document, id: document.id.replace(file, () => name) };
}

export async function readEntityUploads(uploads: readonly InputFile[]): Promise<EntityRecord[]> {
  return (await Array.fromAsync(uploads, ({ file, layout }) => readEntities(file, layout))).flat();
}
