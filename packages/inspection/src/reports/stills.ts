// Captures a still of each piece of evidence from the recordings.
import { FewlabelError, reportProgress, type Message, type RunControls } from '@fewlabel/core';
import { captureStills } from '@fewlabel/video-io';
import type { Evidence } from '../checklists/evaluate-checklist.js';
import { messages } from '../messages.js';
import type { Round } from '../rounds/round.js';
import { getZoneCrop } from '../zones/zone.js';

/** Keeps a page to tens of megabytes. */
const MAX_STILL_COUNT = 2000;

export interface EvidenceItem {
  readonly evidence: Evidence;
  readonly isForbidden: boolean;
  /** Whether it is one of the moments that would settle the verdict. */
  readonly needsReview: boolean;
  /** `false` for a candidate below the threshold. */
  readonly isDetected: boolean;
}

/** JPEG images. Evidence without a still has no entry. */
export type Stills = ReadonlyMap<Evidence, Buffer>;

/** Each occurrence once, although several rows may count it, and each moment to review, sorted by start. */
export function listEvidence(round: Round): EvidenceItem[] {
  const { findings, forbidden = [] } = round;
  // A round that was stored as JSON has a separate object for each mention of an occurrence.
  const getKey = ({ label, camera, zone, segment }: Evidence): string =>
    JSON.stringify([label, camera, zone, segment]);
  const moments = round.needsReview ? (round.moments ?? []) : [];
  const violations = forbidden.flatMap(({ evidence }) => evidence);
  const detected = [...findings.flatMap(({ evidence }) => evidence), ...violations];
  const [momentKeys, violationKeys, detectedKeys] = [moments, violations, detected].map(
    (items) => new Set(items.map(getKey)),
  );
  return [...new Map([...moments, ...detected].map((evidence) => [getKey(evidence), evidence]))]
    .map(([key, evidence]) => ({
      evidence,
      isForbidden: violationKeys.has(key),
      needsReview: momentKeys.has(key),
      isDetected: detectedKeys.has(key),
    }))
    .sort((a, b) => a.evidence.segment[0] - b.evidence.segment[0]);
}

/** A recording that cannot be read gives a warning. Over the limit, rounds that passed lose their stills first. */
export async function captureEvidence(
  rounds: readonly Round[],
  resolveFile: (file: string) => string,
  controls: RunControls,
): Promise<{ stills: Stills; warnings: Message[] }> {
  const requests = rounds
    .toSorted((a, b) => Number(a.verdict === 'pass') - Number(b.verdict === 'pass'))
    .flatMap(listEvidence)
    .flatMap(({ evidence }) => (evidence.source ? [{ evidence, ...evidence.source }] : []));
  const warnings: Message[] = [];
  if (requests.length > MAX_STILL_COUNT)
    warnings.push(messages.tooManyStills({ count: requests.length, limit: MAX_STILL_COUNT }));
  const stills = new Map<Evidence, Buffer>();
  const groups = Map.groupBy(requests.slice(0, MAX_STILL_COUNT), ({ file, polygon }) =>
    JSON.stringify([file, polygon]),
  );
  for (const [done, group] of [...groups.values()].entries()) {
    const [{ file, polygon }] = group;
    await reportProgress(controls, {
      stage: messages.capturingStills(),
      done,
      total: groups.size,
    });
    try {
      const images = await captureStills(
        resolveFile(file),
        group.map(({ time }) => time),
        controls.signal,
        polygon && getZoneCrop({ polygon }),
      );
      images.forEach((image, i) => image && stills.set(group[i].evidence, image));
    } catch (error) {
      if (!(error instanceof FewlabelError) || error.code === 'MISSING_PROGRAM') throw error;
      warnings.push(messages.missingStills({ cause: error.detail }));
    }
  }
  return { stills, warnings };
}
