// The unreviewed reports, the most informative first, with the one under review.
import {
  Button,
  Grid,
  Group,
  Kbd,
  Paper,
  ScrollArea,
  Stack,
  Text,
  UnstyledButton,
} from '@mantine/core';
import { IconArrowBackUp } from '@tabler/icons-react';
import { useMutation, useQuery, useQueryClient, keepPreviousData } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Queue, Report } from '../../../src/hazard/schemas';
import { ApiError, requestJson } from '../api';
import { formatPercent } from '../format';
import { ignoreDoubleClick } from '../ui/events';
import { Hint } from '../ui/section';
import { EmptyState, QueryResult, ErrorAlert } from '../ui/states';
import { useStrings } from '../locales/language';
import { ACCEPTANCE_QUERY } from './acceptance';
import { CategoryPicker } from './category-picker';
import { QueueSpreadsheet } from './queue-spreadsheet';
import { useReviewer } from './reviewer';
import { ScoreSummary } from './scores-page';
import { useShortcuts } from './shortcuts';
import { ReportText, SimilarReports, formatReportTitle } from './report-text';

/** The errors that mean that another person has reviewed the report since the page loaded it. */
const STALE_PAGE_CODES = ['hazard.alreadyDecided', 'hazard.reviewByOtherReviewer'];

/** Without `labels`, the request undoes the review. */
interface ReviewRequest {
  readonly key: string;
  readonly labels?: readonly string[];
}

function QueueList({
  queue,
  current,
  onSelect,
}: {
  queue: Queue;
  current: string;
  onSelect(key: string): void;
}): ReactNode {
  const strings = useStrings().hazard;
  return (
    <Paper p={6} component="nav" aria-label={strings.queueOrder}>
      <Text size="xs" c="dimmed" px={12} py={6}>
        {strings.queueOrder}
      </Text>
      <ScrollArea.Autosize
        mah="66vh"
        scrollbars="y"
        styles={{ content: { display: 'block', contain: 'inline-size' } }}
      >
        {queue.reports.map((report) => (
          <UnstyledButton
            key={report.key}
            className="choice"
            aria-current={report.key === current}
            ref={report.key === current ? scrollIntoList : undefined}
            onClick={() => onSelect(report.key)}
          >
            <Group justify="space-between" wrap="nowrap" gap="xs">
              <Text size="sm" fw={600} truncate>
                {formatReportTitle(report, strings)}
              </Text>
              <Text size="xs" c="dimmed" style={{ flexShrink: 0 }}>
                {report.labels.length > 0 && formatPercent(report.confidence)}
              </Text>
            </Group>
            <Text size="xs" c="dimmed" truncate>
              {report.excerpt}
            </Text>
          </UnstyledButton>
        ))}
      </ScrollArea.Autosize>
    </Paper>
  );
}

function scrollIntoList(entry: HTMLElement | null): void {
  const list = entry?.closest('.mantine-ScrollArea-viewport');
  if (entry && list) list.scrollTop = entry.offsetTop - list.clientHeight / 2;
}

