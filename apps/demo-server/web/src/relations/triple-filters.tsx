// The filters that the list of triples and the graph share.
import { Button, Group, MultiSelect, NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useDraft } from '../drafts';
import { formatCount } from '../format';
import { useStrings } from '../locales/language';
import { ConfidenceInput } from './fields';
import { formatQuery, type Workbench, type WorkbenchProps } from './workbench';

interface Filters {
  readonly search?: string;
  readonly relations?: string[];
  readonly minConfidence?: number;
  readonly center?: { readonly id: string; readonly name: string };
  readonly depth?: number;
}

/** Returns the filters, a function that changes some of them, and their query string once typing pauses. */
export function useFilters({ project }: Workbench): [Filters, (change: Filters) => void, string] {
  const [filters = {}, setFilters] = useDraft<Filters>(`${project.id}/filters`);
  const { center, ...others } = filters;
  const [query] = useDebouncedValue(formatQuery({ ...others, entity: center?.id }), 250);
  return [filters, (change) => setFilters({ ...filters, ...change }), query];
}

export function TripleFilters({
  workbench,
  children,
}: WorkbenchProps & { children?: ReactNode }): ReactNode {
  const { search, triples: strings } = useStrings().relations;
  const [filters, changeFilters] = useFilters(workbench);
  return (
    <Group gap="xs" align="end">
      <TextInput
        flex="1 1 150px"
        label={search}
        placeholder={strings.searchPlaceholder}
        maxLength={1000}
        value={filters.search ?? ''}
        onChange={({ target }) => changeFilters({ search: target.value })}
      />
      <MultiSelect
        flex="1 1 150px"
        searchable
        clearable
        label={strings.relations}
        placeholder={filters.relations?.length ? undefined : strings.allRelations}
        data={workbench.graph.relations.map(({ relation, triples }) => ({
          value: relation,
          label: `${relation} (${formatCount(triples)})`,
        }))}
        value={filters.relations ?? []}
        onChange={(relations) => changeFilters({ relations })}
      />
      <ConfidenceInput
        value={filters.minConfidence}
        onChange={(minConfidence) => changeFilters({ minConfidence })}
      />
      {filters.center && (
        <>
          <NativeSelect
            label={strings.depth}
            data={['1', '2', '3']}
            value={filters.depth ?? 1}
            onChange={({ target }) => changeFilters({ depth: Number(target.value) })}
          />
          <Button
            variant="light"
            maw={260}
            rightSection={<IconX size={14} />}
            onClick={() => changeFilters({ center: undefined })}
          >
            {strings.near(filters.center.name)}
          </Button>
        </>
      )}
      {children}
    </Group>
  );
}
