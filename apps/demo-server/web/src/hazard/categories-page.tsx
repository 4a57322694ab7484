// The model's categories, which the user adds, renames and merges.
import {
  ActionIcon,
  Autocomplete,
  Button,
  Modal,
  SimpleGrid,
  Stack,
  Table,
  TextInput,
} from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import type { UseMutationResult } from '@tanstack/react-query';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import type { Categories, CategoryChange } from '../../../src/hazard/category-schemas';
import { requestJson, useAction, useResource } from '../api';
import { formatCount } from '../format';
import { useStrings } from '../locales/language';
import { Hint, Section } from '../ui/section';
import { ErrorAlert, QueryResult } from '../ui/states';
import { Clusters } from './clusters';
import { findEqualName, listSimilarNames, SimilarNames } from './similar-names';

const EMPTY_ENTRY = { name: '', description: '', parent: '' };

interface Props {
  path: string;
  categories: Categories;
}

function useCategoryChange(path: string): UseMutationResult<unknown, Error, CategoryChange> {
  return useAction((change: CategoryChange) => requestJson('POST', `${path}/categories`, change));
}

/** Renames `from`, or merges it if the typed name is another category's. */
function RenameForm({
  path,
  categories,
  from,
  onSaved,
}: Props & { from: string; onSaved(): void }): ReactNode {
  const strings = useStrings().hazard.categories;
  const [name, setName] = useState(from);
  const change = useCategoryChange(path);
  const otherNames = categories.map(({ label }) => label).filter((label) => label !== from);
  const target = findEqualName(name, otherNames);
  const handleSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    change.mutate(
      target === undefined
        ? { kind: 'rename', from, to: name }
        : { kind: 'merge', from: [from], to: target },
      { onSuccess: onSaved },
    );
  };
  return (
    <form onSubmit={handleSubmit}>
      <Stack>
        <Autocomplete
          data-autofocus
          label={strings.newName}
          data={otherNames}
          limit={50}
          maxLength={255}
          value={name}
          onChange={setName}
          openOnFocus={false}
        />
        <SimilarNames name={name} names={otherNames} onSelect={setName} />
        <Hint>
          {target === undefined
            ? strings.renameDescription
            : strings.mergeDescription(from, target)}
        </Hint>
        <ErrorAlert error={change.error} />
        <Button
          type="submit"
          color={target && 'red'}
          disabled={['', from].includes(name.trim())}
          loading={change.isPending}
        >
          {target === undefined ? strings.rename : strings.merge}
        </Button>
      </Stack>
    </form>
  );
}

function CategoryTable({ path, categories }: Props): ReactNode {
  const common = useStrings();
  const strings = common.hazard.categories;
  const [edited, setEdited] = useState<string>();
  const closeDialog = (): void => setEdited(undefined);
  const hasParents = categories.some(({ parent }) => parent);
  return (
    <Section title={common.hazard.tabs.categories}>
      <Table aria-label={common.hazard.tabs.categories} horizontalSpacing={6}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{strings.name}</Table.Th>
            {hasParents && <Table.Th>{strings.parent}</Table.Th>}
            <Table.Th ta="right">{strings.rows}</Table.Th>
            <Table.Td w={40} />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {categories.map(({ label, parent, rows }) => (
            <Table.Tr key={label}>
              <Table.Td miw={110} style={{ overflowWrap: 'anywhere' }}>
                {label}
              </Table.Td>
              {hasParents && <Table.Td>{parent}</Table.Td>}
              <Table.Td ta="right">{formatCount(Math.round(rows))}</Table.Td>
              <Table.Td>
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  aria-label={strings.edit(label)}
                  title={strings.edit(label)}
                  onClick={() => setEdited(label)}
                >
                  <IconPencil size={18} stroke={1.5} />
                </ActionIcon>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {edited !== undefined && (
        <Modal
          opened
          onClose={closeDialog}
          title={strings.edit(edited)}
          closeButtonProps={{ 'aria-label': common.cancel }}
        >
          <RenameForm path={path} categories={categories} from={edited} onSaved={closeDialog} />
        </Modal>
      )}
    </Section>
  );
}

function AddForm({ path, categories }: Props): ReactNode {
  const strings = useStrings().hazard.categories;
  const [entry, setEntry] = useState(EMPTY_ENTRY);
  const change = useCategoryChange(path);
  const { name, description, parent } = entry;
  const names = categories.map(({ label }) => label);
  const [existing, similar] = [findEqualName(name, names), listSimilarNames(name, names)];
  const handleSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const added = {
      name,
      description: description.trim() || undefined,
      parent: parent.trim() || undefined,
    };
    change.mutate({ kind: 'add', categories: [added] }, { onSuccess: () => setEntry(EMPTY_ENTRY) });
  };
  return (
    <form onSubmit={handleSubmit}>
      <Section title={strings.add}>
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <TextInput
            label={strings.name}
            maxLength={255}
            value={name}
            onChange={({ target }) => setEntry({ ...entry, name: target.value })}
          />
          <TextInput
            label={strings.description}
            value={description}
            onChange={({ target }) => setEntry({ ...entry, description: target.value })}
          />
          <Autocomplete
            label={strings.parent}
            maxLength={255}
            data={[...new Set(categories.flatMap((category) => category.parent ?? []))]}
            value={parent}
            onChange={(value) => setEntry({ ...entry, parent: value })}
          />
        </SimpleGrid>
        {existing !== undefined && !change.isPending && <Hint>{strings.exists(existing)}</Hint>}
        {similar.length > 0 && <Hint>{`${strings.similar} ${similar.join(', ')}`}</Hint>}
        <ErrorAlert error={change.error} />
        <Button
          type="submit"
          ml="auto"
          variant="default"
          disabled={name.trim() === '' || existing !== undefined}
          loading={change.isPending}
        >
          {similar.length > 0 ? strings.addAnyway : strings.add}
        </Button>
      </Section>
    </form>
  );
}

/** Without `hasText`, a category can be learned only from reviews, so none can be added by name. */
export function CategoriesPage({ path, hasText }: { path: string; hasText: boolean }): ReactNode {
  return (
    <QueryResult query={useResource<Categories>(`${path}/categories`)}>
      {(categories) => (
        <>
          {categories.length > 0 && <CategoryTable path={path} categories={categories} />}
          {hasText && <Clusters path={path} knownNames={categories.map(({ label }) => label)} />}
          {hasText && <AddForm path={path} categories={categories} />}
        </>
      )}
    </QueryResult>
  );
}
