// The review of automatic labels: the queue, or any other rows, by mouse or keyboard.
import { Button, Group, Mark, NativeSelect, Paper, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useRef, useState, type ReactNode, type Ref } from 'react';
import type { Denoising, LabelDecision, LabelRows } from '../../../src/relations/schemas';
import type { RowQuery } from '../../../src/relations/schemas';
import { requestJson, useAction, useResource } from '../api';
import { formatCount, formatInterval, formatPercent } from '../format';
import { FOCUS_KEY, useShortcuts } from '../hazard/shortcuts';
import { useStrings } from '../locales/language';
import { DownloadMenu } from '../ui/download-menu';
import { Hint, Statistics } from '../ui/section';
import { EmptyState, ErrorAlert, QueryResult, Warnings } from '../ui/states';
import { HEAD_COLOR, LabelInput, PAGE_SIZE, PageControl, renderSegments } from './fields';
import { ShortcutHint, TAIL_COLOR, useRowCursor } from './fields';
import { RECOMMENDED_COUNTS } from './next-step';
import { formatQuery, type WorkbenchProps } from './workbench';

type Row = LabelRows['rows'][number];

/** A change of one row. An absent decision is none. */
interface Change {
  readonly row: number;
  readonly from?: LabelDecision;
  readonly to?: LabelDecision;
}

function getProposal({ verdict, suggested, given }: Row): string | null {
  return verdict === 'dropped' ? null : verdict === 'kept' ? given : suggested;
}

function LabelRow({
  row,
  labels,
  noRelation,
  onDecide,
  input,
}: {
  row: Row;
  labels: readonly string[];
  noRelation: string;
  onDecide(decision?: LabelDecision): void;
  input?: Ref<HTMLInputElement>;
}): ReactNode {
  const strings = useStrings().relations.review;
  const { given, suggested, decision } = row;
  const decided = decision ? [decision.relation, ...(decision.otherRelations ?? [])] : [];
  const choices = [...new Set([given, suggested, noRelation, ...decided, null])];
  const getVariant = (label: string | null): string => {
    if (decided.includes(label)) return 'filled';
    return !decision && label === getProposal(row) ? 'outline' : 'default';
  };
  const formatChoice = (label: string | null): string => {
    if (label === null) return strings.drop;
    return label === given ? strings.keep(label) : strings.change(label);
  };
  // Selecting a decided label again removes it.
  const toggleLabel = (label: string | null): void => {
    if (!decided.includes(label)) return onDecide({ relation: label });
    const [relation, ...others] = decided.filter((other) => other !== label) as string[];
    onDecide(
      relation ? { relation, ...(others.length > 0 && { otherRelations: others }) } : undefined,
    );
  };
  const hasRelation = decision?.relation && decision.relation !== noRelation;
  return (
    <>
      <Text lh={1.65}>{renderSegments(row.pieces)}</Text>
      <Group justify="space-between" mt={6} gap="xs">
        <Hint>
          {strings.originalLabel(
            row.row + 1,
            given,
            row.score < 0.01 ? '<1%' : formatPercent(row.score),
          )}
        </Hint>
        <Group gap={6} maw="100%">
          {choices.map((label) => (
            <Button
              key={JSON.stringify(label)}
              size="xs"
              variant={getVariant(label)}
              aria-pressed={decided.includes(label)}
              onClick={() => toggleLabel(label)}
            >
              {formatChoice(label)}
            </Button>
          ))}
          <LabelInput
            ref={input}
            label={strings.otherLabel}
            labels={labels}
            onSubmit={(relation) => onDecide({ relation })}
          />
          {hasRelation && (
            <LabelInput
              label={strings.secondLabel}
              labels={labels.filter((label) => label !== noRelation && !decided.includes(label))}
              onSubmit={(label) =>
                onDecide({
                  ...decision,
                  otherRelations: [...(decision.otherRelations ?? []), label],
                })
              }
            />
          )}
        </Group>
      </Group>
    </>
  );
}

function ReviewStatistics({
  denoising,
  data,
}: {
  denoising: Denoising;
  data?: LabelRows;
}): ReactNode {
  const { review: strings, interval } = useStrings().relations;
  const { reviewed = 0, agreed = 0, score } = data ?? {};
  const { kept, relabelled, dropped } = denoising;
  return (
    <Statistics
      statistics={[
        [
          strings.rows,
          formatCount(kept + relabelled + dropped),
          strings.verdicts(kept, relabelled, dropped),
        ],
        [strings.reviewed, formatCount(reviewed)],
        [
          strings.agreement,
          reviewed > 0 ? formatPercent(agreed / reviewed) : '–',
          strings.agreementDetail(agreed, reviewed),
        ],
        [
          strings.score,
          score ? formatPercent(score.microF1, 1) : '–',
          score
            ? `${interval(formatInterval(score.interval))}\n${strings.scoreBefore(formatPercent(score.before, 1))}`
            : strings.scorePending(RECOMMENDED_COUNTS.reviewed),
        ],
      ]}
    />
  );
}

