// The properties of a video file that decoding needs.
import * as z from 'zod';

/** Validates `VideoMetadata` that was stored as JSON. */
export const videoMetadataSchema = z.object({
  /** The display width: after rotation, in square pixels. */
  width: z.number(),
  /** The display height. */
  height: z.number(),
  /** ffmpeg's name for the container, such as `mov` for MP4 or `mpegts`. */
  container: z.string(),
  /** When the video stream ends, in seconds, if the container states it. */
  duration: z.number().optional(),
  /** The stated duration of the file, whose audio may be longer than its video. */
  fileDuration: z.number().optional(),
  /** The average number of frames per second. */
  frameRate: z.number().optional(),
  /** The timestamp that is time 0, in seconds. Absent for AVI, where the first frame is time 0. */
  origin: z.number().optional(),
  /** The first timestamp of the video stream, in seconds. */
  videoStartTime: z.number(),
  /** Whether it is an MPEG stream that ends inside a packet. */
  isTruncated: z.boolean(),
  /** The container's creation time, in ISO 8601. */
  createdAt: z.string().optional(),
  /** ffprobe's name for the colour matrix. */
  colorSpace: z.string().optional(),
  /** ffprobe's name for the transfer characteristics. */
  colorTransfer: z.string().optional(),
  /** ffprobe's name for the colour primaries. */
  colorPrimaries: z.string().optional(),
});

/** The properties of a video file, from `probeVideo`. */
export type VideoMetadata = Readonly<z.output<typeof videoMetadataSchema>>;

export function isMpegStream(container: string): boolean {
  return container === 'mpegts' || container === 'mpeg';
}

/** Whether `container` is ffmpeg's name for an H.264 or H.265 stream without a container. */
export function isRawStream(container: string): boolean {
  return container === 'h264' || container === 'hevc';
}
