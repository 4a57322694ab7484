// Messages about row identity, learning, unlearning and review.
import { message, type Formatter } from '@fewlabel/core/messages';

/** A row that is either an edit of a known report or a new report. */
export interface RowConflict {
  /** The row number, as a spreadsheet shows it. */
  readonly row: number;
  /**
   * `changedInputs`: it has a known report's id or position, with other inputs. `repeatedId`: another
   * row of the table has its id, with other inputs. `sameInputs`: only its inputs equal a known report's.
   */
  readonly reason: 'changedInputs' | 'repeatedId' | 'sameInputs';
  /** The row's normalized id. */
  readonly id?: string;
  /** The row number of the other report, if it is in this table or in a review session. */
  readonly knownRow?: number;
  /** The start of the row's text, in a review session. */
  readonly excerpt?: string;
  /** The start of the other report's text, in a review session. */
  readonly knownExcerpt?: string;
}

const LISTED_ROW_COUNT = 10;

const CONFLICT_REASONS = {
  en: ({ row, reason, id, knownRow }: RowConflict, f: Formatter): string =>
    ({
      changedInputs: `Row ${row} has the ${id === undefined ? 'position' : `id ${f.quote(id)}`} of a known report, but other contents`,
      repeatedId: `The id ${f.quote(id)} of row ${row} is also on row ${knownRow}, with other contents`,
      sameInputs: `Row ${row} has the inputs of a known report, but no id confirms that it is that report`,
    })[reason],
  zh: ({ row, reason, id, knownRow }: RowConflict, f: Formatter): string =>
    ({
      changedInputs: `第 ${row} 行与已有报告的${id === undefined ? '位置' : `编号 ${f.quote(id)} `}相同，但内容不同`,
      repeatedId: `第 ${row} 行的编号 ${f.quote(id)} 也出现在第 ${knownRow} 行，但内容不同`,
      sameInputs: `第 ${row} 行的输入与已有报告相同，但没有编号可以确认是同一份报告`,
    })[reason],
};

/** Row numbers with runs as ranges, such as "2-301, 305", and an ellipsis for those not listed. */
function formatRowRanges(ranges: readonly (readonly number[])[]): string {
  const listed = ranges
    .slice(0, LISTED_ROW_COUNT)
    .map(([first, last]) => (first === last ? first : `${first}-${last}`));
  return [...listed, ...(ranges.length > listed.length ? ['…'] : [])].join(', ');
}

