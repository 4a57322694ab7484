// The commands that find, list, change or check categories.
import { findClusters, HazardModel, sampleTexts, writeClusters } from '@fewlabel/hazard-id';
import type {
  AuditOptions,
  AuditReport,
  Category,
  CategoryChange,
  Cluster,
} from '@fewlabel/hazard-id';
import { checkDestination, TABLE_EXTENSIONS } from '@fewlabel/table-io';
import { alignColumns, formatCount } from '../format.js';
import { printResult, printWarning } from '../terminal.js';
import {
  listInputNames,
  loadEncoder,
  loadModel,
  loadStaticEncoder,
  openInput,
  type CommonFlags,
  type ModelFlags,
} from './inputs.js';

interface ModelOnlyFlags {
  readonly model: string;
  readonly json?: boolean;
}

const SHOWN_REPORT_COUNT = 3;

function describeCategories(categories: readonly Category[]): string {
  const hasParents = categories.some(({ parent }) => parent !== undefined);
  const rows = [
    ['category', 'rows', 'parent'],
    ...categories.map(({ label, rows: rowCount, parent = '' }) => [label, rowCount, parent]),
  ];
  return alignColumns(hasParents ? rows : rows.map((cells) => cells.slice(0, -1)), [1]);
}

export async function runCategories(flags: ModelOnlyFlags): Promise<void> {
  const { categories } = await loadModel(flags.model);
  await printResult(flags.json, { categories }, [describeCategories(categories)]);
}

export async function runCategoryChange(
  change: CategoryChange,
  flags: ModelOnlyFlags,
): Promise<void> {
  const categories = await HazardModel.update(
    flags.model,
    async (model) => {
      await model.changeCategories(change);
      return model.categories;
    },
    { loadEncoder },
  );
  await printResult(flags.json, { categories }, [describeCategories(categories)]);
}

function describeCluster({ size, words, reports }: Cluster, index: number): string {
  return [
    `${index + 1}. ${formatCount(size, 'report')}: ${words.join(', ')}`,
    ...reports.slice(0, SHOWN_REPORT_COUNT).map(({ row, excerpt }) => `  Row ${row}: ${excerpt}`),
  ].join('\n');
}

export async function runClusters(
  file: string,
  flags: CommonFlags & {
    text: string[];
    count?: number;
    encoder?: string | false;
    out?: string;
    overwrite?: boolean;
  },
): Promise<void> {
  const { text, count, encoder: encoderName, out, overwrite } = flags;
  if (out !== undefined)
    await checkDestination(out, { extensions: TABLE_EXTENSIONS, inputs: [file], overwrite });
  const { table, options } = await openInput(file, flags, text);
  let encoder = encoderName ? await loadEncoder(encoderName) : undefined;
  if (encoderName === undefined) encoder = await loadStaticEncoder(await sampleTexts(table, text));
  const clusters = await findClusters(table, { ...options, text, count, encoder });
  if (out !== undefined) await writeClusters(out, clusters, { overwrite });
  await printResult(flags.json, { clusters }, [
    ...clusters.map(describeCluster),
    out === undefined
      ? ''
      : `Wrote ${out}. Fill in its category column, and pass it to train as --taxonomy.`,
  ]);
}

function describeAudit({ rows, disagreements, suspects }: AuditReport): string[] {
  return [
    `The model disagrees with ${disagreements.toLocaleString('en')} of ${formatCount(rows, 'labelled row')}${suspects.length > 0 ? '. The likeliest wrong labels first:' : '.'}`,
    ...suspects.map(
      ({ row, id, labels, suggested, score, excerpt }) =>
        `Row ${row}${id ? ` (${id})` : ''}: labelled ${labels.join(', ')}; suggested ${suggested.join(', ')}; score ${score.toFixed(2)}\n  ${excerpt}`,
    ),
  ];
}

export async function runAudit(
  file: string,
  flags: ModelFlags & Pick<AuditOptions, 'label' | 'id' | 'allReviewed' | 'count'>,
): Promise<void> {
  const { label, id, allReviewed, count } = flags;
  const model = await loadModel(flags.model);
  const { table, options } = await openInput(file, flags, [
    label ?? model.schema.label,
    ...listInputNames(model.schema),
  ]);
  const report = await model.audit(table, { ...options, label, id, allReviewed, count });
  await printResult(flags.json, report, describeAudit(report));
  report.warningDetails.forEach(printWarning);
}
