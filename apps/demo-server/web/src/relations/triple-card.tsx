// One triple with its evidence, and the buttons that decide it.
import type { GraphDecision } from '@fewlabel/relation-data';
import { Anchor, Badge, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode, Ref } from 'react';
import type { Triple, TripleKey } from '../../../src/relations/graph-schemas';
import { useResource } from '../api';
import { formatPercent } from '../format';
import { useStrings } from '../locales/language';
import { Hint } from '../ui/section';
import { QueryResult } from '../ui/states';
import { EvidenceText, LabelInput } from './fields';
import { formatQuery, listRelations, type WorkbenchProps } from './workbench';

export const STATUS_COLORS = { unreviewed: 'gray', accepted: 'teal', rejected: 'red' };

export function getTripleKey({ head, relation, tail }: Triple): TripleKey {
  return { head: head.id, relation, tail: tail.id };
}

interface Props extends WorkbenchProps {
  onDecide(decision: GraphDecision): void;
  onSelectEntity(id: string): void;
}

export function TripleCard({
  workbench,
  triple,
  onDecide,
  onSelectEntity,
  onShowEvidence,
  input,
}: Props & { triple: Triple; onShowEvidence?(): void; input?: Ref<HTMLInputElement> }): ReactNode {
  const strings = useStrings().relations.triples;
  const { head, relation, tail, status, evidence, evidenceCount } = triple;
  const key = getTripleKey(triple);
  const renderEntity = ({ id, name }: Triple['head']): ReactNode => (
    <Anchor component="button" fw={600} ta="left" onClick={() => onSelectEntity(id)}>
      {name}
    </Anchor>
  );
  const renderButton = (action: 'accept' | 'reject', result: Triple['status']): ReactNode => (
    <Button
      size="xs"
      variant={status === result ? 'filled' : 'light'}
      color={STATUS_COLORS[result]}
      aria-pressed={status === result}
      onClick={() => onDecide({ action, ...key })}
    >
      {strings[action]}
    </Button>
  );
  return (
    <Stack gap="xs">
      <Group justify="space-between" gap="xs">
        <Text component="div">
          {renderEntity(head)} → {relation} → {renderEntity(tail)}{' '}
          <Badge ml={4} color={STATUS_COLORS[status]}>
            {status === 'unreviewed' ? formatPercent(triple.confidence) : strings.statuses[status]}
          </Badge>
        </Text>
        <Group gap={6}>
          {renderButton('accept', 'accepted')}
          {renderButton('reject', 'rejected')}
          <Button
            size="xs"
            variant="default"
            onClick={() => onDecide({ action: 'relabel', ...key, reverse: true })}
          >
            {strings.reverse}
          </Button>
          <LabelInput
            ref={input}
            label={strings.relabel}
            labels={listRelations(workbench).filter((label) => label !== relation)}
            onSubmit={(newRelation) => onDecide({ action: 'relabel', ...key, newRelation })}
          />
        </Group>
      </Group>
      {evidence.map((item) => (
        <EvidenceText key={`${item.offset} ${item.document}`} evidence={item} />
      ))}
      {evidenceCount === 0 && <Hint>{strings.noEvidence}</Hint>}
      {evidenceCount > evidence.length &&
        (onShowEvidence ? (
          <Anchor component="button" size="sm" mr="auto" onClick={onShowEvidence}>
            {strings.allEvidence(evidenceCount)}
          </Anchor>
        ) : (
          <Hint>{strings.someEvidence(evidence.length, evidenceCount)}</Hint>
        ))}
    </Stack>
  );
}

/** Fetches a triple with all its evidence. */
export function TripleDetails({
  tripleKey,
  ...props
}: Props & { tripleKey: TripleKey }): ReactNode {
  const { graphPath, revision } = props.workbench;
  return (
    <QueryResult
      query={useResource<Triple>(`${graphPath}/triple?${formatQuery(tripleKey)}`, revision)}
    >
      {(triple) => <TripleCard {...props} triple={triple} />}
    </QueryResult>
  );
}
