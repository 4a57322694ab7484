// Held-out scores: overall, by label, and as a confusion matrix.
import { SimpleGrid, Table, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Scores } from '../../../src/projects/schemas';
import { formatCount, formatPercent } from '../format';
import { useStrings } from '../locales/language';
import { Statistics, Hint, Section } from './section';
import { EmptyState } from './states';

const MAX_MATRIX_LABELS = 12;
/** A matrix with more labels uses the full page width. */
const MAX_HALF_WIDTH_LABELS = 5;
const MAX_NAMED_LABELS = 7;

function ConfusionMatrix({ scores: { labels, confusion, rows } }: { scores: Scores }): ReactNode {
  const strings = useStrings().scores;
  const displayed = labels.slice(0, MAX_MATRIX_LABELS).map(({ label }) => label);
  const matrixRowCount = confusion.reduce((sum, cell) => sum + cell.rows, 0);
  const renderCells = (truth: string): ReactNode => {
    const cells = confusion.filter((cell) => cell.truth === truth);
    const total = cells.reduce((sum, cell) => sum + cell.rows, 0);
    return displayed.map((predicted) => {
      const rowCount = cells.find((cell) => cell.predicted === predicted)?.rows ?? 0;
      const color = `var(--mantine-color-${truth === predicted ? 'indigo' : 'orange'}-4)`;
      return (
        <Table.Td
          key={predicted}
          ta="center"
          h={44}
          c={rowCount ? undefined : 'gray.5'}
          bg={`color-mix(in srgb, ${color} ${formatPercent(rowCount / (total || 1))}, white)`}
        >
          {formatCount(rowCount)}
        </Table.Td>
      );
    });
  };
  // With more labels, the columns are too narrow for names and show the row numbers instead.
  const isNumbered = displayed.length > MAX_NAMED_LABELS;
  const renderHeading = (label: string, text: string): ReactNode => (
    <Text size="xs" fw={600} lineClamp={3} title={label}>
      {text}
    </Text>
  );
  return (
    <Section title={strings.confusion}>
      <Table.ScrollContainer minWidth={80 * (displayed.length + 1)}>
        <Table
          layout="fixed"
          withColumnBorders
          horizontalSpacing={6}
          aria-label={strings.confusion}
        >
          <Table.Thead>
            <Table.Tr>
              <Table.Td w={isNumbered ? 240 : undefined} />
              {displayed.map((label, i) => (
                <Table.Th key={label} scope="col" ta="center">
                  {renderHeading(label, isNumbered ? `${i + 1}` : label)}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {displayed.map((truth, i) => (
              <Table.Tr key={truth}>
                <Table.Th scope="row">
                  {renderHeading(truth, isNumbered ? `${i + 1}. ${truth}` : truth)}
                </Table.Th>
                {renderCells(truth)}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      <Hint>
        {strings.axes} {matrixRowCount < rows && strings.someRows}{' '}
        {labels.length > displayed.length && strings.someLabels(displayed.length)}
      </Hint>
    </Section>
  );
}

export function ScoresPanel({ scores }: { scores?: Scores }): ReactNode {
  const strings = useStrings().scores;
  if (!scores) return <EmptyState title={strings.none} />;
  const overall = (['accuracy', 'macroF1', 'microF1'] as const).map(
    (key) => [strings[key], formatPercent(scores[key], 1)] as const,
  );
  return (
    <>
      <Statistics statistics={[...overall, [strings.rows, formatCount(scores.rows)]]} />
      <Hint>{strings.description}</Hint>
      <LabelScores scores={scores} />
    </>
  );
}

export function LabelScores({ scores }: { scores: Scores }): ReactNode {
  const strings = useStrings().scores;
  return (
    <SimpleGrid cols={{ base: 1, md: scores.labels.length > MAX_HALF_WIDTH_LABELS ? 1 : 2 }}>
      <ConfusionMatrix scores={scores} />
      <Section title={strings.byLabel}>
        <Table.ScrollContainer minWidth={320} maxHeight={480}>
          <Table stickyHeader ta="right">
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{strings.label}</Table.Th>
                {[strings.support, strings.precision, strings.recall, 'F1'].map((name) => (
                  <Table.Th key={name} ta="right">
                    {name}
                  </Table.Th>
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {scores.labels.map(({ label, support, precision, recall, f1 }) => (
                <Table.Tr key={label}>
                  <Table.Td ta="left">{label}</Table.Td>
                  <Table.Td>{formatCount(support)}</Table.Td>
                  {[precision, recall, f1].map((score, i) => (
                    <Table.Td key={i}>{formatPercent(score)}</Table.Td>
                  ))}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      </Section>
    </SimpleGrid>
  );
}
