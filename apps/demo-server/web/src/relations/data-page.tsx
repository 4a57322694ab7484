// The documents of a relation project, and the files that its labels come from.
import { ActionIcon, Badge, Button, FileButton, Grid, Group, Stack } from '@mantine/core';
import { IconRefresh, IconReplace } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { Upload } from '../../../src/projects/schemas';
import type { GraphStatus } from '../../../src/relations/graph-schemas';
import { isBusy, requestJson, uploadFile, useAction } from '../api';
import { useDraft } from '../drafts';
import { useStrings } from '../locales/language';
import { FileDrop } from '../ui/file-drop';
import { Hint, Section } from '../ui/section';
import { ErrorAlert, Warnings } from '../ui/states';
import { UploadRow } from '../ui/upload-row';
import { ConfidenceInput, PAGE_SIZE, PageControl } from './fields';
import { useModelNamer } from './provenance';
import { listUploads, useJobStarter, type WorkbenchProps } from './workbench';

type FileStatus = GraphStatus['files'][number];

const STATE_COLORS = {
  unread: 'gray',
  failed: 'red',
  read: 'gray',
  outdated: 'yellow',
  extracted: 'teal',
};

/** The new file gets the old one's name if the format is the same, so that its decisions stay attached. */
async function replaceUpload({ id, project, name }: Upload, file: File): Promise<void> {
  const getExtension = (path: string): string | undefined => path.split('.').at(-1)?.toLowerCase();
  const newName = getExtension(name) === getExtension(file.name) ? name : file.name;
  const replacement = await uploadFile(project, 'text', file, newName, () => undefined);
  if (replacement.id !== id) await requestJson('DELETE', `/projects/${project}/uploads/${id}`);
}

function DocumentRow({
  workbench,
  upload,
  status,
}: WorkbenchProps & { upload: Upload; status?: FileStatus }): ReactNode {
  const strings = useStrings().relations.data;
  const formatModel = useModelNamer(workbench);
  const change = useAction((file?: File) =>
    file
      ? replaceUpload(upload, file)
      : requestJson('POST', `${workbench.graphPath}/read`, { upload: upload.id }),
  );
  const { state = 'unread', documents = 0, modelJobs = [], warningDetails = [] } = status ?? {};
  const getIconProps = (label: string): object => ({
    variant: 'subtle',
    color: 'gray',
    'aria-label': label,
    title: label,
  });
  return (
    <Stack gap={4} component="article" aria-label={upload.name}>
      <UploadRow upload={upload} isLocked={isBusy(workbench.project)} />
      <Group gap="xs" pl={28}>
        <Badge color={STATE_COLORS[state]}>{strings.states[state]}</Badge>
        <Hint>
          {[
            ...(documents > 1 ? [strings.documentCount(documents)] : []),
            ...modelJobs.map(formatModel),
          ].join(' · ')}
        </Hint>
        {!isBusy(workbench.project) && (
          <Group gap="xs" ml="auto">
            <ActionIcon
              {...getIconProps(strings.readAgain)}
              onClick={() => change.mutate(undefined)}
            >
              <IconRefresh size={18} stroke={1.5} />
            </ActionIcon>
            <FileButton
              inputProps={{ 'aria-label': strings.replace }}
              onChange={(file) => file && change.mutate(file)}
            >
              {(props) => (
                <ActionIcon {...getIconProps(strings.replace)} {...props}>
                  <IconReplace size={18} stroke={1.5} />
                </ActionIcon>
              )}
            </FileButton>
          </Group>
        )}
      </Group>
      <Warnings messages={warningDetails} />
      <ErrorAlert error={change.error ?? status?.errorDetail} />
    </Stack>
  );
}

function Documents({ workbench }: WorkbenchProps): ReactNode {
  const { relations, tasks } = useStrings();
  const { project, overview, graph } = workbench;
  const [page, setPage] = useState(1);
  const [threshold = { value: graph.minConfidence }, setThreshold] = useDraft<{ value?: number }>(
    `${project.id}/threshold`,
  );
  const start = useJobStarter(workbench);
  const statuses = new Map(graph.files.map((file) => [file.upload, file]));
  const hasNotice = ({ id }: Upload): number =>
    Number(statuses.get(id)?.state === 'failed' || Boolean(statuses.get(id)?.warnings.length));
  const uploads = listUploads(project, 'text').sort((a, b) => hasNotice(b) - hasNotice(a));
  return (
    <Section title={relations.data.documents(uploads.length)}>
      <FileDrop
        project={project.id}
        role="text"
        title={tasks.relations.drop}
        description={tasks.relations.formats}
      />
      {uploads.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((upload) => (
        <DocumentRow key={upload.id} {...{ workbench, upload }} status={statuses.get(upload.id)} />
      ))}
      <PageControl total={uploads.length} page={page} onChange={setPage} />
      {overview.model && uploads.length > 0 && (
        <Group align="end" justify="end" gap="xs">
          <ConfidenceInput
            isThreshold
            value={threshold.value}
            onChange={(value) => setThreshold({ value })}
          />
          <Button
            variant="default"
            disabled={isBusy(project)}
            onClick={() => start.mutate('extract')}
          >
            {relations.jobs.extract}
          </Button>
        </Group>
      )}
      <ErrorAlert error={start.error} />
    </Section>
  );
}

function LabelFiles({
  workbench: { project },
  role,
}: WorkbenchProps & { role: 'triples' | 'entities' | 'examples' | 'gold' }): ReactNode {
  const strings = useStrings().relations.data;
  const { title, drop, description } = strings.roles[role];
  const uploads = listUploads(project, role);
  const isUsed = ({ id }: Upload): boolean =>
    project.jobs.some(({ upload, status }) => upload === id && status === 'done');
  return (
    <Section title={title}>
      {uploads.map((upload) => (
        <UploadRow key={upload.id} upload={upload} isLocked={isBusy(project) || isUsed(upload)} />
      ))}
      {(uploads.length === 0 || role === 'triples' || role === 'entities') && (
        <FileDrop project={project.id} role={role} title={drop} description={description} />
      )}
    </Section>
  );
}

export function DataPage({ workbench }: WorkbenchProps): ReactNode {
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Documents workbench={workbench} />
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Stack>
          {(['triples', 'examples', 'gold', 'entities'] as const).map((role) => (
            <LabelFiles key={role} workbench={workbench} role={role} />
          ))}
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