function KeyHelp(): ReactNode {
  const { keys } = useStrings().hazard;
  const help = {
    Enter: keys.accept,
    '1–9': keys.choose,
    N: keys.other,
    'J K': keys.move,
    U: keys.undo,
  };
  return (
    <Stack gap={4} px="md" visibleFrom="md">
      {Object.entries(help).map(([key, meaning]) => (
        <Group key={key} gap="xs">
          <Kbd size="xs" miw={44}>
            {key}
          </Kbd>
          <Text size="xs" c="dimmed">
            {meaning}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}

export function ReviewQueue({
  project,
  isMultiLabel,
}: {
  project: string;
  isMultiLabel: boolean;
}): ReactNode {
  const common = useStrings();
  const strings = common.hazard;
  const path = `/hazard/${project}`;
  const reviewer = useReviewer();
  // One query loads the queue and the report, so that a shortcut applies to the displayed report.
  const [cursor, setCursor] = useState<{ step: number; key?: string; followsSave?: boolean }>({
    step: 0,
  });
  const view = useQuery({
    queryKey: [path, cursor],
    async queryFn() {
      const queue = await requestJson<Queue>('GET', `${path}/queue?count=30&reviewer=${reviewer}`);
      const key = cursor.key ?? queue.reports.at(0)?.key;
      const report =
        key === undefined ? undefined : await requestJson<Report>('GET', `${path}/reports/${key}`);
      return { queue, report, step: cursor.step };
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  const showReport = (key?: string, followsSave = false): void =>
    setCursor(({ step }) => ({ step: step + 1, key, followsSave }));
  // A mutation's `isPending` updates asynchronously, which the next keystroke could precede.
  const [isSending, setIsSending] = useState(false);
  const client = useQueryClient();
  const review = useMutation({
    mutationFn: ({ key, labels }: ReviewRequest) =>
      labels
        ? requestJson('PUT', `${path}/reviews/${key}`, { labels, keepDecided: true, reviewer })
        : requestJson('DELETE', `${path}/reviews/${key}?reviewer=${reviewer}`),
    onSuccess(_, { key, labels }) {
      showReport(labels ? undefined : key, true);
      void client.invalidateQueries({ queryKey: [ACCEPTANCE_QUERY] });
    },
    onError: (error) =>
      error instanceof ApiError && STALE_PAGE_CODES.includes(error.detail.code) && showReport(),
    onSettled: () => setIsSending(false),
  });
  const sendReview = (request: ReviewRequest): void => {
    setIsSending(true);
    review.mutate(request);
  };
  const isBusy = isSending || view.isFetching;
  const { queue, report } = view.data ?? {};
  const undoReview = (): void => {
    if (!isBusy && queue?.lastReview) sendReview({ key: queue.lastReview.key });
  };
  const moveCursor = (offset: number): void => {
    const next = queue?.reports[queue.reports.findIndex(({ key }) => key === report?.key) + offset];
    if (next) showReport(next.key);
  };
  useEffect(() => void scrollTo(0, 0), [report?.key]);
  useShortcuts(
    { j: () => moveCursor(1), k: () => moveCursor(-1), u: undoReview },
    isBusy,
    isSending || cursor.followsSave,
  );
  return (
    <QueryResult query={view}>
      {({ queue, report, step }) => (
        <>
          <Group justify="space-between" mih={30}>
            <Text fw={500} role="status">
              {strings.progress(queue.waiting, queue.reviewed)}
            </Text>
            {queue.lastReview && (
              <Group gap="xs">
                <Hint>{strings.lastReview(queue.lastReview.labels.join(', '))}</Hint>
                <Button
                  size="xs"
                  variant="default"
                  leftSection={<IconArrowBackUp size={16} />}
                  onClick={ignoreDoubleClick(undoReview)}
                >
                  {common.undo}
                </Button>
              </Group>
            )}
          </Group>
          <ScoreSummary path={path} revision={queue.reviewed} isMultiLabel={isMultiLabel} />
          <ErrorAlert error={review.error} />
          {report?.prediction.ranking.length === 0 && (
            <Group gap="xs">
              <Hint>{strings.noCategories}</Hint>
              <Button size="xs" variant="light" component={Link} href={`${path}/categories`}>
                {strings.clusters.title}
              </Button>
            </Group>
          )}
          {report ? (
            <Grid aria-busy={isBusy}>
              <Grid.Col span={{ base: 12, md: 2.75 }} order={{ base: 3, md: 1 }}>
                <QueueList queue={queue} current={report.key} onSelect={showReport} />
              </Grid.Col>
              <Grid.Col span={{ base: 12, sm: 7, md: 6.25 }} order={{ base: 1, md: 2 }}>
                <Stack key={step}>
                  <ReportText report={report} />
                  <SimilarReports report={report} />
                </Stack>
              </Grid.Col>
              <Grid.Col span={{ base: 12, sm: 5, md: 3 }} order={{ base: 2, md: 3 }}>
                <Stack pos="sticky" top={16}>
                  <CategoryPicker
                    report={report}
                    isMultiLabel={isMultiLabel}
                    isBusy={isBusy}
                    onSubmit={(labels) => sendReview({ key: report.key, labels })}
                  />
                  <KeyHelp />
                </Stack>
              </Grid.Col>
            </Grid>
          ) : (
            <EmptyState title={strings.queueEmpty} description={strings.queueEmptyDescription}>
              <Button component={Link} href={`${path}/reports`}>
                {strings.tabs.reports}
              </Button>
            </EmptyState>
          )}
          {queue.waiting > 0 && <QueueSpreadsheet project={project} />}
        </>
      )}
    </QueryResult>
  );
}
