// Detects an MPEG stream that ends inside a packet. Such a stream states no duration to compare with.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isMpegStream } from './metadata.js';

const TRANSPORT = { syncByte: 0x47, packetBytes: [188, 204] };
const PROGRAM = {
  prefix: Buffer.of(0, 0, 1),
  endCode: 0xb9,
  firstPacketCode: 0xbb,
  headerBytes: 6,
};
/** More than the longest packet. */
const TAIL_BYTES = 70_000;

/** Recorders that preallocate a file leave its unused end filled with 0x00 or 0xff. */
function isPadding(bytes: Buffer): boolean {
  return bytes.every((byte) => byte === 0 || byte === 0xff);
}

function endsTransportPacket(tail: Buffer): boolean {
  return TRANSPORT.packetBytes.some(
    (size) => tail.at(-size) === TRANSPORT.syncByte || isPadding(tail.subarray(-size)),
  );
}

function endsProgramPacket(tail: Buffer): boolean {
  const { prefix, endCode, firstPacketCode, headerBytes } = PROGRAM;
  for (let offset = tail.indexOf(prefix); offset >= 0; offset = tail.indexOf(prefix, offset + 1)) {
    let end = Infinity;
    if (tail[offset + 3] === endCode) end = offset + 4;
    else if (tail[offset + 3] >= firstPacketCode && offset + headerBytes <= tail.length)
      end = offset + headerBytes + tail.readUInt16BE(offset + 4);
    if (end <= tail.length && isPadding(tail.subarray(end))) return true;
  }
  return isPadding(tail.subarray(-TRANSPORT.packetBytes[0]));
}

/** `container` is ffmpeg's name for the file's format. */
export async function isTruncated(file: string, size: number, container: string): Promise<boolean> {
  if (!isMpegStream(container)) return false;
  const start = Math.max(0, size - TAIL_BYTES);
  const tail = await buffer(createReadStream(file, { start, end: size - 1 }));
  return !(container === 'mpegts' ? endsTransportPacket(tail) : endsProgramPacket(tail));
}
