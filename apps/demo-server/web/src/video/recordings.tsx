// A project's recordings, with their tags and their detected actions.
import { addLocation } from '@fewlabel/core/messages';
import {
  Anchor,
  Badge,
  Button,
  Checkbox,
  Group,
  Pagination,
  SegmentedControl,
  TagsInput,
  Text,
} from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { ProjectDetails, Upload } from '../../../src/projects/schemas';
import type { Overview, Tags, TrainingMethod } from '../../../src/video/schemas';
import { requestJson, isBusy, useAction } from '../api';
import { formatClockTime, formatFileSize, formatPercent } from '../format';
import { DeleteButton } from '../ui/delete-button';
import { FileDrop } from '../ui/file-drop';
import { Hint, Section } from '../ui/section';
import { ErrorAlert, Warnings } from '../ui/states';
import { useMessageFormatter, useStrings } from '../locales/language';
import { listKnownActions } from './labels';
import { ModelActions } from './model-actions';
import { VerdictBadge } from './verdict';

const PAGE_SIZE = 50;

function TagEditor({ upload, actions }: { upload: Upload; actions: string[] }): ReactNode {
  const strings = useStrings().video;
  const client = useQueryClient();
  // Saves are sent in order, and the field shows the last one until it has been refetched.
  // With `previous`, the server applies only this change, and retains other people's tags.
  const save = useMutation({
    mutationFn: (body: { tags: Tags; previous: Tags }) =>
      requestJson('PUT', `/video/${upload.project}/recordings/${upload.id}/tags`, body),
    onSettled: () => client.invalidateQueries({ queryKey: ['project'] }),
    scope: { id: 'changes' },
  });
  const tags = save.isPending ? save.variables.tags : upload.tags;
  const saveTags = (edited: Tags): void =>
    save.mutate({ tags: edited, previous: tags ? [...tags] : null });
  return (
    <>
      <Group wrap="nowrap" gap="sm">
        <TagsInput
          flex={1}
          miw={0}
          aria-label={strings.tagsLabel(upload.name)}
          placeholder={tags ? undefined : strings.addTag}
          data={actions}
          splitChars={[';', '；', ',', '，']}
          comboboxProps={{ keepMounted: false }}
          value={[...(tags ?? [])]}
          onChange={(selected) => saveTags(selected.length > 0 ? selected : null)}
        />
        <Checkbox
          flex="none"
          label={strings.noAction}
          disabled={Boolean(tags?.length)}
          checked={tags?.length === 0}
          onChange={({ target }) => saveTags(target.checked ? [] : null)}
        />
      </Group>
      <ErrorAlert error={save.error} />
    </>
  );
}

function RecordingRow({
  upload,
  actions,
  overview,
}: {
  upload: Upload;
  actions: string[];
  overview: Overview;
}): ReactNode {
  const [strings, formatMessage] = [useStrings(), useMessageFormatter()];
  const result = overview.recordings.find((recording) => recording.upload === upload.id);
  const details = [
    result?.camera,
    result?.duration && formatClockTime(result.duration),
    formatFileSize(upload.bytes),
  ];
  return (
    <li className="recording-row" aria-label={upload.name}>
      <div>
        <Anchor component={Link} href={`/video/${upload.project}/${upload.id}`} size="sm" fw={500}>
          <IconPlayerPlay size={14} style={{ verticalAlign: -2, marginRight: 6 }} />
          {upload.name}
        </Anchor>
        <Text size="xs" c="dimmed" pl={20}>
          {details.filter(Boolean).join(' · ')}
        </Text>
      </div>
      <div className="recording-tags">
        <TagEditor upload={upload} actions={actions} />
      </div>
      <div className="recording-results">
        <Group gap={4}>
          {upload.tags ? (
            <Badge variant="outline" color="gray.7">
              {strings.video.trainingClip}
            </Badge>
          ) : (
            result?.roundVerdicts.map((verdict) => <VerdictBadge key={verdict} verdict={verdict} />)
          )}
          {result && result.found.length > 0 && (
            <Text size="xs" c="dimmed">
              {strings.video.found(result.found.toSorted().join(', '))}
            </Text>
          )}
        </Group>
        {result?.problemDetail && (
          <Text size="xs" c="red.9">
            {formatMessage(result.problemDetail)}
          </Text>
        )}
      </div>
      <DeleteButton
        path={`/projects/${upload.project}/uploads/${upload.id}`}
        label={strings.remove}
        question={strings.deleteFileQuestion(upload.name)}
      />
    </li>
  );
}

