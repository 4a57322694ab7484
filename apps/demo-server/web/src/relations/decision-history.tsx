// The decisions on a project's graph, any of which can be undone.
import type { DecisionRecord } from '@fewlabel/relation-data';
import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useResource } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert, QueryResult } from '../ui/states';
import { PAGE_SIZE, PageControl } from './fields';
import { useDecisions, type WorkbenchProps } from './workbench';

function describeDecision(decision: DecisionRecord['decision']): string {
  if (decision.action === 'merge') return `${decision.entity} ⇒ ${decision.into}`;
  if (decision.action === 'split') return `${decision.entity} ⇒ ${decision.newName}`;
  const { head, relation, tail } = decision;
  const triple = [head, relation, tail].join(' → ');
  if (decision.action !== 'relabel') return triple;
  const parts = [head, decision.newRelation, tail];
  return `${triple} ⇒ ${(decision.reverse ? parts.reverse() : parts).join(' → ')}`;
}

export function DecisionHistory({ workbench }: WorkbenchProps): ReactNode {
  const common = useStrings();
  const [page, setPage] = useState(1);
  const { undo, error } = useDecisions(workbench);
  const path = `${workbench.graphPath}/decisions?offset=${(page - 1) * PAGE_SIZE}`;
  return (
    <QueryResult query={useResource<{ total: number; decisions: DecisionRecord[] }>(path)}>
      {({ total, decisions }) => (
        <Stack gap="xs">
          <ErrorAlert error={error} />
          {decisions.map(({ id, decision }) => (
            <Group key={id} gap="xs" wrap="nowrap" role="group">
              <Badge flex="none">{common.relations.triples.actions[decision.action]}</Badge>
              <Text size="sm" flex={1} miw={0}>
                {describeDecision(decision)}
              </Text>
              <Button size="compact-xs" variant="subtle" flex="none" onClick={() => undo(id)}>
                {common.undo}
              </Button>
            </Group>
          ))}
          <PageControl total={total} page={page} onChange={setPage} />
        </Stack>
      )}
    </QueryResult>
  );
}
