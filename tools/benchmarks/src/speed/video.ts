// Video detection and rendering with an empty cache, and CVAE training.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { encodeOnnxModel } from '@fewlabel/core/onnx';
import { getBlazePoseFiles, type VideoExample } from '@fewlabel/cvae-loc';
import { convertTfliteToOnnx } from '@fewlabel/nn-runtime';
import { encodeNpy } from '@fewlabel/test-kit/video';
import { getBusyVideo, getQuietVideo, getVideoModel } from '../data/video.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath, createTempDirectory, getCachedPath } from '../harness/files.js';
import {
  runCommand,
  runInterleaved,
  runJob,
  runPeerCommand,
  runPeerJob,
  runProgram,
  type Cost,
} from '../harness/processes.js';
import { isSelected, selectPeers, settings } from '../harness/settings.js';
import { formatNumber, roundToDigits, type Rows } from '../reporting/values.js';
import { createComparisonRows, type PeerCost } from './comparison.js';

const LANDMARK_OUTPUT_INDICES = [0, 1, 4];
/** As a fraction of the frame height. */
const MAX_JOINT_DISTANCE = 0.02;
const [SNIPPET_COUNT, FEATURE_COUNT, CLASS_COUNT] = [32, 1024, 13];

interface DetectRun extends Cost {
  readonly detectionFile: string;
  /** The cached poses of the video's first chunk. */
  readonly poseFile: string;
}

export function runDetect(video: string, model: string): DetectRun {
  const [cacheDirectory, detectionFile] = [
    createTempDirectory(),
    createOutputPath('detections.json'),
  ];
  const run = runCommand(
    argv`video detect ${video} --model ${model} --cache ${cacheDirectory} --out ${detectionFile}`,
  );
  const poseName = readdirSync(cacheDirectory, { recursive: true, encoding: 'utf8' }).find((name) =>
    /\/0-\w+\.npy$/.test(name),
  );
  if (!poseName) throw new Error(`video detect cached no poses for chunk 0 in ${cacheDirectory}`);
  return { ...run, detectionFile, poseFile: join(cacheDirectory, poseName) };
}

/** Converts fewlabel's pose detector and landmark network to ONNX files, for the peer. */
function exportBlazePose(): Promise<string[]> {
  return Array.fromAsync(getBlazePoseFiles(), (file, index) =>
    getCachedPath(`blazepose-${index}.onnx`, (out) =>
      writeFileSync(
        out,
        encodeOnnxModel(
          convertTfliteToOnnx(
            readFileSync(file),
            index === 0 ? undefined : LANDMARK_OUTPUT_INDICES,
          ),
        ),
      ),
    ),
  );
}

async function detectWithPeer(video: string): Promise<{ run: DetectRun; peers: PeerCost[] }> {
  const model = await getVideoModel();
  const networks = settings.peers ? await exportBlazePose() : [];
  let latest: DetectRun;
  let jointDistance = NaN;
  const runPeer = (): Cost => {
    const peer = runPeerCommand<number>('video', 'track_poses', {
      video,
      poseFile: latest.poseFile,
      networks,
    });
    jointDistance = peer.result;
    return peer;
  };
  const [run, ...peerRuns] = runInterleaved<Cost>([
    () => (latest = runDetect(video, model)),
    ...selectPeers([runPeer]),
  ]);
  const agreement = {
    passed: jointDistance <= MAX_JOINT_DISTANCE,
    summary: `joints ${roundToDigits(100 * jointDistance, 1)}% of the height apart`,
  };
  return {
    run: run as DetectRun,
    peers: peerRuns.map((peer) => ({ ...peer, name: 'OpenCV, onnxruntime', agreement })),
  };
}

function timeFfmpeg(name: string, video: string, outputArgs: readonly string[]): PeerCost[] {
  return selectPeers([name]).map(() => ({
    ...runProgram(argv`ffmpeg -v error -y -i ${video} ${outputArgs}`),
    name,
  }));
}

function timeDecoding(video: string): PeerCost[] {
  return timeFfmpeg('ffmpeg, decoding', video, argv`-f null -`);
}

export async function* compareDetection(): Rows {
  for (const seconds of [30, 300]) {
    const task = `Busy 480×290, ${seconds} s`;
    if (!isSelected(task)) continue;
    const video = await getBusyVideo(seconds);
    const { run, peers } = await detectWithPeer(video);
    yield* createComparisonRows(task, run, [...peers, { name: 'real time', seconds }]);
    yield* createComparisonRows(
      `Render busy, ${seconds} s`,
      runCommand(
        argv`video render ${video} --detections ${run.detectionFile} --out ${createOutputPath('out.mp4')}`,
      ),
      timeFfmpeg(
        'ffmpeg, no captions',
        video,
        argv`-preset veryfast ${createOutputPath('out.mp4')}`,
      ),
    );
  }
  const highResolutionTask = 'Quiet 1080p, 150 s';
  if (isSelected(highResolutionTask)) {
    const video = await getQuietVideo(1080, 150);
    const { run, peers } = await detectWithPeer(video);
    yield* createComparisonRows(highResolutionTask, run, [...peers, ...timeDecoding(video)]);
  }
  for (const minutes of [3, 30]) {
    const task = `Quiet 640×360, ${minutes} min`;
    if (!isSelected(task)) continue;
    const video = await getQuietVideo(360, 60 * minutes);
    yield* createComparisonRows(task, runDetect(video, await getVideoModel()), timeDecoding(video));
  }
}

/** Synthetic features: the time of an epoch depends on their shape, not on their values. Half the videos have no label. */
function writeSyntheticFeatures(videoCount: number): VideoExample[] {
  const [directory, random] = [createTempDirectory(), new Random(0)];
  return Array.from({ length: videoCount }, (_, index) => {
    const video = join(directory, `${index}.npy`);
    const features = Float32Array.from({ length: SNIPPET_COUNT * FEATURE_COUNT }, () =>
      random.uniform(),
    );
    writeFileSync(video, encodeNpy(features, FEATURE_COUNT));
    return { video, labels: index % 2 === 0 ? [] : [`action ${index % CLASS_COUNT}`] };
  });
}

export function* compareCvaeEpochs(): Rows {
  for (const videoCount of [160, 1600]) {
    const task = `A \`paper\` epoch, ${formatNumber(videoCount)} videos`;
    if (!isSelected(task)) continue;
    const input = { examples: writeSyntheticFeatures(videoCount), epochs: 3 };
    const [run, ...peerRuns] = runInterleaved([
      () => runJob('video', 'timeEpochs', input),
      ...selectPeers([() => runPeerJob('cvae', 'time_epochs', input)]),
    ]);
    yield* createComparisonRows(
      task,
      run,
      peerRuns.map((peer) => ({ ...peer, name: 'PyTorch' })),
    );
  }
}
