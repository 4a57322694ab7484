// Streams a zip archive whose entries are generated one after another.
import { Readable } from 'node:stream';
import yazl from 'yazl';

export interface ZipEntry {
  readonly name: string;
  /** Called after the previous entry is complete, so the content may depend on earlier entries. */
  readonly createContent: () => AsyncIterable<string | Uint8Array> | Iterable<string>;
}

export async function* encodeZip(entries: readonly ZipEntry[]): AsyncGenerator<Uint8Array> {
  const archive = new yazl.ZipFile();
  const output = archive.outputStream as Readable;
  let input: Readable | undefined;
  archive.on('error', (error) => output.destroy(error));
  for (const { name, createContent } of entries) {
    archive.addReadStreamLazy(name, { compressionLevel: 2 }, (callback) => {
      if (output.destroyed) return;
      input = Readable.from(createContent(), { objectMode: false });
      // yazl does not forward the errors of an input stream.
      input.on('error', (error) => output.destroy(error));
      callback(null, input);
    });
  }
  archive.end();
  try {
    yield* output;
  } finally {
    input?.destroy();
  }
}
