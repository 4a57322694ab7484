// Number formatting, and the colors of chart series.

const COLORS = [
  'indigo.6',
  'orange.6',
  'teal.6',
  'grape.6',
  'yellow.6',
  'cyan.7',
  'pink.6',
  'lime.7',
  'gray.6',
];

export const MAX_SERIES = COLORS.length;

export function getSeriesColor(index: number): string {
  return COLORS[index % COLORS.length];
}

export function formatCount(value: number): string {
  return value.toLocaleString('en');
}

/** Such as `1 report` or `1,200 reports`. */
export function formatNounCount(amount: number, noun: string): string {
  return `${formatCount(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatPercent(fraction: number, digits = 0): string {
  return `${(100 * fraction).toFixed(digits)}%`;
}

/** Such as 61–83%. */
export function formatInterval({ lower, upper }: { lower: number; upper: number }): string {
  return `${Math.round(100 * lower)}–${formatPercent(upper)}`;
}

export function formatFileSize(bytes: number): string {
  return bytes < 1e6
    ? `${Math.ceil(bytes / 1e3)} kB`
    : `${formatCount(Math.round(bytes / 1e5) / 10)} MB`;
}

/** Such as 1:05 or 2:01:05. */
export function formatClockTime(seconds: number): string {
  const totalSeconds = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(totalSeconds / 3600), Math.floor(totalSeconds / 60) % 60];
  const padNumber = (value: number): string => String(value).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${padNumber(minutes)}` : minutes}:${padNumber(totalSeconds % 60)}`;
}
