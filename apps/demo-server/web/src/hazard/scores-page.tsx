// The model's scores after all reviews, with their intervals and the majority baseline.
import { Badge, Group, SimpleGrid, Switch, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Model } from '../../../src/hazard/schemas';
import type { EstimatedScores, SessionScores } from '../../../src/hazard/score-schemas';
import { useResource } from '../api';
import { formatCount, formatInterval, formatPercent } from '../format';
import { useMessageFormatter, useStrings } from '../locales/language';
import { LabelScores } from '../ui/scores';
import { Hint, Section, Statistics } from '../ui/section';
import { EmptyState, QueryResult, Warnings } from '../ui/states';
import { CoverageTable } from './acceptance';
import { LearningCurve } from './learning-curve';

const MAX_LISTED_COLUMNS = 40;

interface Props {
  path: string;
  revision?: string | number;
  isMultiLabel: boolean;
}

function useAccuracyName(isMultiLabel: boolean): string {
  return useStrings().scores[isMultiLabel ? 'exactMatch' : 'accuracy'];
}

/** One line with the current accuracy, for the review queue. */
export function ScoreSummary({ path, revision, isMultiLabel }: Props): ReactNode {
  const [strings, accuracyName] = [useStrings().hazard.scores, useAccuracyName(isMultiLabel)];
  const { data } = useResource<SessionScores>(`${path}/scores`, revision);
  const scores = data?.current;
  // The line keeps its height while it is empty, so that the categories below it do not move.
  return (
    <Text size="sm" c="dimmed" mt={-12} mih="1lh">
      {data && !scores && strings.noSummary}
      {scores &&
        strings.summary(
          `${accuracyName} ${formatPercent(scores.accuracy)}`,
          formatCount(scores.rows),
          formatInterval(scores.intervals.accuracy),
          formatPercent(scores.baseline.accuracy),
        )}
    </Text>
  );
}

function OverallScores({
  scores,
  accuracyName,
}: {
  scores: EstimatedScores;
  accuracyName: string;
}): ReactNode {
  const common = useStrings();
  const strings = common.hazard.scores;
  const { intervals, baseline } = scores;
  const overall = (['accuracy', 'macroF1', 'microF1'] as const).map(
    (key) =>
      [
        key === 'accuracy' ? accuracyName : common.scores[key],
        formatPercent(scores[key], 1),
        `${strings.interval(formatInterval(intervals[key]))}\n${strings.baseline(formatPercent(baseline[key], 1))}`,
      ] as const,
  );
  return (
    <>
      <Statistics statistics={[...overall, [strings.rows, formatCount(scores.rows)]]} />
      <Hint>{strings.description(baseline.labels.join(', '))}</Hint>
      {intervals.accuracy.lower <= baseline.accuracy && (
        <Warnings messages={[strings.belowBaseline]} />
      )}
    </>
  );
}

function InputColumns({ model: { rows, columns, leftOut } }: { model: Model }): ReactNode {
  const [strings, formatMessage] = [useStrings().hazard, useMessageFormatter()];
  return (
    <Section>
      <Group gap={6}>
        <Text size="sm">{strings.trainedOn(rows)}</Text>
        {columns.slice(0, MAX_LISTED_COLUMNS).map(({ name }) => (
          <Badge key={name}>{name}</Badge>
        ))}
        {columns.length > MAX_LISTED_COLUMNS && `+${columns.length - MAX_LISTED_COLUMNS}`}
      </Group>
      {leftOut.length > 0 && (
        <div>
          <Text size="sm">{strings.excluded}</Text>
          {leftOut.slice(0, MAX_LISTED_COLUMNS).map(({ name, reasonDetail }) => (
            <Hint key={name}>{`${name}: ${formatMessage(reasonDetail)}`}</Hint>
          ))}
          {leftOut.length > MAX_LISTED_COLUMNS && (
            <Hint>+{leftOut.length - MAX_LISTED_COLUMNS}</Hint>
          )}
        </div>
      )}
    </Section>
  );
}

export function ScoresPage({
  path,
  revision,
  isMultiLabel,
  model,
}: Props & { model: Model }): ReactNode {
  const [strings, accuracyName] = [useStrings().hazard, useAccuracyName(isMultiLabel)];
  const [byParent, setByParent] = useState(false);
  return (
    <>
      <Warnings messages={model.warningDetails} />
      <QueryResult query={useResource<SessionScores>(`${path}/scores`, revision)}>
        {({ current, curve }) => {
          if (!current)
            return (
              <EmptyState
                title={strings.scores.none}
                description={strings.scores.noneDescription}
              />
            );
          const scores = (byParent && current.parents) || current;
          return (
            <>
              {current.parents && (
                <Switch
                  label={strings.byParent}
                  checked={byParent}
                  onChange={({ target }) => setByParent(target.checked)}
                />
              )}
              <OverallScores scores={scores} accuracyName={accuracyName} />
              {scores === current && (
                <SimpleGrid cols={{ base: 1, md: curve.length > 1 ? 2 : 1 }}>
                  {curve.length > 1 && <LearningCurve curve={curve} accuracyName={accuracyName} />}
                  <CoverageTable coverage={current.coverage} />
                </SimpleGrid>
              )}
              <LabelScores scores={scores} />
            </>
          );
        }}
      </QueryResult>
      <InputColumns model={model} />
    </>
  );
}
