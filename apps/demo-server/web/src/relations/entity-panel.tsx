// One entity with its names, and the forms that merge or split it.
import { Badge, Button, Divider, Group, NativeSelect, Select, Stack } from '@mantine/core';
import { TextInput, Title } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { EntityDetails, EntitySummary } from '../../../src/relations/graph-schemas';
import { requestJson, useResource } from '../api';
import { useStrings } from '../locales/language';
import { Hint } from '../ui/section';
import { ErrorAlert, QueryResult } from '../ui/states';
import { formatQuery, useDecisions, type WorkbenchProps } from './workbench';

interface FormProps extends WorkbenchProps {
  readonly entity: EntityDetails;
}

function MergeForm({ workbench, entity }: FormProps): ReactNode {
  const strings = useStrings().relations.entity;
  const { decide, error } = useDecisions(workbench);
  const [text, setText] = useState('');
  const [target, setTarget] = useState<{ value: string; label: string }>();
  const [search] = useDebouncedValue(text.trim(), 200);
  const path = `${workbench.graphPath}/entities?${formatQuery({ search })}`;
  const { data: matches = [] } = useQuery({
    queryKey: [path],
    queryFn: () => requestJson<EntitySummary[]>('GET', path),
    enabled: search !== '',
    gcTime: 0,
  });
  const options = matches
    .filter(({ id }) => id !== entity.id && id !== target?.value)
    .map(({ id, name, type }) => ({ value: id, label: type ? `${name} (${type})` : name }));
  return (
    <>
      <Group gap="xs" align="end" wrap="nowrap">
        <Select
          flex={1}
          size="xs"
          searchable
          label={strings.mergeInto}
          placeholder={strings.searchEntity}
          maxLength={300}
          data={target ? [target, ...options] : options}
          filter={({ options: all }) => all}
          onSearchChange={setText}
          value={target?.value ?? null}
          onChange={(_, option) => setTarget(option ?? undefined)}
        />
        <Button
          size="xs"
          disabled={!target}
          onClick={() =>
            target && decide({ action: 'merge', entity: entity.id, into: target.value })
          }
        >
          {strings.merge}
        </Button>
      </Group>
      <ErrorAlert error={error} />
    </>
  );
}

function SplitForm({ workbench, entity }: FormProps): ReactNode {
  const strings = useStrings().relations.entity;
  const { decide, error } = useDecisions(workbench);
  const emptyForm = { alias: '', document: '', newName: '' };
  const [form, setForm] = useState(emptyForm);
  const renderSelect = (field: 'alias' | 'document', values: string[]): ReactNode => (
    <NativeSelect
      size="xs"
      label={strings[field]}
      data={[{ value: '', label: strings.any }, ...new Set(values)]}
      value={form[field]}
      onChange={({ target }) => setForm({ ...form, [field]: target.value })}
    />
  );
  const [alias, document, newName] = [form.alias, form.document, form.newName.trim()].map(
    (value) => value || undefined,
  );
  return (
    <>
      <Hint>{strings.splitDescription}</Hint>
      <Group gap="xs" grow>
        {renderSelect(
          'alias',
          entity.mentions.map(({ name }) => name),
        )}
        {renderSelect(
          'document',
          entity.mentions.map((mention) => mention.document),
        )}
      </Group>
      <Group gap="xs" align="end" wrap="nowrap">
        <TextInput
          flex={1}
          size="xs"
          label={strings.newName}
          placeholder={alias === entity.name ? undefined : alias}
          maxLength={300}
          value={form.newName}
          onChange={({ target }) => setForm({ ...form, newName: target.value })}
        />
        <Button
          size="xs"
          disabled={!alias && !(document && newName)}
          onClick={() =>
            decide({ action: 'split', entity: entity.id, alias, document, newName }, () =>
              setForm(emptyForm),
            )
          }
        >
          {strings.split}
        </Button>
      </Group>
      <ErrorAlert error={error} />
    </>
  );
}

export function EntityPanel({
  workbench,
  id,
  onShowNeighborhood,
}: WorkbenchProps & { id: string; onShowNeighborhood(entity: EntityDetails): void }): ReactNode {
  const strings = useStrings().relations.entity;
  const path = `${workbench.graphPath}/entity?${formatQuery({ entity: id })}`;
  return (
    <QueryResult query={useResource<EntityDetails>(path, workbench.revision)}>
      {(entity) => (
        <Stack gap="xs" key={entity.id}>
          <Group gap="xs">
            <Title order={3} size="h5" maw="100%">
              {entity.name}
            </Title>
            {entity.type && <Badge>{entity.type}</Badge>}
          </Group>
          {entity.aliases.length > 0 && <Hint>{strings.aliases(entity.aliases)}</Hint>}
          <Button size="xs" variant="light" onClick={() => onShowNeighborhood(entity)}>
            {strings.neighborhood(entity.triples)}
          </Button>
          <Divider />
          <MergeForm workbench={workbench} entity={entity} />
          <Divider />
          <SplitForm workbench={workbench} entity={entity} />
        </Stack>
      )}
    </QueryResult>
  );
}
