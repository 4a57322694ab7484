// Decodes one chunk of a video and streams its feature rows into a .npy file.
import type { FileHandle } from 'node:fs/promises';
import { FewlabelError, reportProgress, type FileWriter, type RunControls } from '@fewlabel/core';
import {
  FrameSkipper,
  hasErrorAtEnd,
  NotSeekableError,
  visitFrames,
  type VideoMetadata,
} from '@fewlabel/video-io';
import { messages } from '../../messages.js';
import { NOT_SEEKABLE, type ChunkResult } from '../cache/feature-cache.js';
import { startExtraction, type Extractor, type StepFrame } from '../extractor.js';
import { encodeNpyHeader, HEADER_BYTES } from '../npy.js';
import type { Chunk } from './plan.js';

const ROWS_PER_WRITE = 256;

export interface ChunkTask {
  readonly video: string;
  readonly metadata: VideoMetadata;
  readonly chunk: Chunk;
  readonly extractor: Extractor;
  readonly threads?: number;
  /** Throws if `video` was modified, so that the rows are discarded. */
  assertUnchanged(): Promise<void>;
  /** Replaces the chunk's .npy file atomically. */
  writeRows(writeNpy: FileWriter): Promise<void>;
}

async function streamRows(
  output: FileHandle,
  { video, metadata, chunk, extractor, threads }: ChunkTask,
  controls: RunControls,
): Promise<ChunkResult> {
  const extraction = startExtraction(extractor, metadata, chunk);
  const { sampling, stepsPerSnippet, canSkipUntil } = extraction;
  const [startStep, firstReportedStep, endStep] = [
    chunk.first - chunk.warmUp,
    chunk.first,
    chunk.end ?? Infinity,
  ].map((snippet) => snippet * stepsPerSnippet);
  const duration = metadata.duration ?? metadata.fileDuration;
  const total = duration && Math.ceil(Math.min(endStep, duration * sampling.rate) - startStep);
  const stage = messages.readingVideos();
  const pending: Uint8Array[] = [new Uint8Array(HEADER_BYTES)];
  let [done, rowCount, width] = [0, 0, 0];
  const appendRow = (row?: Float32Array): void => {
    if (!row) return;
    pending.push(new Uint8Array(row.buffer, row.byteOffset, row.byteLength));
    [rowCount, width] = [rowCount + 1, row.length];
  };
  const flushRows = (): Promise<void> => output.appendFile(Buffer.concat(pending.splice(0)));
  const onFrame = async (frame: StepFrame): Promise<void> => {
    appendRow(await extraction.addFrame(frame));
    if (pending.length >= ROWS_PER_WRITE) await flushRows();
    await reportProgress(controls, { stage, done: ++done, total });
  };
  const isFullVideo = firstReportedStep === 0 && endStep === Infinity;
  const { seek, origin } = chunk;
  const decodeResult = await visitFrames(video, metadata, sampling, onFrame, {
    signal: controls.signal,
    threads,
    skipper: canSkipUntil && new FrameSkipper(([, end]) => canSkipUntil(end)),
    range: isFullVideo ? undefined : { startStep, firstReportedStep, endStep, seek, origin },
  });
  appendRow(await extraction.flushSnippet?.());
  await flushRows();
  await output.write(encodeNpyHeader(rowCount, width), 0, HEADER_BYTES, 0);
  return { decodeResult, smallFigureSegments: extraction.getSmallFigureSegments?.() ?? [] };
}

/**
 * ffmpeg reports an I/O error like a truncated file. So a last chunk that ends in an error is decoded
 * again, and counts as truncated only if it ends at the same time.
 */
async function extractWithRetry(task: ChunkTask, controls: RunControls): Promise<ChunkResult> {
  const extractOnce = async (): Promise<ChunkResult> => {
    let result!: ChunkResult;
    await task.writeRows(async (output) => {
      result = await streamRows(output, task, controls).finally(task.assertUnchanged);
    });
    return result;
  };
  const mayBeTruncated = ({ decodeResult }: ChunkResult): boolean =>
    task.chunk.end === undefined && hasErrorAtEnd(decodeResult);
  const first = await extractOnce();
  if (!mayBeTruncated(first)) return first;
  const second = await extractOnce();
  const [firstEnd, secondEnd] = [first.decodeResult.end, second.decodeResult.end];
  if (!mayBeTruncated(second) || firstEnd === secondEnd) return second;
  const detail = messages.inconsistentRead({ firstEnd, secondEnd });
  throw new FewlabelError('UNREADABLE_FILE', detail, { file: task.video });
}

export async function extractChunk(
  task: ChunkTask,
  controls: RunControls,
): Promise<ChunkResult | typeof NOT_SEEKABLE> {
  try {
    return await extractWithRetry(task, controls);
  } catch (error) {
    if (error instanceof NotSeekableError) return NOT_SEEKABLE;
    throw error;
  }
}