function ModelSummary({ overview: { model, modelVersion } }: { overview: Overview }): ReactNode {
  const strings = useStrings().video;
  if (!model) return null;
  const { videos, labels, heldOut } = model;
  const names = labels.map(({ label, examples }) =>
    videos > 0 ? `${label} (${examples})` : label,
  );
  return (
    <Hint>
      {strings.model(modelVersion, videos)} {names.join(', ')}
      {heldOut && (
        <>
          <br />
          {strings.heldOut(formatPercent(heldOut.meanAveragePrecision), heldOut.recordings)}
        </>
      )}
    </Hint>
  );
}

export function Recordings({
  project,
  overview,
}: {
  project: ProjectDetails;
  overview: Overview;
}): ReactNode {
  const common = useStrings();
  const { video: strings, tasks } = common;
  const { model } = overview;
  const recordings = project.uploads.filter(({ role }) => role === 'recording');
  const actions = listKnownActions(project, overview);
  const train = useAction(
    (method: TrainingMethod) => requestJson('POST', `/video/${project.id}/train`, { method }),
    'changes',
  );
  const disabled = isBusy(project) || train.isPending;
  const [filter, setFilter] = useState<keyof typeof strings.filters>('all');
  const displayed = recordings.filter(
    ({ tags }) => filter === 'all' || (filter === 'training') === Boolean(tags),
  );
  const pageCount = Math.ceil(displayed.length / PAGE_SIZE);
  const [requestedPage, setPage] = useState(1);
  const page = Math.max(1, Math.min(requestedPage, pageCount));
  const hasTags = recordings.some(({ tags }) => tags?.length);
  const warnings = [
    ...(model?.warningDetails ?? []),
    ...(model?.skipped.map(({ video, problemDetail }) =>
      addLocation(problemDetail, { file: video }),
    ) ?? []),
    overview.checklistProblemDetail,
  ];
  return (
    <>
      <FileDrop
        isTall={recordings.length === 0}
        project={project.id}
        role="recording"
        title={tasks.video.drop}
        description={tasks.video.formats}
      />
      <ErrorAlert error={train.error} />
      <Warnings messages={warnings} />
      <ModelActions
        project={project}
        overview={overview}
        uploads={recordings.map(({ id }) => id)}
      />
      <Section
        title={strings.tagged(recordings.filter(({ tags }) => tags).length, recordings.length)}
        aside={
          <Group gap="xs">
            {!model && (
              <Button
                variant="default"
                disabled={disabled}
                onClick={() => train.mutate('postures')}
              >
                {strings.usePostures}
              </Button>
            )}
            <Button
              variant={model ? 'default' : 'filled'}
              disabled={disabled || !hasTags}
              onClick={() => train.mutate('full')}
            >
              {model ? common.trainAgain : common.train}
            </Button>
          </Group>
        }
      >
        <Hint>
          {strings.tagDescription} {!model && strings.posturesDescription}
        </Hint>
        <ModelSummary overview={overview} />
        <SegmentedControl
          size="xs"
          mr="auto"
          value={filter}
          onChange={setFilter}
          data={(['all', 'training', 'rounds'] as const).map((value) => ({
            value,
            label: strings.filters[value],
          }))}
        />
        <ul className="round-list" aria-label={strings.tabs.recordings}>
          {displayed
            .toReversed()
            .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
            .map((upload) => (
              <RecordingRow key={upload.id} upload={upload} actions={actions} overview={overview} />
            ))}
        </ul>
        <Pagination mx="auto" hideWithOnePage total={pageCount} value={page} onChange={setPage} />
      </Section>
    </>
  );
}
