// The graph's triples as a list, to accept, reject or relabel them.
import { Button, Group, Modal, NativeSelect, Paper, Stack } from '@mantine/core';
import { useRef, useState, type ReactNode } from 'react';
import type { TripleKey, Triples } from '../../../src/relations/graph-schemas';
import { useResource } from '../api';
import { formatCount } from '../format';
import { FOCUS_KEY, useShortcuts } from '../hazard/shortcuts';
import { useStrings } from '../locales/language';
import { EmptyState, ErrorAlert, QueryResult } from '../ui/states';
import { DecisionHistory } from './decision-history';
import { EntityPanel } from './entity-panel';
import { PAGE_SIZE, PageControl, ShortcutHint, useRowCursor } from './fields';
import { GraphProvenance } from './provenance';
import { getTripleKey, TripleCard, TripleDetails } from './triple-card';
import { TripleFilters, useFilters } from './triple-filters';
import { formatQuery, useDecisions, useOpenTab, type WorkbenchProps } from './workbench';

const STATUSES = ['unreviewed', 'accepted', 'rejected'] as const;

export function TriplesPage({ workbench }: WorkbenchProps): ReactNode {
  const common = useStrings();
  const strings = common.relations.triples;
  const { graph, graphPath, revision } = workbench;
  const [, changeFilters, filterQuery] = useFilters(workbench);
  const [status, setStatus] = useState<string>('unreviewed');
  const [order, setOrder] = useState('ascending');
  const listQuery = `${filterQuery}&${formatQuery({ statuses: status, order })}`;
  const [position, setPosition] = useState({ listQuery, page: 1 });
  const page = position.listQuery === listQuery ? position.page : 1;
  const query = `${listQuery}&offset=${(page - 1) * PAGE_SIZE}`;
  const result = useResource<Triples>(`${graphPath}/triples?${query}`, revision);
  const triples = result.data?.triples ?? [];
  const [dialog, setDialog] = useState<{ entity?: string; triple?: TripleKey; history?: true }>();
  const closeDialog = (): void => setDialog(undefined);
  const { decide, undo, canUndo, isPending, error } = useDecisions(workbench);
  const openTab = useOpenTab(workbench);
  const cursor = useRowCursor(triples.length, query);
  const input = useRef<HTMLInputElement>(null);
  const createShortcut = (action: 'accept' | 'reject') => (): void => {
    const triple = triples.at(cursor.index);
    if (triple) decide({ action, ...getTripleKey(triple) });
  };
  useShortcuts(
    {
      ...cursor.shortcuts,
      a: createShortcut('accept'),
      r: createShortcut('reject'),
      u: () => undo(),
      [FOCUS_KEY]: () => input.current?.focus(),
    },
    isPending || result.isPlaceholderData || dialog !== undefined,
  );
  const cardProps = { workbench, onSelectEntity: (entity: string) => setDialog({ entity }) };
  return (
    <>
      <GraphProvenance workbench={workbench} />
      <TripleFilters workbench={workbench}>
        <NativeSelect
          label={strings.status}
          data={STATUSES.map((value) => ({
            value,
            label: `${strings.statuses[value]} (${formatCount(graph[value])})`,
          }))}
          value={status}
          onChange={({ target }) => setStatus(target.value)}
        />
        <NativeSelect
          label={strings.order}
          data={Object.entries(strings.orders).map(([value, label]) => ({ value, label }))}
          value={order}
          onChange={({ target }) => setOrder(target.value)}
        />
      </TripleFilters>
      <Group gap="xs">
        <ShortcutHint shortcuts={strings.shortcuts} />
        <Button
          size="xs"
          variant="default"
          ml="auto"
          disabled={graph.documents === 0}
          onClick={() => openTab('mark')}
        >
          {strings.add}
        </Button>
        <Button size="xs" variant="default" disabled={!canUndo} onClick={() => undo()}>
          {common.undo}
        </Button>
        <Button
          size="xs"
          variant="default"
          disabled={graph.decisions === 0}
          onClick={() => setDialog({ history: true })}
        >
          {strings.history(graph.decisions)}
        </Button>
      </Group>
      <ErrorAlert error={error} />
      <QueryResult query={result}>
        {({ total }) => (
          <>
            {total === 0 && <EmptyState title={strings.noTriples} />}
            <Stack ref={cursor.list} gap="sm">
              {triples.map((triple, index) => (
                <Paper
                  key={JSON.stringify(getTripleKey(triple))}
                  p="md"
                  component="article"
                  className="review-row"
                  aria-current={index === cursor.index}
                  onClick={() => cursor.setIndex(index)}
                >
                  <TripleCard
                    {...cardProps}
                    triple={triple}
                    input={index === cursor.index ? input : undefined}
                    onDecide={decide}
                    onShowEvidence={() => setDialog({ triple: getTripleKey(triple) })}
                  />
                </Paper>
              ))}
            </Stack>
            <PageControl
              total={total}
              page={page}
              onChange={(next) => setPosition({ listQuery, page: next })}
            />
          </>
        )}
      </QueryResult>
      <Modal
        opened={dialog !== undefined}
        onClose={closeDialog}
        size={dialog?.entity ? 'md' : 'xl'}
        title={dialog?.history && strings.history(graph.decisions)}
        closeButtonProps={{ 'aria-label': common.relations.close }}
      >
        {dialog?.history && <DecisionHistory workbench={workbench} />}
        {dialog?.triple && (
          <TripleDetails
            {...cardProps}
            tripleKey={dialog.triple}
            onDecide={(decision) => decide(decision, closeDialog)}
          />
        )}
        {dialog?.entity && (
          <EntityPanel
            workbench={workbench}
            id={dialog.entity}
            onShowNeighborhood={(center) => {
              changeFilters({ center, search: undefined });
              openTab('graph');
            }}
          />
        )}
      </Modal>
    </>
  );
}
