// A job's progress while it runs, and why it stopped if it did not succeed.
import { Alert, Button, Group, Paper, Progress, Text } from '@mantine/core';
import { IconInfoCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Job } from '../../../src/projects/schemas';
import { requestJson, useAction } from '../api';
import { formatCount, formatPercent } from '../format';
import { useMessageFormatter, useStrings } from '../locales/language';
import { ErrorAlert, Warnings } from './states';

/** Whether the job stopped because the user must say which rows are edits. */
export function hasRowConflicts({ errorDetail }: Job): boolean {
  return errorDetail?.code === 'hazard.rowConflicts';
}

export function JobStatus({ job }: { job?: Job }): ReactNode {
  const [strings, formatMessage] = [useStrings(), useMessageFormatter()];
  const cancel = useAction(() => requestJson('POST', `/jobs/${job?.id}/cancel`));
  if (!job || job.status === 'done') return null;
  const { status, progress } = job;
  const name = strings.jobs[job.kind];
  if (hasRowConflicts(job)) {
    const { tabs, conflicts } = strings.hazard;
    return (
      <Warnings messages={[conflicts.notice(job.kind === 'add' ? tabs.reports : tabs.columns)]} />
    );
  }
  if (status === 'failed')
    return <ErrorAlert title={strings.jobFailed(name)} error={job.errorDetail} />;
  if (status === 'cancelled' || status === 'interrupted') {
    return (
      <Alert color={status === 'cancelled' ? 'gray' : 'yellow'} icon={<IconInfoCircle />}>
        {(status === 'cancelled' ? strings.jobCancelled : strings.jobInterrupted)(name)}
      </Alert>
    );
  }
  const fraction = progress?.total ? Math.min(1, progress.done / progress.total) : undefined;
  const amount =
    fraction === undefined ? formatCount(progress?.done ?? 0) : formatPercent(fraction);
  const stage = progress && formatMessage(progress.stageDetail);
  const detail =
    status === 'waiting'
      ? strings.jobQueued
      : progress && (stage === name.toLowerCase() ? amount : `${stage} · ${amount}`);
  return (
    <Paper p="md">
      <Group justify="space-between" mb="xs" wrap="nowrap">
        <Text fw={600}>
          {name}
          <Text span c="dimmed" size="sm" ml="sm">
            {detail}
          </Text>
        </Text>
        <Button
          size="xs"
          variant="default"
          loading={cancel.isPending}
          onClick={() => cancel.mutate()}
        >
          {strings.cancel}
        </Button>
      </Group>
      <Progress
        aria-label={name}
        value={100 * (fraction ?? 1)}
        animated={fraction === undefined}
        color={status === 'waiting' ? 'gray.5' : undefined}
      />
    </Paper>
  );
}
