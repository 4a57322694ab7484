// Categories over time.
import { BarChart } from '@mantine/charts';
import {
  Alert,
  Badge,
  Group,
  NativeSelect,
  Progress,
  Switch,
  Text,
  TextInput,
} from '@mantine/core';
import { IconTrendingUp } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { Categories } from '../../../src/hazard/category-schemas';
import type { Trend } from '../../../src/hazard/schemas';
import { useResource } from '../api';
import { getSeriesColor, formatCount, MAX_SERIES } from '../format';
import { Hint, Section } from '../ui/section';
import { QueryResult } from '../ui/states';
import { useStrings } from '../locales/language';

function formatPeriod(start: string, unit: Trend['unit']): string {
  if (unit === 'quarter') return `${start.slice(0, 4)} Q${(Number(start.slice(5, 7)) + 2) / 3}`;
  return start.slice(0, { year: 4, month: 7, week: 10, day: 10 }[unit]);
}

function Bars({ trend: { labels, periods, unit, rising } }: { trend: Trend }): ReactNode {
  const strings = useStrings().hazard;
  const namedCount = labels.length > MAX_SERIES ? MAX_SERIES - 1 : labels.length;
  const names = [
    ...labels.slice(0, namedCount),
    ...(namedCount < labels.length ? [strings.others] : []),
  ];
  // Series are keyed by index, since Recharts reads a dot in a data key as a property path.
  const data = periods.map(({ start, counts }) => {
    const displayed = [
      ...counts.slice(0, namedCount),
      counts.slice(namedCount).reduce((sum, count) => sum + count, 0),
    ];
    return {
      period: formatPeriod(start, unit),
      ...Object.fromEntries(displayed.map((count, i) => [`s${i}`, count])),
    };
  });
  const series = names.map((label, i) => ({
    name: `s${i}`,
    label: rising.some((other) => other.label === label) ? `${label} ↑` : label,
    color: getSeriesColor(i),
  }));
  return (
    <BarChart
      h={360}
      type="stacked"
      data={data}
      dataKey="period"
      series={series}
      withLegend
      valueFormatter={formatCount}
      yAxisProps={{ allowDecimals: false, niceTicks: 'snap125' }}
      xAxisProps={{ minTickGap: 16 }}
    />
  );
}

function Totals({ trend: { labels, totals, rising } }: { trend: Trend }): ReactNode {
  const strings = useStrings().hazard;
  return labels.map((label, i) => (
    <Group key={label} wrap="nowrap">
      <Group w={{ base: '45%', sm: '30%' }} gap={6} wrap="nowrap">
        <Text size="sm" truncate title={label}>
          {label}
        </Text>
        {rising.some((other) => other.label === label) && (
          <Badge color="red" size="sm" miw="max-content">
            {strings.rising}
          </Badge>
        )}
      </Group>
      <Progress
        flex={1}
        aria-label={label}
        value={(100 * totals[i]) / totals[0]}
        color={getSeriesColor(Math.min(i, MAX_SERIES - 1))}
      />
      <Text size="sm" w={48} ta="right">
        {formatCount(totals[i])}
      </Text>
    </Group>
  ));
}

export function TrendChart({ path, revision }: { path: string; revision?: string }): ReactNode {
  const strings = useStrings().hazard;
  const [options, setOptions] = useState({
    predicted: true,
    byParent: false,
    unit: '',
    from: '',
    to: '',
  });
  const updateOptions = (changes: Partial<typeof options>): void =>
    setOptions({ ...options, ...changes });
  const parameters = Object.entries(options).flatMap(([name, value]) =>
    value === '' ? [] : [[name, String(value)]],
  );
  const query = useResource<Trend>(`${path}/trend?${new URLSearchParams(parameters)}`, revision);
  const hasParents = useResource<Categories>(`${path}/categories`, revision).data?.some(
    ({ parent }) => parent,
  );
  const hasDateColumn = !query.data || query.data.column !== undefined;
  const units = Object.entries(strings.units).map(([value, label]) => ({ value, label }));
  return (
    <>
      <Group align="end">
        {hasDateColumn && (
          <>
            <NativeSelect
              label={strings.unit}
              data={[{ value: '', label: strings.automatic }, ...units]}
              value={options.unit}
              onChange={({ target }) => updateOptions({ unit: target.value })}
            />
            {(['from', 'to'] as const).map((name) => (
              <TextInput
                key={name}
                type="date"
                max="9999-12-31"
                label={strings[name]}
                // While a year is typed, the value is a date such as 0020-01-01.
                onChange={({ target }) =>
                  updateOptions({ [name]: target.value.startsWith('0') ? '' : target.value })
                }
              />
            ))}
          </>
        )}
        <Switch
          mb={8}
          label={strings.countPredicted}
          checked={options.predicted}
          onChange={({ target }) => updateOptions({ predicted: target.checked })}
        />
        {hasParents && (
          <Switch
            mb={8}
            label={strings.byParent}
            checked={options.byParent}
            onChange={({ target }) => updateOptions({ byParent: target.checked })}
          />
        )}
      </Group>
      <QueryResult query={query}>
        {(trend) => (
          <>
            {trend.rising.length > 0 && (
              <Alert color="red" role="note" icon={<IconTrendingUp />} title={strings.risingTitle}>
                {trend.rising.map(({ label, since, count, expected }) => (
                  <div key={label}>
                    {strings.risingDetail(label, since, count, Math.round(expected))}
                  </div>
                ))}
              </Alert>
            )}
            {trend.periods.length > 0 && (
              <Section title={strings.trend(strings.units[trend.unit])}>
                <Bars trend={trend} />
                {trend.undated > 0 && <Hint>{strings.undated(trend.undated)}</Hint>}
              </Section>
            )}
            <Section title={strings.totals}>
              {trend.labels.length === 0 ? (
                <Hint>{strings.nothingCounted}</Hint>
              ) : (
                trend.periods.length === 0 && <Hint>{strings.noDates}</Hint>
              )}
              <Totals trend={trend} />
            </Section>
          </>
        )}
      </QueryResult>
    </>
  );
}
