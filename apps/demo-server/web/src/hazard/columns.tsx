// The form that assigns roles to a table's columns and starts training.
import {
  Badge,
  Button,
  Group,
  MultiSelect,
  Select,
  SimpleGrid,
  Table,
  Text,
  TextInput,
} from '@mantine/core';
import type { ReactNode } from 'react';
import type { ConflictOptions, Preview, TrainingOptions } from '../../../src/hazard/schemas';
import type { ProjectDetails, Upload } from '../../../src/projects/schemas';
import { requestJson, isBusy, useAction, useResource } from '../api';
import { useDraft } from '../drafts';
import { FileDrop } from '../ui/file-drop';
import { Section } from '../ui/section';
import { QueryResult, ErrorAlert } from '../ui/states';
import { UploadRow } from '../ui/upload-row';
import { useStrings } from '../locales/language';
import { CategorySource, useTaxonomy, type SourceChoices } from './category-source';
import { EncoderChoice, useStaticEncoder } from './encoder-choice';
import { findConflictingJob, RowConflicts } from './row-conflicts';

const MAX_DISPLAYED_COLUMNS = 200;

interface Props {
  project: ProjectDetails;
  trained?: TrainingOptions;
}

type Choices = Partial<TrainingOptions> & SourceChoices;

/** Whether the column has a value in every row of the preview. */
function isColumnFilled({ columns, rows }: Preview, column?: string): boolean {
  const index = columns.findIndex(({ name }) => name === column);
  return index >= 0 && rows.every((cells) => cells[index].trim() !== '');
}

function getInitialChoices({ columns, suggested }: Preview, trained?: TrainingOptions): Choices {
  if (trained) {
    const { taxonomy, label } = trained;
    return {
      ...trained,
      label: columns.some(({ name }) => name === label) ? label : undefined,
      source: taxonomy ? (taxonomy.length > 0 ? 'names' : 'clusters') : 'column',
      names: taxonomy?.map(({ name }) => name).join('\n'),
    };
  }
  const hasLabels = columns.some(({ name, kind }) => name === suggested.label && kind);
  return hasLabels || suggested.text.length === 0
    ? { ...suggested, source: 'column' }
    : { ...suggested, source: 'names', embeddings: true };
}

