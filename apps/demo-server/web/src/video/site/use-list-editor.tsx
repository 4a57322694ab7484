// Editing a list that the server stores as one value: the checklist or the schedule.
import { Button, Group, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ProjectDetails } from '../../../../src/projects/schemas';
import { ApiError, requestJson, useAction } from '../../api';
import { useDraft } from '../../drafts';
import { useStrings } from '../../locales/language';
import { FileDrop } from '../../ui/file-drop';
import { ErrorAlert } from '../../ui/states';
import { UploadRow } from '../../ui/upload-row';

interface ListOptions<Row> {
  readonly project: ProjectDetails;
  /** The route, the key in its body, and the role of an uploaded table. */
  readonly name: 'checklist' | 'schedule';
  readonly stored: readonly Row[];
  readonly newRow: Row;
  readonly addLabel: string;
  readonly dropLabel: string;
  /** Converts the edited rows to the list that is sent. */
  serializeRows(rows: readonly Row[]): readonly unknown[];
}

interface ListEditor<Row> {
  readonly rows: readonly Row[];
  updateRow(index: number, changes: Partial<Row>): void;
  removeRow(index: number): void;
  /** The buttons that add a row, discard and save. */
  readonly buttons: ReactNode;
  /** The controls that replace the list with an uploaded table. */
  readonly fileControls: ReactNode;
}

export function useListEditor<Row>({
  project,
  name,
  stored,
  newRow,
  addLabel,
  dropLabel,
  serializeRows,
}: ListOptions<Row>): ListEditor<Row> {
  const {
    video: { site: strings },
    save: saveLabel,
  } = useStrings();
  const client = useQueryClient();
  // `previous` is the server's list when editing began, which detects a concurrent change.
  const [draft, setDraft] = useDraft<{ rows: readonly Row[]; previous?: readonly Row[] }>(
    `${project.id}/${name}`,
  );
  const rows = draft?.rows ?? stored;
  const setRows = (edited: readonly Row[]): void =>
    setDraft({ previous: stored, ...draft, rows: edited });
  const action = useAction(async (body: object) => {
    try {
      await requestJson('PUT', `/video/${project.id}/${name}`, body);
    } catch (error) {
      // The user has now been told of the other change, so the next save replaces it.
      if (error instanceof ApiError && error.code === 'CONFLICT')
        setDraft({ rows, previous: undefined });
      throw error;
    }
    await client.invalidateQueries();
    setDraft(undefined);
  });
  const file = project.uploads.findLast(({ role }) => role === name);
  return {
    rows,
    updateRow: (index, changes) => setRows(rows.with(index, { ...rows[index], ...changes })),
    removeRow: (index) => setRows(rows.toSpliced(index, 1)),
    buttons: (
      <>
        <Group gap="xs">
          <Button
            variant="default"
            mr="auto"
            leftSection={<IconPlus size={16} />}
            onClick={() => setRows([...rows, newRow])}
          >
            {addLabel}
          </Button>
          {action.isSuccess && !draft && (
            <Text size="sm" c="teal.9" role="status">
              {strings.saved}
            </Text>
          )}
          {draft && (
            <Button
              variant="subtle"
              onClick={() => {
                setDraft(undefined);
                action.reset();
              }}
            >
              {strings.discard}
            </Button>
          )}
          <Button
            disabled={!draft}
            loading={action.isPending}
            onClick={() =>
              action.mutate({ [name]: serializeRows(rows), previous: draft?.previous })
            }
          >
            {saveLabel}
          </Button>
        </Group>
        <ErrorAlert error={action.error} />
      </>
    ),
    fileControls: (
      <>
        <FileDrop
          project={project.id}
          role={name}
          title={dropLabel}
          onUploaded={({ id }) => action.mutate({ upload: id })}
        />
        {file && (
          <UploadRow upload={file}>
            <Button size="xs" variant="default" onClick={() => action.mutate({ upload: file.id })}>
              {strings.useFile}
            </Button>
          </UploadRow>
        )}
      </>
    ),
  };
}