export const learningTemplates = {
  rowConflicts: message<{
    count: number;
    conflicts: readonly RowConflict[];
    ranges: readonly (readonly number[])[];
  }>({
    en: (p, f) =>
      `cannot tell whether ${f.count(p.count, 'row')} (${formatRowRanges(p.ranges)}) ${p.count === 1 ? 'is an edit or a new report' : 'are edits or new reports'}. ${CONFLICT_REASONS.en(p.conflicts[0], f)}. Set ${f.option('conflicts')} to "edit" or "new", or list rows in ${f.option('editedRows')} and ${f.option('newRows')}`,
    zh: (p, f) =>
      `无法判断 ${f.number(p.count)} 行（${formatRowRanges(p.ranges)}）是对已有报告的修改还是新报告。${CONFLICT_REASONS.zh(p.conflicts[0], f)}。请将 ${f.option('conflicts')} 设为 "edit" 或 "new"，或在 ${f.option('editedRows')} 和 ${f.option('newRows')} 中列出行号`,
  }),
  contradictoryRow: message<{ row: number }>({
    en: (p, f) => `row ${p.row} is in both ${f.option('editedRows')} and ${f.option('newRows')}`,
    zh: (p, f) => `第 ${p.row} 行同时出现在 ${f.option('editedRows')} 和 ${f.option('newRows')} 中`,
  }),
  missingId: message({
    en: () => 'the row has a label but no id',
    zh: () => '该行有标签但没有编号',
  }),
  changedIdColumn: message<{ expected: string; actual: string }>({
    en: (p, f) =>
      `this model identifies its rows by ${f.quote(p.expected)}; ${f.option('id')} ${f.quote(p.actual)} would count them twice`,
    zh: (p, f) =>
      `该模型以 ${f.quote(p.expected)} 识别各行；将 ${f.option('id')} 设为 ${f.quote(p.actual)} 会重复计数`,
  }),
  ambiguousId: message<{ id: string; count: number }>({
    en: (p, f) =>
      `the model has ${p.count} reports with the id ${f.quote(p.id)}. Add the input columns to the table to select one`,
    zh: (p, f) =>
      `模型中有 ${p.count} 份报告的编号为 ${f.quote(p.id)}。请在表格中加入输入列以选定其中一份`,
  }),
  oldVersionsRemain: message<{ count: number }>({
    en: (p, f) =>
      `${f.count(p.count, 'row')} changed after being learned without an id. The model stores no inputs for such rows, so their old versions still count. Unlearn the old versions, or train again with ${f.option('id')}.`,
    zh: (p, f) =>
      `有 ${f.number(p.count)} 行在无编号学习后被修改。模型未保存这类行的输入，因此其旧版本仍然生效。请撤销学习旧版本，或设置 ${f.option('id')} 后重新训练。`,
  }),
  unlearnAllRows: message<{ count: number }>({
    en: (p, f) =>
      `the table holds all ${f.count(p.count, 'row')} of the model, which needs at least one`,
    zh: (p, f) => `该表格包含模型的全部 ${f.number(p.count)} 行，而模型至少需要保留一行`,
  }),
  version1Remainder: message<{ hasRowCenters: boolean; hasVocabulary: boolean }>({
    en: (p) =>
      `This model was trained in format version 1. It may still hold the removed rows' numbers and dates as bin edges${p.hasRowCenters ? ', their encoded inputs as RBF centers' : ''}${p.hasVocabulary ? ', and their words and category values in its vocabulary' : ''}. Training again without those rows removes them.`,
    zh: (p) =>
      `该模型以第 1 版格式训练，可能仍以分箱边界的形式保留被移除行的数值和日期${p.hasRowCenters ? '，以 RBF 中心的形式保留其编码后的输入' : ''}${p.hasVocabulary ? '，并在词表中保留其词语和类别值' : ''}。去掉这些行后重新训练即可清除。`,
  }),

  // Review sessions
  unknownReport: message<{ key: string }>({
    en: (p, f) => `the review session has no report with the key ${f.quote(p.key)}`,
    zh: (p, f) => `复核会话中没有键为 ${f.quote(p.key)} 的报告`,
  }),
  tooManyReports: message<{ limit: number }>({
    en: (p, f) => `over the limit of ${f.number(p.limit)} reports in a review session`,
    zh: (p, f) => `超过了每个复核会话 ${f.number(p.limit)} 份报告的上限`,
  }),
  tooManyReviewLabels: message<{ count: number }>({
    en: (p) => `this model gives each report one category, but the review has ${p.count}`,
    zh: (p) => `该模型每份报告只有一个类别，但复核给出了 ${p.count} 个`,
  }),
  emptyReviewLabel: message({ en: () => 'a category needs a name', zh: () => '类别必须有名称' }),
  alreadyDecided: message<{ labels: readonly string[] }>({
    en: (p) => `this report has been given ${p.labels.join(', ')} meanwhile`,
    zh: (p, f) => `该报告已被标为 ${f.list(p.labels)}`,
  }),
  reviewByOtherReviewer: message<{ labels: readonly string[] }>({
    en: (p, f) =>
      `cannot undo the review ${f.list(p.labels.map(f.quote))}: another reviewer made or confirmed it`,
    zh: (p, f) => `无法撤销复核 ${f.list(p.labels.map(f.quote))}：它由其他复核人作出或确认`,
  }),
  tableWithoutSource: message<{ table: number }>({
    en: (p) => `table ${p.table} was not added with addFile, so the session cannot open it again`,
    zh: (p) => `第 ${p.table} 个表格不是通过 addFile 添加的，会话无法再次打开它`,
  }),
};
