// The lists of labelled reports whose labels the user can change: past reviews, and the audit.
import {
  Badge,
  Button,
  Grid,
  Group,
  NativeSelect,
  Pagination,
  Paper,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import { useDebouncedValue, useLocalStorage } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import type { Categories } from '../../../src/hazard/category-schemas';
import type { Audit, PastReviews, Report, ReportSummary } from '../../../src/hazard/schemas';
import { requestJson, useAction, useResource } from '../api';
import { useStrings } from '../locales/language';
import { Hint, Section } from '../ui/section';
import { ErrorAlert, QueryResult, Warnings } from '../ui/states';
import { CategoryPicker } from './category-picker';
import { formatReportTitle, ReportText } from './report-text';
import { useReviewer } from './reviewer';

const PAGE_SIZE = 20;
const MAX_SUSPECTS = 500;
const SEARCH_DELAY_MS = 250;

interface Props {
  path: string;
  isMultiLabel: boolean;
}

interface ReportAction {
  readonly name: string;
  onClick(): void;
}

/** Sets a report's labels. An empty list removes its review. */
type LabelSetter = (labels: readonly string[]) => void;

function LabelEditor({
  path,
  reportKey,
  ...pickerProps
}: Props & {
  reportKey: string;
  isBusy: boolean;
  onSubmit(labels: readonly string[]): void;
}): ReactNode {
  return (
    <QueryResult query={useResource<Report>(`${path}/reports/${reportKey}`)}>
      {(report) => (
        <Grid>
          <Grid.Col span={{ base: 12, sm: 8 }}>
            <ReportText report={report} />
          </Grid.Col>
          <Grid.Col span={{ base: 12, sm: 4 }}>
            <CategoryPicker report={report} {...pickerProps} />
          </Grid.Col>
        </Grid>
      )}
    </QueryResult>
  );
}

/** At most one report is open, since the shortcuts of its picker listen on the whole page. */
function ReportList<Item extends ReportSummary>({
  path,
  isMultiLabel,
  reports,
  listActions,
}: Props & {
  reports: readonly Item[];
  listActions(report: Item, setLabels: LabelSetter): ReportAction[];
}): ReactNode {
  const [strings, reviewer] = [useStrings().hazard, useReviewer()];
  const [openKey, setOpenKey] = useState<string>();
  const review = useAction(({ key, labels }: { key: string; labels: readonly string[] }) =>
    labels.length > 0
      ? requestJson('PUT', `${path}/reviews/${key}`, { labels, reviewer })
      : requestJson('DELETE', `${path}/reviews/${key}`),
  );
  return reports.map((report) => {
    const { key } = report;
    const [title, isOpen] = [formatReportTitle(report, strings), key === openKey];
    const setLabels = (labels: readonly string[]): void =>
      review.mutate({ key, labels }, { onSuccess: () => setOpenKey(undefined) });
    return (
      <Paper key={key} p="sm" role="group" aria-label={title}>
        <Stack gap="xs">
          <Group gap={6}>
            {report.labels.map((label) => (
              <Badge key={label}>{label}</Badge>
            ))}
            <Text size="xs" c="dimmed" mr="auto">
              {[title, report.date].filter(Boolean).join(' · ')}
            </Text>
            <Group gap={6} maw="100%">
              {listActions(report, setLabels).map(({ name, onClick }) => (
                <Button
                  key={name}
                  size="xs"
                  variant="default"
                  maw="100%"
                  h="auto"
                  mih={30}
                  styles={{
                    label: { whiteSpace: 'normal', overflowWrap: 'anywhere', lineHeight: 1.2 },
                  }}
                  disabled={review.isPending}
                  onClick={onClick}
                >
                  {name}
                </Button>
              ))}
              <Button
                size="xs"
                variant="light"
                onClick={() => setOpenKey(isOpen ? undefined : key)}
              >
                {isOpen ? strings.history.close : strings.history.change}
              </Button>
            </Group>
          </Group>
          {isOpen ? (
            <LabelEditor
              path={path}
              reportKey={key}
              isMultiLabel={isMultiLabel}
              isBusy={review.isPending}
              onSubmit={setLabels}
            />
          ) : (
            <Text size="sm">{report.excerpt}</Text>
          )}
          {review.variables?.key === key && <ErrorAlert error={review.error} />}
        </Stack>
      </Paper>
    );
  });
}

export function PastReviewsPage(props: Props): ReactNode {
  const common = useStrings().hazard;
  const strings = common.history;
  const [{ text, label, page }, setSearch] = useState({ text: '', label: '', page: 1 });
  const [searchedText] = useDebouncedValue(text.trim(), SEARCH_DELAY_MS);
  const parameters = new URLSearchParams({
    offset: String((page - 1) * PAGE_SIZE),
    count: String(PAGE_SIZE),
    ...(searchedText && { text: searchedText }),
    ...(label && { label }),
  });
  const query = useResource<PastReviews>(`${props.path}/reviews?${parameters}`);
  const names =
    useResource<Categories>(`${props.path}/categories`).data?.map((category) => category.label) ??
    [];
  const pageCount = Math.max(1, Math.ceil((query.data?.total ?? 0) / PAGE_SIZE));
  // A change can empty the last page.
  if (query.data && page > pageCount) setSearch({ text, label, page: pageCount });
  return (
    <>
      <Group>
        <TextInput
          type="search"
          flex="1 1 200px"
          maxLength={1000}
          aria-label={strings.search}
          placeholder={strings.search}
          value={text}
          onChange={({ target }) => setSearch({ text: target.value, label, page: 1 })}
        />
        <NativeSelect
          maw="100%"
          aria-label={common.category}
          data={[{ value: '', label: strings.allCategories }, ...names]}
          value={label}
          onChange={({ target }) => setSearch({ text, label: target.value, page: 1 })}
        />
      </Group>
      <QueryResult query={query}>
        {({ total, reviews }) => (
          <Section title={strings.total(total)}>
            <ReportList
              {...props}
              reports={reviews}
              listActions={(_, setLabels) => [
                { name: strings.remove, onClick: () => setLabels([]) },
              ]}
            />
            <Pagination
              hideWithOnePage
              size="sm"
              total={pageCount}
              value={page}
              onChange={(selected) => setSearch({ text, label, page: selected })}
            />
          </Section>
        )}
      </QueryResult>
    </>
  );
}

export function AuditPage(props: Props): ReactNode {
  const strings = useStrings().hazard.audit;
  const [count, setCount] = useState(PAGE_SIZE);
  // Keeping a label changes no data, so only this browser stores the keys of those reports.
  const [keptKeys, setKeptKeys] = useLocalStorage<string[]>({
    key: `kept-labels ${props.path}`,
    defaultValue: [],
    getInitialValueInEffect: false,
  });
  return (
    <QueryResult query={useResource<Audit>(`${props.path}/audit?count=${MAX_SUSPECTS}`)}>
      {({ rows, disagreements, suspects }) => {
        const remaining = suspects.filter(({ key }) => !keptKeys.includes(key));
        const keptCount = suspects.length - remaining.length;
        return (
          <Section
            title={strings.title}
            aside={
              keptCount > 0 && (
                <Button size="xs" variant="subtle" onClick={() => setKeptKeys([])}>
                  {strings.showKept(keptCount)}
                </Button>
              )
            }
          >
            <Hint>
              {suspects.length > 0 ? strings.description(rows, disagreements) : strings.none}
            </Hint>
            {disagreements > rows / 2 && <Warnings messages={[strings.unreliable]} />}
            <ReportList
              {...props}
              reports={remaining.slice(0, count)}
              listActions={({ key, suggested }, setLabels) => [
                ...(suggested.length > 0
                  ? [
                      {
                        name: strings.use(suggested.join(', ')),
                        onClick: () => setLabels(suggested),
                      },
                    ]
                  : []),
                { name: strings.keep, onClick: () => setKeptKeys([...keptKeys, key]) },
              ]}
            />
            {remaining.length > count && (
              <Button mx="auto" variant="default" onClick={() => setCount(count + PAGE_SIZE)}>
                {strings.more}
              </Button>
            )}
          </Section>
        );
      }}
    </QueryResult>
  );
}
