// A report's cells with their evidence marked, and the past reports that are similar to it.
import { Badge, Group, Mark, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Report } from '../../../src/hazard/schemas';
import { Hint, Section } from '../ui/section';
import { Warnings } from '../ui/states';
import type { Strings } from '../locales/english';
import { useStrings } from '../locales/language';

export function formatReportTitle(
  { id, row }: Pick<Report, 'id' | 'row'>,
  strings: Strings['hazard'],
): string {
  return id === undefined ? strings.row(row) : strings.report(id);
}

export function ReportText({ report }: { report: Report }): ReactNode {
  const strings = useStrings().hazard;
  const renderCell = ({ column, pieces, isText }: Report['cells'][number]): ReactNode => (
    <div key={column}>
      <Text size="xs" c="dimmed">
        {column}
      </Text>
      <Text className="prose" fz={isText ? 15 : 14}>
        {pieces.map(({ text, marked }, i) =>
          marked ? <Mark key={i}>{text || '–'}</Mark> : text || '–',
        )}
      </Text>
    </div>
  );
  const fields = report.cells.filter(({ isText }) => !isText);
  const isMarked = report.cells.some(({ pieces }) => pieces.some(({ marked }) => marked));
  return (
    <Section title={formatReportTitle(report, strings)} aside={<Hint>{report.date}</Hint>}>
      {report.cells.filter(({ isText }) => isText).map(renderCell)}
      {fields.length > 0 && (
        <SimpleGrid cols={{ base: 2, sm: 3 }} verticalSpacing="xs">
          {fields.map(renderCell)}
        </SimpleGrid>
      )}

      {isMarked && (
        <Text size="xs" c="dimmed">
          {strings.marked(report.prediction.ranking[0].label)}
        </Text>
      )}
      {report.prediction.ranking.length > 0 && (
        <Warnings messages={report.prediction.warningDetails} />
      )}
    </Section>
  );
}

export function SimilarReports({ report }: { report: Report }): ReactNode {
  const strings = useStrings().hazard;
  return (
    <Section title={strings.similar}>
      {report.similar.length === 0 && <Hint>{strings.noSimilar}</Hint>}
      {report.similar.map((other) => (
        <div key={other.key}>
          <Group gap={6} mb={2}>
            {other.labels.map((label) => (
              <Badge key={label}>{label}</Badge>
            ))}
            <Text size="xs" c="dimmed">
              {[formatReportTitle(other, strings), other.date].filter(Boolean).join(' · ')}
            </Text>
          </Group>
          <Text size="sm" lineClamp={3}>
            {other.excerpt}
          </Text>
        </div>
      ))}
    </Section>
  );
}
