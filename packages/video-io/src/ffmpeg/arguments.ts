// The ffmpeg arguments and filters that probing, decoding and transcoding share.
import { resolve } from 'node:path';
import { isRawStream, type VideoMetadata } from '../probing/metadata.js';

/** Containers and raw streams. Unlike playlists, they cannot refer to other files. */
const CONTAINERS = 'mov,matroska,avi,mpegts,mpeg,flv,asf,dhav,mxf,ogg,h264,hevc';

/** A stream's colour tags, as ffprobe names them. */
export interface ColorTags {
  readonly colorSpace?: string;
  readonly colorTransfer?: string;
  readonly colorPrimaries?: string;
}

// The scale filter of ffmpeg 9 rejects some tags that ffmpeg 5.1 ignores. It supports these.
const COLOR_SPACE = /^(gbr|bt709|fcc|bt470bg|smpte170m|smpte240m|bt2020nc)$/;
const COLOR_TRANSFER = /^(bt\d.*|smpte\d.*|iec61966.*|linear|arib-std-b67)$/;
const COLOR_PRIMARIES = /^(bt\d.*|smpte\d.*|film|jedec-p22|ebu3213)$/;

/** The `file:` prefix keeps a name with a colon or a leading dash from being parsed as a URL or an option. */
export function toFileUrl(file: string): string {
  return `file:${resolve(file)}`;
}

export function getInputArguments(file: string): string[] {
  return [
    ...['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS],
    // The correction takes a backward jump of over 60 s for a 33-bit overflow, and adds 26.5 hours.
    ...['-correct_ts_overflow', '0'],
    ...['-i', toFileUrl(file)],
  ];
}

/** The input arguments for decoding. A raw stream has no timestamps, so `-r` generates them. */
export function getDecoderInputArguments(
  file: string,
  { container, frameRate }: VideoMetadata,
): string[] {
  return [...(isRawStream(container) ? ['-r', `${frameRate}`] : []), ...getInputArguments(file)];
}

/** Filters that replace the colour tags that the scale filter rejects. Usually there are none. */
export function getColorFilters({
  colorSpace,
  colorTransfer,
  colorPrimaries,
}: ColorTags): string[] {
  const replacements = [
    colorSpace &&
      !COLOR_SPACE.test(colorSpace) &&
      `colorspace=${colorSpace === 'bt2020c' ? 'bt2020nc' : 'unknown'}`,
    colorTransfer && !COLOR_TRANSFER.test(colorTransfer) && 'color_trc=unknown',
    colorPrimaries && !COLOR_PRIMARIES.test(colorPrimaries) && 'color_primaries=unknown',
  ].filter(Boolean);
  return replacements.length > 0 ? [`setparams=${replacements.join(':')}`] : [];
}

/** A setpts expression for `seconds` in the stream's time base or, without it, the first timestamp. */
export function formatOriginExpression(seconds: number | undefined): string {
  return seconds === undefined ? 'STARTPTS' : `round(${seconds}/TB)`;
}
