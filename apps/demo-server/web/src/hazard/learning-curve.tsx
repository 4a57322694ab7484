// Accuracy by the number of labelled reports, with its interval and the majority baseline.
import {
  ChartLegend,
  ChartTooltip,
  CompositeChart,
  type CompositeChartSeries,
} from '@mantine/charts';
import type { ReactNode } from 'react';
import { Area, type TooltipContentProps } from 'recharts';
import type { SessionScores } from '../../../src/hazard/score-schemas';
import { formatInterval, formatPercent } from '../format';
import { useStrings } from '../locales/language';
import { Hint, Section } from '../ui/section';

export function LearningCurve({
  curve,
  accuracyName,
}: {
  curve: SessionScores['curve'];
  accuracyName: string;
}): ReactNode {
  const common = useStrings();
  const strings = common.hazard.scores;
  const series: CompositeChartSeries[] = [
    { name: 'accuracy', label: accuracyName, color: 'indigo.6', type: 'line' },
    { name: 'macroF1', label: common.scores.macroF1, color: 'teal.6', type: 'line' },
    {
      name: 'baseline',
      label: strings.curveBaseline,
      color: 'gray.6',
      type: 'line',
      strokeDasharray: '5 5',
    },
  ];
  const renderTooltip = ({ label, payload }: TooltipContentProps): ReactNode => {
    const point = curve.find(({ rows }) => rows === label);
    return (
      point && (
        <ChartTooltip
          label={`${strings.curveAxis}: ${point.rows} · ${strings.interval(formatInterval(point.interval))}`}
          payload={payload.filter(({ dataKey }) => dataKey !== 'interval')}
          series={series}
          valueFormatter={formatPercent}
        />
      )
    );
  };
  return (
    <Section title={strings.curve}>
      <CompositeChart
        h={300}
        data={curve.map(({ interval: { lower, upper }, ...point }) => ({
          ...point,
          interval: [lower, upper],
        }))}
        dataKey="rows"
        series={series}
        curveType="linear"
        withLegend
        legendProps={{
          content: ({ payload }) => (
            <ChartLegend
              payload={payload?.filter(({ dataKey }) => dataKey !== 'interval')}
              series={series}
              legendPosition="top"
              onHighlight={() => undefined}
            />
          ),
        }}
        tooltipProps={{ content: renderTooltip }}
        valueFormatter={(value) => formatPercent(value)}
        xAxisLabel={strings.curveAxis}
        xAxisProps={{
          type: 'number',
          domain: ['dataMin', 'dataMax'],
          allowDecimals: false,
          padding: { left: 8, right: 8 },
        }}
        yAxisProps={{ domain: [0, 1], width: 44 }}
      >
        <Area
          dataKey="interval"
          stroke="none"
          fill="var(--mantine-color-indigo-6)"
          fillOpacity={0.15}
          activeDot={false}
          isAnimationActive={false}
        />
      </CompositeChart>
      <Hint>{strings.curveInterval}</Hint>
    </Section>
  );
}
