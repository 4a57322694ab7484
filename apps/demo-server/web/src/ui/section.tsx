// The layout components of the pages.
import { Group, Paper, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

export function Section({
  title,
  aside,
  children,
}: {
  title?: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <Paper p="md" component="section" miw={0}>
      <Stack gap="sm">
        {title && (
          <Group justify="space-between" gap="xs">
            <Title order={2} size="h5" maw="100%">
              {title}
            </Title>
            {aside}
          </Group>
        )}
        {children}
      </Stack>
    </Paper>
  );
}

export function Hint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="sm" c="dimmed">
      {children}
    </Text>
  );
}

export function Statistics({
  statistics,
}: {
  statistics: readonly (readonly [name: string, value: string, detail?: string])[];
}): ReactNode {
  return (
    <SimpleGrid cols={{ base: 2, sm: statistics.length }}>
      {statistics.map(([name, value, detail]) => (
        <Paper key={name} p="md" role="group" aria-label={name}>
          <Hint>{name}</Hint>
          <Text fz={28} fw={600}>
            {value}
          </Text>
          {detail && (
            <Text size="xs" c="dimmed" style={{ whiteSpace: 'pre-line' }}>
              {detail}
            </Text>
          )}
        </Paper>
      ))}
    </SimpleGrid>
  );
}
