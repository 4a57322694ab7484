// Resolves a backbone to its network files, its cache name and its extractor.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import type { NetworkOptions } from '@fewlabel/nn-runtime';
import { messages } from '../messages.js';
import { hashFile } from './cache/hash.js';
import { getFeatureSetName, NPY_FEATURE_SET } from './cache/layout.js';
import type { Extractor } from './extractor.js';
import {
  I3D_SNIPPET_SECONDS,
  POSE_FILES,
  POSE_RATE,
  STREAM_FILES,
  type FeatureKind,
} from './feature-kind.js';
import { loadSnippetExtractor } from './i3d/snippet-extractor.js';
import { getBlazePoseFiles, loadBlazePose } from './pose/blazepose.js';
import { createPoseExtractor } from './pose/pose-extractor.js';

/** One kind of features, computed by specific networks. */
export interface FeatureSet {
  readonly kind: FeatureKind;
  /** The name of its cache directory, which identifies the networks and the code version. */
  readonly name: string;
  /** Empty for .npy features. */
  readonly networkFiles: readonly string[];
  /** Absent for .npy features, which are read directly. */
  readonly loadExtractor?: (options: NetworkOptions) => Promise<Extractor>;
}

function findNetworkFiles(directory: string): string[] {
  const findExisting = (names: string[]): string[] =>
    names.map((name) => resolve(directory, name)).filter(existsSync);
  const [poseFiles, streamFiles] = [POSE_FILES, STREAM_FILES].map(findExisting);
  if (poseFiles.length === POSE_FILES.length) return poseFiles;
  if (streamFiles.length > 0) return streamFiles;
  const detail = messages.backboneFilesMissing({
    poseFiles: POSE_FILES,
    streamFiles: STREAM_FILES,
  });
  throw new FewlabelError('UNREADABLE_FILE', detail, { file: directory });
}

export function createNpyFeatureSet(snippetSeconds = I3D_SNIPPET_SECONDS): FeatureSet {
  return { kind: { name: 'npy', snippetSeconds }, name: NPY_FEATURE_SET, networkFiles: [] };
}

/** Uses the networks in the directory `backbone`, or else the packaged BlazePose. */
export async function openVideoFeatureSet(backbone?: string): Promise<FeatureSet> {
  const networkFiles = backbone === undefined ? getBlazePoseFiles() : findNetworkFiles(backbone);
  const fileDigests = await Promise.all(
    networkFiles.map(async (file) => basename(file) + (await hashFile(file))),
  );
  const digest = hash('sha256', fileDigests.join()).slice(0, 16);
  const isPose = !networkFiles[0].endsWith('.onnx');
  const kind: FeatureKind = {
    name: isPose ? 'pose' : 'snippets',
    snippetSeconds: isPose ? 1 / POSE_RATE : I3D_SNIPPET_SECONDS,
    backbone: backbone === undefined ? undefined : { directory: resolve(backbone), digest },
  };
  return {
    kind,
    name: getFeatureSetName(kind.name, digest),
    networkFiles,
    loadExtractor: async (options) =>
      isPose
        ? createPoseExtractor(await loadBlazePose(networkFiles, options))
        : loadSnippetExtractor(networkFiles, options),
  };
}

/** Opens the features that a model was trained on. `backbone` may be a new path to identical files. */
export async function reopenFeatureSet(
  kind: FeatureKind,
  backbone = kind.backbone?.directory,
): Promise<FeatureSet> {
  const featureSet =
    kind.name === 'npy'
      ? createNpyFeatureSet(kind.snippetSeconds)
      : await openVideoFeatureSet(backbone);
  if (featureSet.kind.backbone?.digest === kind.backbone?.digest && !backbone === !kind.backbone)
    return featureSet;
  throw new FewlabelError('INVALID_MODEL', messages.backboneMismatch(), { file: backbone });
}
