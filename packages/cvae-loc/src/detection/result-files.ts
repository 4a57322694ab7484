// Combines several detections files, for evaluation.
import { FewlabelError } from '@fewlabel/core';
import { readResults, toResults, type Detection, type Results } from '@fewlabel/inspection';
import { expandFilePatterns } from '@fewlabel/table-io';
import { messages } from '../messages.js';

/**
 * Reads several ActivityNet detections files as one set of results.
 *
 * @param patterns - Paths or glob patterns, which are expanded without a shell.
 * @returns The results. If fewlabel wrote every file, the ids are those of one run over all the videos.
 * @throws `UNREADABLE_FILE`; `INVALID_DATA` or `INVALID_OPTION` if a video occurs in two files.
 * @example
 * const evaluation = evaluateDetections(await readResultFiles(['results/*.json']), truth);
 */
export async function readResultFiles(patterns: readonly string[]): Promise<Results> {
  const files = await expandFilePatterns([...patterns]);
  const resultsByFile: Results[] = [];
  for (const file of files) resultsByFile.push(await readResults(file));
  if (resultsByFile.length === 1) return resultsByFile[0];
  if (resultsByFile.every(({ detections }) => detections))
    return toResults(resultsByFile.flatMap(({ detections }) => [...(detections?.values() ?? [])]));
  const proposals = new Map<string, Detection['proposals']>();
  for (const [i, results] of resultsByFile.entries()) {
    // Without `detections`, evaluation could not tell which videos were trained on.
    if (results.detections)
      throw new FewlabelError('INVALID_DATA', messages.mixedResultFiles(), { file: files[i] });
    for (const [id, actions] of results.proposals) {
      if (proposals.has(id))
        throw new FewlabelError('INVALID_DATA', messages.duplicateResultId({ id }), {
          file: files[i],
        });
      proposals.set(id, actions);
    }
  }
  return { proposals };
}
