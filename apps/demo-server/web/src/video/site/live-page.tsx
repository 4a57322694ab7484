// The operator's cameras, and whether this project watches them.
import { Badge, Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Live } from '../../../../src/video/round-schemas';
import { requestJson, useAction, useResource } from '../../api';
import { useMessageFormatter, useStrings } from '../../locales/language';
import { Hint, Section } from '../../ui/section';
import { ErrorAlert, QueryResult, Warnings } from '../../ui/states';

const POLL_INTERVAL_MS = 2000;
const STATE_COLORS = { stopped: 'gray', connecting: 'yellow', online: 'teal', offline: 'red' };

/** Says why live rounds may be missing from the board. */
export function LiveAlerts({ project }: { project: string }): ReactNode {
  const strings = useStrings().video.live;
  const { data } = useResource<Live>(`/video/${project}/live`, undefined, POLL_INTERVAL_MS);
  const offline = data?.cameras.filter(({ state }) => state === 'offline') ?? [];
  return (
    <>
      <ErrorAlert title={strings.failed} error={data?.errorDetail} />
      <Warnings messages={offline.map(({ name }) => strings.offline(name))} />
    </>
  );
}

export function LivePage({ project }: { project: string }): ReactNode {
  const [strings, formatMessage] = [useStrings().video.live, useMessageFormatter()];
  const path = `/video/${project}/live`;
  const save = useAction((isWatching: boolean) => requestJson('PUT', path, { isWatching }));
  return (
    <QueryResult query={useResource<Live>(path, undefined, POLL_INTERVAL_MS)}>
      {({ isWatching, hasDirectory, cameras, warningDetails, errorDetail }) => (
        <Section
          title={isWatching ? strings.watching : strings.notWatching}
          aside={
            <Button
              variant={isWatching ? 'default' : 'filled'}
              loading={save.isPending}
              onClick={() => save.mutate(!isWatching)}
            >
              {isWatching ? strings.stop : strings.start}
            </Button>
          }
        >
          <Hint>{strings.description}</Hint>
          {hasDirectory && <Hint>{strings.directory}</Hint>}
          <ErrorAlert error={save.error} />
          <ErrorAlert title={strings.failed} error={errorDetail} />
          {cameras.map(({ name, state, reasonDetail }) => (
            <Group key={name} gap="xs" role="group" aria-label={name}>
              <Text fw={600} maw="100%">
                {name}
              </Text>
              <Badge color={STATE_COLORS[state]}>{strings.states[state]}</Badge>
              {reasonDetail && <Hint>{formatMessage(reasonDetail)}</Hint>}
            </Group>
          ))}
          <Warnings messages={warningDetails} />
        </Section>
      )}
    </QueryResult>
  );
}
