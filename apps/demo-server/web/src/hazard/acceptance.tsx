// Accepting reports unread: coverage by precision, and the precision that the export applies.
import { Group, NativeSelect, Table, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Acceptance, ModelScores } from '../../../src/hazard/score-schemas';
import { requestJson } from '../api';
import { formatPercent } from '../format';
import { useStrings } from '../locales/language';
import { DownloadMenu } from '../ui/download-menu';
import { Hint, Section } from '../ui/section';

const PRECISIONS = [0.8, 0.9, 0.95, 0.99];

/** The key prefix of the accepted count, which a review invalidates. */
export const ACCEPTANCE_QUERY = 'acceptance';

export function CoverageTable({ coverage }: Pick<ModelScores, 'coverage'>): ReactNode {
  const strings = useStrings().hazard.acceptance;
  return (
    <Section title={strings.title}>
      <Table ta="right" horizontalSpacing={6} aria-label={strings.title}>
        <Table.Thead>
          <Table.Tr>
            {strings.headers.map((header) => (
              <Table.Th key={header} ta="right" fz={{ base: 11, xs: 'sm' }}>
                {header}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {coverage.map((row) => (
            <Table.Tr key={row.minPrecision}>
              {[row.minPrecision, row.coverage, row.threshold, row.precision].map((value, i) => (
                <Table.Td key={i}>{value === undefined ? '–' : formatPercent(value)}</Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Hint>{strings.description}</Hint>
    </Section>
  );
}

export function ExportControls({ path, revision }: { path: string; revision?: string }): ReactNode {
  const strings = useStrings().hazard.acceptance;
  const [minPrecision, setMinPrecision] = useState('');
  const { data } = useQuery({
    queryKey: [ACCEPTANCE_QUERY, path, revision, minPrecision],
    queryFn: () => requestJson<Acceptance>('GET', `${path}/accepted?minPrecision=${minPrecision}`),
    enabled: minPrecision !== '',
    gcTime: 0,
  });
  const options = PRECISIONS.map((value) => ({
    value: String(value),
    label: strings.option(formatPercent(value)),
  }));
  return (
    <Group gap="xs">
      {data && (
        <Text size="xs" c="dimmed">
          {strings.count(data.accepted, data.waiting)}
        </Text>
      )}
      <NativeSelect
        aria-label={strings.label}
        data={[{ value: '', label: strings.none }, ...options]}
        value={minPrecision}
        onChange={({ target }) => setMinPrecision(target.value)}
      />
      <DownloadMenu
        path={`${path}/export`}
        query={minPrecision ? { minPrecision } : {}}
        formats={['xlsx', 'csv']}
      />
    </Group>
  );
}