function ChoicesForm({
  project,
  trained,
  table,
  preview,
}: Props & { table: Upload; preview: Preview }): ReactNode {
  const common = useStrings();
  const strings = common.hazard;
  const [draft, setDraft] = useDraft<Choices>(JSON.stringify([table.id, preview.columns]));
  const choices = draft ?? getInitialChoices(preview, trained);
  const updateChoices = (changes: Partial<Choices>): void => setDraft({ ...choices, ...changes });
  const {
    label,
    id,
    date,
    text = [],
    features = [],
    ignore = [],
    multiLabel,
    sentences = false,
    embeddings = false,
    source,
  } = choices;
  const hasText = text.length > 0;
  const inputs = hasText ? { features, ignore: [], sentences, embeddings } : { features, ignore };
  const taxonomy = useTaxonomy(project, choices);
  const encoder = useStaticEncoder(table, text);
  const hasCategories =
    source === 'column' ? label !== undefined : hasText && taxonomy !== undefined;
  // A download is announced before it can start.
  const canTrain = hasCategories && !(hasText && embeddings && !encoder.data) && !isBusy(project);
  const selectSource = (selected: Choices['source']): void => {
    if ((selected === 'column') === (source === 'column'))
      return updateChoices({ source: selected });
    if (selected === 'column')
      return updateChoices({
        source: selected,
        label: label ?? preview.suggested.label,
        embeddings: false,
      });
    // A suggested column that is filled in throughout, such as a site, is not what the user wants to fill in.
    const isFilledSuggestion = label === preview.suggested.label && isColumnFilled(preview, label);
    updateChoices({
      source: selected,
      embeddings: !sentences,
      ...(isFilledSuggestion && { label: undefined, multiLabel: undefined }),
    });
  };
  const train = useAction((conflictOptions: ConflictOptions) =>
    requestJson('POST', `/hazard/${project.id}/train`, {
      label: label ?? strings.newColumnName,
      taxonomy,
      id,
      date,
      text,
      multiLabel,
      ...inputs,
      ...conflictOptions,
      table: table.id,
    }),
  );
  const names = preview.columns.map(({ name }) => name);
  const others = names.filter((name) => name !== label);
  const list = { searchable: true, limit: MAX_DISPLAYED_COLUMNS };
  const optional = { ...list, clearable: true, placeholder: strings.none, data: others };
  const selectLabel = (selected: string | null): void => {
    const removeSelected = (columns: readonly string[]): string[] =>
      columns.filter((name) => name !== selected);
    updateChoices({
      label: selected ?? undefined,
      text: removeSelected(text),
      features: removeSelected(features),
      id: id === selected ? undefined : id,
    });
  };
  const conflictingJob = findConflictingJob(project, 'train');
  return (
    <Section>
      <CategorySource
        project={project}
        choices={choices}
        onSelect={selectSource}
        onType={(names) => updateChoices({ names })}
      />
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <Select
          {...list}
          label={strings.label}
          description={strings.labelDescription}
          data={names}
          allowDeselect={false}
          clearable={source !== 'column'}
          placeholder={source === 'column' ? undefined : strings.newColumn(strings.newColumnName)}
          value={label ?? null}
          onChange={selectLabel}
        />
        <MultiSelect
          {...list}
          label={strings.text}
          description={source === 'column' ? strings.textDescription : strings.textRequired}
          data={others}
          value={[...text]}
          onChange={(selected) => updateChoices({ text: selected })}
        />
        <MultiSelect
          {...list}
          label={strings.features}
          description={strings.inputsDescription}
          data={others.filter((name) => !text.includes(name))}
          value={[...features]}
          onChange={(selected) =>
            updateChoices({
              features: selected,
              ignore: ignore.filter((name) => !selected.includes(name)),
            })
          }
        />
        <Select
          {...optional}
          label={strings.id}
          description={strings.idDescription}
          value={id ?? null}
          onChange={(selected) => updateChoices({ id: selected ?? undefined })}
        />
        <Select
          {...optional}
          label={strings.date}
          description={strings.dateDescription}
          value={date ?? preview.suggested.date ?? null}
          clearable={false}
          onChange={(selected) => updateChoices({ date: selected ?? undefined })}
        />
        <TextInput
          label={strings.separator}
          description={strings.separatorDescription}
          placeholder={strings.none}
          maxLength={8}
          value={multiLabel ?? ''}
          onChange={({ target }) => updateChoices({ multiLabel: target.value || undefined })}
        />
        {!hasText && (
          <MultiSelect
            {...list}
            label={strings.ignore}
            data={others.filter((name) => !features.includes(name))}
            value={[...ignore]}
            onChange={(selected) => updateChoices({ ignore: selected })}
          />
        )}
      </SimpleGrid>
      <Group justify={hasText ? 'space-between' : 'end'} align="end" mt="xs">
        {hasText && (
          <EncoderChoice
            encoder={encoder}
            sentences={sentences}
            embeddings={embeddings}
            onChange={updateChoices}
          />
        )}
        <Button disabled={!canTrain} loading={train.isPending} onClick={() => train.mutate({})}>
          {trained ? common.trainAgain : common.train}
        </Button>
      </Group>
      <ErrorAlert error={train.error} />
      {conflictingJob && (
        <RowConflicts key={conflictingJob.id} job={conflictingJob} onSubmit={train.mutate} />
      )}
    </Section>
  );
}

function FirstRows({ preview: { columns, rows } }: { preview: Preview }): ReactNode {
  const strings = useStrings().hazard;
  const displayed = columns.slice(0, MAX_DISPLAYED_COLUMNS);
  return (
    <Section title={strings.firstRows}>
      <Table.ScrollContainer minWidth={0} type="native">
        <Table style={{ whiteSpace: 'nowrap' }}>
          <Table.Thead>
            <Table.Tr>
              {displayed.map(({ name, kind }) => (
                <Table.Th key={name}>
                  <div>{name}</div>
                  <Badge color="gray" size="sm" miw="max-content">
                    {strings.kinds[kind ?? 'empty']}
                  </Badge>
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map((cells, i) => (
              <Table.Tr key={i}>
                {displayed.map((_, j) => (
                  <Table.Td key={j}>
                    <Text size="sm" truncate maw={520}>
                      {cells[j]}
                    </Text>
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Section>
  );
}

function TableSetup({ table, ...props }: Props & { table: Upload }): ReactNode {
  const preview = useResource<Preview>(`/hazard/${table.project}/tables/${table.id}`);
  return (
    <>
      <UploadRow upload={table} isLocked={props.trained !== undefined || isBusy(props.project)} />
      <QueryResult query={preview}>
        {(loaded) =>
          !preview.error && (
            <>
              <ChoicesForm
                key={JSON.stringify(loaded.columns)}
                {...props}
                table={table}
                preview={loaded}
              />
              <FirstRows preview={loaded} />
            </>
          )
        }
      </QueryResult>
    </>
  );
}

export function Columns({ project, trained }: Props): ReactNode {
  const { drop, formats } = useStrings().tasks.hazard;
  const table = project.uploads.find(({ id, role }) =>
    trained ? id === trained.table : role === 'table',
  );
  if (!table)
    return <FileDrop isTall project={project.id} role="table" title={drop} description={formats} />;
  return <TableSetup key={table.id} project={project} trained={trained} table={table} />;
}
