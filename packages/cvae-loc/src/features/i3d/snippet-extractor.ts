// Extracts features from 16-frame RGB and optical-flow snippets with user-supplied I3D-style
// networks.
import { basename } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import { loadNetwork, zeros, type Network, type NetworkOptions } from '@fewlabel/nn-runtime';
import type { Frame } from '@fewlabel/video-io';
import { messages } from '../../messages.js';
import type { Extraction, Extractor } from '../extractor.js';
import { I3D_SNIPPET, STREAM_FILES } from '../feature-kind.js';
import { createPlane, type Plane } from './planes.js';
import { tvL1Flow } from './tv-l1.js';

const { frameRate: FRAME_RATE, frameCount: FRAMES } = I3D_SNIPPET;
/** I3D takes the central 224 pixels of a frame whose shorter side is 256. */
const [DEFAULT_CROP_SIZE, DEFAULT_SHORT_SIDE] = [224, 256];
const MAX_FLOW_PIXELS = 20;

/** One network and its input tensor, which is filled frame by frame with values from −1 to 1. */
class Stream {
  readonly size: number;
  readonly #input: ReturnType<typeof zeros>;
  readonly #isChannelsLast: boolean;

  constructor(
    readonly network: Network,
    readonly channels: number,
    file: string,
  ) {
    const declared = network.inputShape;
    this.#isChannelsLast = declared[4] === channels;
    const size = (this.size = typeof declared[3] === 'number' ? declared[3] : DEFAULT_CROP_SIZE);
    const shape = [1, FRAMES, size, size].toSpliced(this.#isChannelsLast ? 4 : 1, 0, channels);
    if (declared.length !== 5 || declared.some((n, i) => typeof n === 'number' && n !== shape[i])) {
      const message = messages.snippetInputShape({ shape: declared.join(', '), channels });
      throw new FewlabelError('INVALID_MODEL', message, { file });
    }
    this.#input = zeros(...shape);
  }

  set(frameIndex: number, getValue: (pixel: number, channel: number) => number): void {
    const { channels } = this;
    const area = this.size ** 2;
    const [pixelStep, channelStep] = this.#isChannelsLast ? [channels, 1] : [1, FRAMES * area];
    for (let channel = 0; channel < channels; channel++) {
      for (let pixel = 0; pixel < area; pixel++)
        this.#input.data[(frameIndex * area + pixel) * pixelStep + channel * channelStep] =
          getValue(pixel, channel);
    }
  }

  async computeFeatures(): Promise<Float32Array> {
    return (await this.network.run(this.#input))[0].data;
  }
}

function cropCenter({ pixels, width, height }: Frame, size: number): Uint8Array {
  const crop = new Uint8Array(3 * size * size);
  const corner = 3 * (((height - size) >> 1) * width + ((width - size) >> 1));
  for (let row = 0, at = corner; row < size; row++, at += 3 * width)
    crop.set(pixels.subarray(at, at + 3 * size), 3 * size * row);
  return crop;
}

function convertToGray(pixels: Uint8Array, size: number): Plane {
  const gray = createPlane({ width: size, height: size });
  for (let i = 0; i < gray.data.length; i++)
    gray.data[i] = 0.299 * pixels[3 * i] + 0.587 * pixels[3 * i + 1] + 0.114 * pixels[3 * i + 2];
  return gray;
}

function createSnippetAccumulator(streams: readonly Stream[]): Omit<Extraction, 'sampling'> {
  const [{ size }] = streams;
  let current: Uint8Array | undefined;
  let frameIndex = 0;
  const addFrame: Extraction['addFrame'] = async (frame) => {
    const previous = current;
    if (frame !== 'same') current = frame && cropCenter(frame, size);
    const pixels = current;
    for (const stream of streams) {
      if (stream.channels === 3)
        stream.set(frameIndex, (i, channel) => (pixels?.[3 * i + channel] ?? 0) / 127.5 - 1);
      else if (!previous || !pixels || Buffer.compare(previous, pixels) === 0)
        stream.set(frameIndex, () => 0);
      else {
        const flow = tvL1Flow(convertToGray(previous, size), convertToGray(pixels, size));
        stream.set(frameIndex, (i, axis) =>
          Math.max(-1, Math.min(1, flow[axis].data[i] / MAX_FLOW_PIXELS)),
        );
      }
    }
    frameIndex = (frameIndex + 1) % FRAMES;
    if (frameIndex > 0) return undefined;
    const outputs = await Promise.all(streams.map((stream) => stream.computeFeatures()));
    if (outputs[0].length !== outputs.at(-1)?.length)
      throw new FewlabelError(
        'INVALID_MODEL',
        messages.streamWidthMismatch({ rgb: outputs[0].length, flow: outputs[1].length }),
      );
    return Float32Array.from(outputs.flatMap((output) => [...output]));
  };
  return {
    stepsPerSnippet: FRAMES,
    addFrame,
    async flushSnippet() {
      let row: Float32Array | undefined;
      while (frameIndex > 0) row = await addFrame('same');
      return row;
    },
  };
}

/** Loads the networks in `files`. A feature row concatenates the first output of each. */
export async function loadSnippetExtractor(
  files: readonly string[],
  options: NetworkOptions,
): Promise<Extractor> {
  const streams: Stream[] = [];
  for (const file of files) {
    const network = await loadNetwork(file, { ...options, outputs: [0] });
    streams.push(new Stream(network, basename(file) === STREAM_FILES[0] ? 3 : 2, file));
  }
  if (streams.some(({ size }) => size !== streams[0].size))
    throw new FewlabelError(
      'INVALID_MODEL',
      messages.streamSizeMismatch({ rgb: streams[0].size, flow: streams[1].size }),
    );
  return {
    startChunk(metadata) {
      const scale =
        (streams[0].size * DEFAULT_SHORT_SIDE) /
        DEFAULT_CROP_SIZE /
        Math.min(metadata.width, metadata.height);
      const [width, height] = [metadata.width, metadata.height].map((side) =>
        Math.round(side * scale),
      );
      return {
        sampling: { rate: FRAME_RATE, width, height },
        ...createSnippetAccumulator(streams),
      };
    },
    dispose: async () => void (await Promise.all(streams.map(({ network }) => network.dispose()))),
  };
}
