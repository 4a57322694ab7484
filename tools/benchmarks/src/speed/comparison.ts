// Result rows for timings, and the checks that fewlabel's output agrees with a peer's.
import type { Cost } from '../harness/processes.js';
import {
  formatNumber,
  formatValue,
  toPercent,
  toRatio,
  toSeconds,
  type Row,
} from '../reporting/values.js';

export interface Agreement {
  readonly passed: boolean;
  readonly summary: string;
}

export interface PeerCost extends Cost {
  readonly name: string;
  readonly agreement?: Agreement;
}

export function roundMegabytes({ megabytes }: Pick<Cost, 'megabytes'>): number | undefined {
  return megabytes === undefined ? undefined : Math.round(megabytes);
}

export function createTimingRow(task: string, cost: Cost, note?: string): Row {
  return {
    labels: { Task: task },
    values: { Time: toSeconds(cost.seconds), MB: roundMegabytes(cost), Note: note },
  };
}

/** One row per peer, or a timing row if `peers` is empty. */
export function createComparisonRows(task: string, cost: Cost, peers: readonly PeerCost[]): Row[] {
  const row = createTimingRow(task, cost);
  if (peers.length === 0) return [row];
  return peers.map(({ name, agreement, ...peerCost }) => {
    const failed = agreement?.passed === false || undefined;
    return {
      labels: { Task: task, Peer: name },
      values: {
        ...row.values,
        'Peer time': toSeconds(peerCost.seconds),
        'Peer MB': roundMegabytes(peerCost),
        Ratio: toRatio(peerCost.seconds / cost.seconds),
        Outputs: failed ? `**Disagree:** ${agreement?.summary}` : agreement?.summary,
      },
      failed,
    };
  });
}

/** Passes if the largest difference, relative to the largest value, is at most `tolerance`. */
export function checkClose(
  values: readonly number[],
  peerValues: readonly number[],
  tolerance: number,
): Agreement {
  const getMaxMagnitude = (numbers: readonly number[]): number =>
    numbers.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  const difference =
    getMaxMagnitude(values.map((value, i) => value - peerValues[i])) / getMaxMagnitude(values);
  return {
    passed: values.length === peerValues.length && difference <= tolerance,
    summary: difference === 0 ? 'equal' : `within ${difference.toExponential(0)}`,
  };
}

export function formatPercent(fraction: number): string {
  return formatValue(toPercent(fraction));
}

/** Passes if `score` is at most `tolerance` below `peerScore`. */
export function checkScore(
  metric: string,
  score: number,
  peerScore: number,
  tolerance: number,
): Agreement {
  return {
    passed: score >= peerScore - tolerance,
    summary: `${metric} ${formatPercent(score)} and ${formatPercent(peerScore)}`,
  };
}

export function checkRowCount(rowCount: number, peerRowCount: number): Agreement {
  const counts = [...new Set([rowCount, peerRowCount])].map(formatNumber);
  return { passed: rowCount === peerRowCount, summary: `${counts.join(' and ')} rows` };
}
