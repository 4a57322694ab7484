// A day's rounds with their totals, those that need review first.
import {
  Anchor,
  Group,
  NativeSelect,
  Pagination,
  SimpleGrid,
  Text,
  UnstyledButton,
} from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { ProjectDetails } from '../../../../src/projects/schemas';
import type { Board, Round, Verdict } from '../../../../src/video/round-schemas';
import type { Overview } from '../../../../src/video/schemas';
import { getRevision, useResource } from '../../api';
import { useDraft } from '../../drafts';
import { formatClockTime, formatCount } from '../../format';
import { useStrings } from '../../locales/language';
import { DownloadMenu } from '../../ui/download-menu';
import { FileDrop } from '../../ui/file-drop';
import { Hint, Section } from '../../ui/section';
import { EmptyState, QueryResult, Warnings } from '../../ui/states';
import { useStepFormatter } from '../labels';
import { ModelActions } from '../model-actions';
import { getRoundPath, OverrideNote, useFailureFormatter } from '../round-panel';
import { LiveAlerts } from '../site/live-page';
import { OverrideButton, RoundBadges, VERDICT_COLORS, VERDICTS } from '../verdict';
import { DayChart } from './day-chart';

const PAGE_SIZE = 50;
const LIVE_INTERVAL_MS = 3000;

type Filter = 'all' | 'review' | Verdict;

function matchesFilter({ verdict, needsReview }: Round, filter: Filter): boolean {
  return filter === 'all' || filter === verdict || (filter === 'review' && needsReview);
}

function Totals({
  rounds,
  filter,
  onChange,
}: {
  rounds: readonly Round[];
  filter: Filter;
  onChange(filter: Filter): void;
}): ReactNode {
  const { board, needsReview, verdicts } = useStrings().video;
  const names = { all: board.all, review: needsReview, ...verdicts };
  const colors = { all: 'dark', review: 'orange', ...VERDICT_COLORS };
  return (
    <SimpleGrid cols={{ base: 3, sm: 6 }} spacing="xs">
      {(['all', 'review', ...VERDICTS] as const).map((name) => {
        const count = rounds.filter((round) => matchesFilter(round, name)).length;
        return (
          <UnstyledButton
            key={name}
            className="total"
            aria-pressed={name === filter}
            onClick={() => onChange(name)}
          >
            <Text
              span
              display="block"
              fz={24}
              fw={600}
              c={count > 0 ? `${colors[name]}.9` : 'dimmed'}
            >
              {formatCount(count)}
            </Text>{' '}
            <Text span size="sm">
              {names[name]}
            </Text>
          </UnstyledButton>
        );
      })}
    </SimpleGrid>
  );
}

function RoundRow({ project, round }: { project: string; round: Round }): ReactNode {
  const [strings, formatStep, formatFailure] = [
    useStrings().video,
    useStepFormatter(),
    useFailureFormatter(),
  ];
  const { id, start, camera, duration, findings, forbidden, models, unread } = round;
  const failures = [...findings, ...forbidden].flatMap((step) => {
    const failure = formatFailure(step);
    return failure ? strings.stepFailure(formatStep(step), failure) : [];
  });
  return (
    <li className="round-row">
      <div>
        <Anchor component={Link} href={getRoundPath(project, round)} fw={600}>
          {start ? `${start.slice(11)} ${camera ?? ''}` : id}
        </Anchor>
        <Text size="xs" c="dimmed">
          {[formatClockTime(duration), models.length > 0 && strings.modelName(models.join(', '))]
            .filter(Boolean)
            .join(' · ')}
        </Text>
      </div>
      <RoundBadges round={round} />
      <div className="round-reasons">
        <OverrideNote round={round} />
        <Hint>
          {[...(unread.length > 0 ? [strings.board.incompleteFootage] : []), ...failures].join(
            ' · ',
          )}
        </Hint>
      </div>
      <OverrideButton project={project} round={round} />
    </li>
  );
}

