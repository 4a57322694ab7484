// Reads the frame rate of a raw H.264 or H.265 stream from its parameter sets.
import { getInputArguments } from '../ffmpeg/arguments.js';
import { startProgram } from '../ffmpeg/process.js';

/** A stated rate outside this range is a time base, such as 90 kHz, and not a frame rate. */
export const FRAME_RATE_RANGE = { min: 0.1, max: 240 };
const TIMING_FIELD = /(num_units_in_tick|time_scale) +[01]+ = (\d+)/;

/**
 * Returns `undefined` if the stream states no rate. ffprobe cannot be used: it reports 25 fps for
 * such a stream and, in ffmpeg 9, for every raw stream.
 */
export async function readStatedFrameRate(
  file: string,
  container: string,
  signal?: AbortSignal,
): Promise<number | undefined> {
  const fields = new Map<string, number>();
  const args = '-nostats -c copy -bsf:v trace_headers -frames:v 1 -f null -'.split(' ');
  using program = await startProgram('ffmpeg', [...getInputArguments(file), ...args], {
    file,
    signal,
    onLog({ source, text }) {
      const match = source.includes('trace_headers') && TIMING_FIELD.exec(text);
      if (match) fields.set(match[1], Number(match[2]));
    },
  });
  program.output.resume();
  await program.finished;
  // An H.264 tick is one field, which is half a frame.
  const ticksPerFrame = container === 'h264' ? 2 : 1;
  const rate =
    Number(fields.get('time_scale')) / Number(fields.get('num_units_in_tick')) / ticksPerFrame;
  return rate >= FRAME_RATE_RANGE.min && rate <= FRAME_RATE_RANGE.max ? rate : undefined;
}
