// Synthetic videos, features and schedules that exceed each limit.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { FEATURES, VIDEO, writeDetections, writeInput } from './inputs.js';
import { joinRepeated, type LimitCase } from './oversized.js';

function writeGrayVideo(name: string, codecFlags: string): string {
  const file = writeInput(name, '');
  execFileSync('ffmpeg', [
    ...`-v error -y -f lavfi -i color=gray:s=64x48:d=0.2 ${codecFlags}`.split(' '),
    file,
  ]);
  return file;
}

/** Only the AVI header declares `side` × `side` pixels. */
function writeSquareVideo(side: number): string {
  const bytes = readFileSync(writeGrayVideo('square.avi', '-c:v msvideo1'));
  for (const offset of [12, 16]) bytes.writeInt32LE(side, bytes.indexOf('strf') + offset);
  return writeInput('square.avi', bytes);
}

/** The timestamps of the last frames are offset by `hours`. */
function writeLongVideo(hours: number): string {
  const gap = `-vf setpts=PTS+gte(T\\,0.1)*${3600 * hours}/TB -fps_mode vfr -dts_error_threshold 1e9`;
  return writeGrayVideo('long.mkv', gap);
}

function writeWideFeatures(width: number): string {
  const stored = readFileSync(FEATURES, 'latin1');
  return writeInput('wide.npy', Buffer.from(stored.replace(/\d+\)/, `${width})`), 'latin1'));
}

function trainActions(rows: string): string[] {
  const manifest = writeInput('tags.csv', `video,labels,start,end\n${rows}`);
  return ['video', 'train', manifest, '--cache', 'cache', '--out', 'm'];
}

/** The two recordings start 47 years apart, as after a reset of the recorder's clock. */
function checkDailyRounds(count: number): string[] {
  const later = writeDetections('a');
  const earlier = writeInput('reset.json', readFileSync(later, 'utf8').replace(VIDEO, 'reset.mp4'));
  const starts = 'video,start\nreset.mp4,1980-01-01 08:00\nround.mp4,2027-01-04 08:00\n';
  return [
    ...['video', 'check', earlier, later],
    ...['--checklist', writeInput('checklist.csv', 'action\na\n')],
    ...['--recordings', writeInput('recordings.csv', starts)],
    ...['--schedule', writeInput('schedule.csv', `start,end\n${'08:00,08:30\n'.repeat(count)}`)],
  ];
}

const convertVideo = (video: string): string[] => ['video', 'convert', video, '--out', 'o.mp4'];

export const VIDEO_CASES: readonly LimitCase[] = [
  [
    'A frame of 16,000 × 16,000',
    /a frame of .* pixels is over the limit/,
    () => convertVideo(writeSquareVideo(16_000)),
  ],
  ['A video of 1,000 hours', /240 hours/, () => convertVideo(writeLongVideo(1000))],
  [
    '10,000 actions',
    /labels.* limit of 1,000/,
    () => trainActions(joinRepeated(1e4, (i) => `"${FEATURES}",a${i},0,8\n`)),
  ],
  [
    'A snippet of 1,000,000,000 features',
    /features in a snippet/,
    () => {
      const file = writeWideFeatures(1e9);
      return trainActions(`"${file}",a,0,8\n"${file}",b,12,20\n`);
    },
  ],
  ['1,000 daily rounds over 47 years', /scheduled rounds/, () => checkDailyRounds(1000)],
];