function DayBoard({
  project,
  overview,
  board,
}: {
  project: ProjectDetails;
  overview: Overview;
  board: Board & { day: string };
}): ReactNode {
  const [{ video: strings }, [, navigate]] = [useStrings(), useLocation()];
  // Drafts, so that the filters survive a visit to a round.
  const [filter = 'all', setFilter] = useDraft<Filter>(`${project.id}/board-filter`);
  const [requestedCamera = '', setCamera] = useDraft<string>(`${project.id}/board-camera`);
  const [requestedPage, setPage] = useState(1);
  const cameras = [...new Set(board.rounds.flatMap(({ camera }) => camera || []))].sort();
  const camera = cameras.includes(requestedCamera) ? requestedCamera : '';
  const cameraRounds = board.rounds.filter((round) => !camera || round.camera === camera);
  const displayed = cameraRounds.filter((round) => matchesFilter(round, filter));
  const days = board.days.some(({ day }) => day === board.day)
    ? board.days
    : [{ day: board.day, needsReview: 0 }, ...board.days];
  const pageCount = Math.ceil(displayed.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(requestedPage, pageCount));
  return (
    <>
      <Group gap="xs">
        <NativeSelect
          aria-label={strings.board.day}
          value={board.day}
          data={days.map(({ day, needsReview }) => ({
            value: day,
            label: strings.board.dayOption(
              day === 'undated' ? strings.board.undated : day,
              needsReview,
            ),
          }))}
          onChange={({ target }) => navigate(`/video/${project.id}/board/${target.value}`)}
        />
        {cameras.length > 1 && (
          <NativeSelect
            aria-label={strings.site.camera}
            maw="100%"
            value={camera}
            data={[{ value: '', label: strings.board.allCameras }, ...cameras]}
            onChange={({ target }) => setCamera(target.value)}
          />
        )}
        <Group ml="auto">
          <DownloadMenu
            path={`/video/${project.id}/report`}
            query={{ day: board.day }}
            label={strings.board.report}
            formats={['html', 'xlsx', 'csv']}
          />
        </Group>
      </Group>
      <Totals rounds={cameraRounds} filter={filter} onChange={setFilter} />
      <ModelActions
        project={project}
        overview={overview}
        uploads={board.rounds.flatMap(({ recordings }) => recordings.map(({ upload }) => upload))}
      />
      <Section>
        {board.day === 'undated' ? (
          <Hint>{strings.board.undatedDescription}</Hint>
        ) : (
          board.rounds.length > 0 && (
            <DayChart project={project.id} rounds={board.rounds} displayed={new Set(displayed)} />
          )
        )}
        {displayed.length === 0 && <Hint>{strings.board.noMatch}</Hint>}
        <ul className="round-list" aria-label={strings.tabs.board}>
          {displayed.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((round) => (
            <RoundRow key={round.key} project={project.id} round={round} />
          ))}
        </ul>
        <Pagination mx="auto" hideWithOnePage total={pageCount} value={page} onChange={setPage} />
      </Section>
    </>
  );
}

/** Its path is `/video/PROJECT/board`, optionally followed by a day. */
export function BoardPage({
  project,
  overview,
}: {
  project: ProjectDetails;
  overview: Overview;
}): ReactNode {
  const [{ video: strings, tasks }, [location]] = [useStrings(), useLocation()];
  const requestedDay = location.split('/')[4];
  const query = useResource<Board>(
    `/video/${project.id}/rounds${requestedDay ? `?${new URLSearchParams({ day: requestedDay })}` : ''}`,
    getRevision(project, 'train', 'detect'),
    overview.hasCameras ? LIVE_INTERVAL_MS : undefined,
  );
  return (
    <>
      {overview.hasCameras && <LiveAlerts project={project.id} />}
      <QueryResult query={query}>
        {({ day, ...board }) => (
          <>
            <Warnings messages={board.problemDetails} />
            {day ? (
              <DayBoard project={project} overview={overview} board={{ ...board, day }} />
            ) : (
              <>
                <ModelActions project={project} overview={overview} uploads={[]} />
                <EmptyState
                  title={strings.board.empty}
                  description={strings.board.emptyDescription}
                />
              </>
            )}
          </>
        )}
      </QueryResult>
      <FileDrop project={project.id} role="recording" title={tasks.video.drop} />
    </>
  );
}
