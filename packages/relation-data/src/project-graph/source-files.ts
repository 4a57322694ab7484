// Reads files as the sources of a project graph.
import { dirname, relative, sep } from 'node:path';
import type { Message } from '@fewlabel/core';
import type { TextDocument } from '../documents/document.js';
import { readDocumentsWithFiles, type DocumentOptions } from '../documents/read-documents.js';
import type { SourceDescription } from './document-store.js';

/** The same for any working directory and any way of writing the path. */
export function getSourceId(graphPath: string, file: string): string {
  return relative(dirname(graphPath), file).replaceAll(sep, '/');
}

/** Yields each readable file with its documents, whose ids start with the source's id instead of the path. */
export async function* readSourceFiles(
  graphPath: string,
  paths: readonly string[],
  options: DocumentOptions = {},
): AsyncGenerator<{ source: SourceDescription; documents: TextDocument[] }> {
  const warningsByFile = new Map<unknown, Message[]>();
  const { onWarning: listener } = options;
  const onWarning = (warning: Message): void => {
    warningsByFile.getOrInsert(warning.params.file, []).push(warning);
    listener?.(warning);
  };
  for await (const { file, documents } of readDocumentsWithFiles(paths, {
    ...options,
    ...(listener && { onWarning }),
  })) {
    const id = getSourceId(graphPath, file);
    const renameDocument = (document: TextDocument): TextDocument =>
      document.id === file || document.id.startsWith(`${file}:`)
        ? { ...document, id: id + document.id.slice(file.length) }
        : document;
    const renamed = await Array.fromAsync(documents, renameDocument);
    yield { source: { id, warnings: warningsByFile.get(file) }, documents: renamed };
  }
}
