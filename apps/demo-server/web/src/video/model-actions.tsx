// The buttons that bring the model and the verdicts up to date.
import { Alert, Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ProjectDetails } from '../../../src/projects/schemas';
import type { Overview } from '../../../src/video/schemas';
import { isBusy, requestJson, useAction } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert } from '../ui/states';

export function ModelActions({
  project,
  overview: { model, modelVersion, recordings, unlearnedEdits },
  uploads,
}: {
  project: ProjectDetails;
  overview: Overview;
  /** The recordings that "check again" applies to. */
  uploads: readonly string[];
}): ReactNode {
  const strings = useStrings().video;
  const start = useAction(
    ({ job, body }: { job: 'train' | 'detect'; body?: object }) =>
      requestJson('POST', `/video/${project.id}/${job}`, body),
    'changes',
  );
  if (!model) return null;
  const newCount =
    project.uploads.filter(({ role }) => role === 'recording').length - recordings.length;
  const zoneCount = recordings.filter(({ needsZones }) => needsZones).length;
  const displayed = new Set(uploads);
  const outdated = recordings.filter(
    (recording) => recording.modelVersion < modelVersion && displayed.has(recording.upload),
  );
  const buttons = [
    newCount > 0 && { label: strings.detect(newCount), job: 'detect' as const },
    newCount === 0 &&
      zoneCount > 0 && { label: strings.detectZones(zoneCount), job: 'detect' as const },
    unlearnedEdits > 0 && {
      label: strings.learn(unlearnedEdits),
      job: 'train' as const,
      body: { method: 'update' },
    },
    outdated.length > 0 && {
      label: strings.recheck(outdated.length, modelVersion),
      job: 'detect' as const,
      body: { recheck: outdated.map(({ upload }) => upload) },
    },
  ].filter((button) => button !== false);
  if (buttons.length === 0) return null;
  return (
    <>
      <Alert p="xs">
        <Group gap="xs">
          {buttons.map(({ label, ...request }, i) => (
            <Button
              key={label}
              size="xs"
              variant={i === 0 ? 'filled' : 'default'}
              disabled={isBusy(project) || start.isPending}
              onClick={() => start.mutate(request)}
            >
              {label}
            </Button>
          ))}
        </Group>
      </Alert>
      <ErrorAlert error={start.error} />
    </>
  );
}