export function LabelReview({
  workbench,
  denoising,
}: WorkbenchProps & { denoising: Denoising }): ReactNode {
  const common = useStrings();
  const strings = common.relations.review;
  const path = `/relations/${workbench.project.id}`;
  const [filters, setFilters] = useState({ filter: 'queue', label: '', search: '', page: 1 });
  const { filter, label, page } = filters;
  const changeFilters = (change: Partial<typeof filters>): void =>
    setFilters({ ...filters, page: 1, ...change });
  const [search] = useDebouncedValue(filters.search, 200);
  const query = formatQuery({ filter, label, search, offset: (page - 1) * PAGE_SIZE });
  const result = useResource<LabelRows>(`${path}/rows?${query}`, workbench.revision);
  const { rows = [], labels = [] } = result.data ?? {};
  const noRelation = workbench.overview.noRelationLabels[0] ?? 'NA';
  const cursor = useRowCursor(rows.length, query);
  const input = useRef<HTMLInputElement>(null);
  const [changes, setChanges] = useState<Change[]>([]);
  const save = useAction(({ row, from, to }: Change) =>
    requestJson(to ? 'PUT' : 'DELETE', `${path}/reviews/${row}`, {
      ...to,
      previous: from ?? 'undecided',
    }),
  );
  const decideRow = ({ row, decision: from }: Row, to?: LabelDecision): void =>
    save.mutate({ row, from, to }, { onSuccess: (_, change) => setChanges([...changes, change]) });
  const undoChange = (): void => {
    const last = changes.at(-1);
    if (last) save.mutate({ row: last.row, from: last.to, to: last.from });
    setChanges(changes.slice(0, -1));
  };
  const createShortcut = (getLabel: (row: Row) => string | null) => (): void => {
    const row = rows.at(cursor.index);
    if (row) decideRow(row, { relation: getLabel(row) });
    // A reviewed row leaves the queue, which moves the next row to the cursor.
    if (filter !== 'queue') cursor.shortcuts.j();
  };
  useShortcuts(
    {
      ...cursor.shortcuts,
      a: createShortcut(getProposal),
      o: createShortcut(({ given }) => given),
      x: createShortcut(() => noRelation),
      d: createShortcut(() => null),
      u: undoChange,
      [FOCUS_KEY]: () => input.current?.focus(),
    },
    save.isPending || result.isPlaceholderData,
  );
  const filterNames: Record<RowQuery['filter'], string> = strings.filters;
  return (
    <>
      <Warnings
        messages={[
          workbench.overview.isDenoisingOutdated ? strings.outdated : undefined,
          ...denoising.warningDetails,
        ]}
      />
      <ReviewStatistics denoising={denoising} data={result.data} />
      <Group gap="xs" align="end">
        <NativeSelect
          label={strings.show}
          data={Object.entries(filterNames).map(([value, name]) => ({ value, label: name }))}
          value={filter}
          onChange={({ target }) => changeFilters({ filter: target.value })}
        />
        <NativeSelect
          maw={200}
          label={common.scores.label}
          data={[{ value: '', label: strings.anyLabel }, ...labels]}
          value={label}
          onChange={({ target }) => changeFilters({ label: target.value })}
        />
        <TextInput
          flex="1 1 200px"
          label={common.relations.search}
          placeholder={strings.searchPlaceholder}
          maxLength={1000}
          value={filters.search}
          onChange={({ target }) => changeFilters({ search: target.value })}
        />
        <Button variant="default" disabled={changes.length === 0} onClick={undoChange}>
          {common.undo}
        </Button>
        <DownloadMenu
          path={`${path}/cleaned`}
          formats={['jsonl', 'xlsx', 'csv']}
          label={strings.cleaned}
        />
      </Group>
      <Hint>
        <Mark px={3} color={HEAD_COLOR}>
          {common.relations.head}
        </Mark>{' '}
        →{' '}
        <Mark px={3} mr="sm" color={TAIL_COLOR}>
          {common.relations.tail}
        </Mark>
        {strings.description} {denoising.files && strings.sources(denoising.files)}
      </Hint>
      <ShortcutHint shortcuts={strings.shortcuts} />
      <ErrorAlert error={save.error} />
      <QueryResult query={result}>
        {({ total }) => (
          <>
            {total === 0 && <EmptyState title={strings.noRows} />}
            <Stack ref={cursor.list} gap="sm">
              {rows.map((row, index) => (
                <Paper
                  key={row.row}
                  p="md"
                  component="article"
                  className="review-row"
                  aria-current={index === cursor.index}
                  onClick={() => cursor.setIndex(index)}
                >
                  <LabelRow
                    {...{ row, labels, noRelation }}
                    input={index === cursor.index ? input : undefined}
                    onDecide={(decision) => decideRow(row, decision)}
                  />
                </Paper>
              ))}
            </Stack>
            <PageControl
              total={total}
              page={page}
              onChange={(next) => changeFilters({ page: next })}
            />
          </>
        )}
      </QueryResult>
    </>
  );
}
