// Terms that signal a hazard factor, which the paper recipe starts its search from.
import { FewlabelError } from '@fewlabel/core';
import { findColumn, openTable, type OpenOptions } from '@fewlabel/table-io';
import { messages } from '../messages/index.js';

/** Terms by domain. */
export type FactorTable = Readonly<Record<string, readonly string[]>>;

function splitTerms(...lines: string[]): string[] {
  return lines.flatMap((line) => line.split(' '));
}

/** The four domains of the paper's Table 2, a line for each of its sub-domains. The terms are ours. */
export const HAZARD_FACTORS: FactorTable = {
  people: splitTerms(
    'knowledge skill experience inexperienced training trainee student qualified 知识 技能 经验 培训',
    'fatigue tired stress sick ill health sleep rest duty workload 疲劳 压力 健康 心理 超时',
    'awareness attitude complacent distracted attention forgot assumed confused 意识 态度 疏忽 分心',
    'mistake error violation deviation instruction readback handoff missed wrong 违规 失误 指令 移交',
    'crew captain teamwork coordination briefing 机组 配合 搭配',
  ),
  equipment: splitTerms(
    'equipment failure outage broken inoperative software network radar lighting 设备 故障 软件 网络',
    'maintenance engine hydraulic gear flap fuel leak malfunction warning alarm system smoke 维修 维护 发动机 告警 系统',
  ),
  environment: splitTerms(
    'weather wind temperature humidity ice fog rain snow thunderstorm turbulence visibility forecast 天气 大风 结冰 雷雨 预报',
    'bird wildlife laser drone balloon terrain mountain interference 鸟击 干扰 气球 无人机 地形 电磁',
    'noise workplace congestion 噪声 环境',
  ),
  management: splitTerms(
    'policy procedure regulation rule manual chart airspace 规章 制度 程序 空域',
    'management company supervisor staffing schedule resource communication information 管理 排班 资源 沟通 信息',
  ),
};

/**
 * Reads a factor table, for the `factors` option of the paper recipe.
 *
 * @param file - A table with the columns `domain` and `term`.
 * @param layout - Its encoding, sheet, delimiter and header row, where they cannot be detected.
 * @returns The terms by domain.
 * @throws `UNREADABLE_FILE`, `UNKNOWN_COLUMN`, or `INVALID_DATA` if it has no terms.
 * @example
 * const factors = await readFactorTable('factors.csv');
 */
export async function readFactorTable(
  file: string,
  layout?: Omit<OpenOptions, 'expectColumns'>,
): Promise<FactorTable> {
  const table = await openTable(file, { ...layout, expectColumns: ['domain', 'term'] });
  const [domain, term] = [findColumn(table, 'domain'), findColumn(table, 'term')];
  const domains = new Map<string, string[]>();
  for await (const rows of table.batches()) {
    for (const { cells } of rows.filter((row) => row.cells[term].trim() !== '')) {
      domains.getOrInsert(cells[domain], []).push(cells[term].trim());
    }
  }
  if (domains.size === 0)
    throw new FewlabelError('INVALID_DATA', messages.emptyFactorTable(), { file });
  return Object.fromEntries(domains);
}
