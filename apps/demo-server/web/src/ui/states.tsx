// The loading, error and empty states.
import type { Message } from '@fewlabel/core/messages';
import { Alert, Button, Center, Loader, Paper, Stack, Text, Title } from '@mantine/core';
import { IconAlertCircle, IconInfoCircle } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError } from '../api';
import { useMessageFormatter, useStrings } from '../locales/language';

/** A server message, or text that the page has already translated. */
type Notice = Message | string;

export function listNotices(error: Error | Notice): Notice[] {
  if (error instanceof AggregateError) return error.errors.flatMap(listNotices);
  if (error instanceof ApiError) return [error.detail];
  return [error instanceof Error ? error.message : error];
}

function NoticeList({ notices }: { notices: readonly Notice[] }): ReactNode {
  const formatMessage = useMessageFormatter();
  return notices.map((notice, i) => (
    <div key={i}>{typeof notice === 'string' ? notice : formatMessage(notice)}</div>
  ));
}

export function ErrorAlert({
  error,
  title,
  onRetry,
}: {
  error?: Error | Notice | null;
  title?: string;
  onRetry?(): void;
}): ReactNode {
  const strings = useStrings();
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle />} title={title ?? strings.failed}>
      <NoticeList notices={listNotices(error)} />
      {onRetry && (
        <Button display="block" mt="xs" size="xs" variant="default" onClick={onRetry}>
          {strings.retry}
        </Button>
      )}
    </Alert>
  );
}

/** Ignores undefined entries, and renders nothing if none remain. */
export function Warnings({ messages }: { messages: readonly (Notice | undefined)[] }): ReactNode {
  const notices = messages.filter((message) => message !== undefined);
  if (notices.length === 0) return null;
  return (
    <Alert color="yellow" icon={<IconInfoCircle />} role="note">
      <NoticeList notices={notices} />
    </Alert>
  );
}

export function LoadingIndicator(): ReactNode {
  return (
    <Center p="xl" role="status" aria-label={useStrings().loading}>
      <Loader type="dots" />
    </Center>
  );
}

/** Renders `children` with the query's data, or else its error or a loading indicator. */
export function QueryResult<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  return (
    <>
      <ErrorAlert error={query.error} onRetry={() => void query.refetch()} />
      {query.data !== undefined ? children(query.data) : !query.error && <LoadingIndicator />}
    </>
  );
}

export function EmptyState({
  title,
  description,
  children,
}: {
  title: string;
  description?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <Paper p="xl">
      <Stack align="center" gap="xs" ta="center">
        <Title order={2} size="h4">
          {title}
        </Title>
        <Text c="dimmed">{description}</Text>
        {children}
      </Stack>
    </Paper>
  );
}
