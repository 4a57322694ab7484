// Writes the reports on rounds, prints the verdicts, and sets the exit status.
import { checkReportDestination, writeReport, type Round } from '@fewlabel/inspection';
import { formatList } from '../../format.js';
import {
  clearProgress,
  createRunControls,
  formatWithFlags,
  printResult,
  printWarning,
} from '../../terminal.js';
import type { JsonResults } from '../json-results.js';
import { describeRounds } from './summaries.js';

const EXIT_STATUS = { failed: 3, unknown: 4 };

export interface ReportFlags {
  readonly json?: boolean;
  readonly out?: string[];
  readonly overwrite?: boolean;
}

export async function checkOutputs(
  { out = [], overwrite }: ReportFlags,
  inputs: readonly string[],
): Promise<void> {
  for (const file of out) await checkReportDestination(file, { overwrite, inputs });
}

export async function reportRounds(
  rounds: readonly Round[],
  { out, overwrite, json }: ReportFlags,
  inputs: readonly string[],
): Promise<void> {
  const outputs = [...new Set(out)];
  for (const file of outputs) {
    const { warningDetails } = await writeReport(file, rounds, {
      ...{ overwrite, inputs, formatProblem: formatWithFlags },
      ...createRunControls(),
    });
    clearProgress();
    for (const warning of warningDetails) printWarning(warning);
  }
  await printResult(json, { rounds } satisfies JsonResults['video check'], [
    ...describeRounds(rounds),
    outputs.length > 0 ? `Wrote ${formatList(outputs)}.` : '',
  ]);
  const verdicts = new Set(rounds.map(({ verdict }) => verdict));
  if (verdicts.has('fail') || verdicts.has('missed')) process.exitCode = EXIT_STATUS.failed;
  else if (verdicts.has('unknown')) process.exitCode = EXIT_STATUS.unknown;
}
