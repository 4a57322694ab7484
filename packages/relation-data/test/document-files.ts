// Writes and reads synthetic documents.
import { readDocuments, type DocumentOptions } from '../src/index.js';
import { buildDocx, buildPdf } from './document-builders.js';
import { createFile } from './files.js';

export * from './document-builders.js';

export const readAll = (paths: string[], options?: DocumentOptions) =>
  Array.fromAsync(readDocuments(paths, options));

export const createPdf = (...parameters: Parameters<typeof buildPdf>) =>
  createFile(buildPdf(...parameters), 'pdf');

export const createDocx = async (...parameters: Parameters<typeof buildDocx>) =>
  createFile(await buildDocx(...parameters), 'docx');
