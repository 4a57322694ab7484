// A video project.
import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Overview } from '../../../src/video/schemas';
import { getRevision, useResource } from '../api';
import { useStrings } from '../locales/language';
import { DownloadMenu } from '../ui/download-menu';
import { ProjectFrame, type PageProps } from '../ui/project-frame';
import { QueryResult } from '../ui/states';
import { BoardPage } from './board/board-page';
import { RoundPage } from './board/round-page';
import { PlayerPage } from './player/player-page';
import { Recordings } from './recordings';
import { ChecklistEditor } from './site/checklist-editor';
import { LivePage } from './site/live-page';
import { ScheduleEditor } from './site/schedule-editor';
import './video.css';

const ROUND_KEY = /^[\da-f]{16}$/;

function VideoTabs({
  project,
  view = '',
  overview,
}: PageProps & { overview: Overview }): ReactNode {
  const { live: liveName, ...names } = useStrings().video.tabs;
  const props = { project, overview };
  const upload = project.uploads.find(({ id, role }) => id === view && role === 'recording');
  const player = upload && <PlayerPage key={upload.id} upload={upload} {...props} />;
  const isPlayerOnBoard = overview.recordings.some(
    (recording) => recording.upload === view && recording.roundVerdicts.length > 0,
  );
  const round = ROUND_KEY.test(view) && <RoundPage key={view} project={project} roundKey={view} />;
  const hasRounds = overview.recordings.some(({ roundVerdicts }) => roundVerdicts.length > 0);
  const detailTab = round || isPlayerOnBoard ? 'board' : player && 'recordings';
  return (
    <ProjectFrame<string>
      project={project}
      view={detailTab ?? view}
      names={overview.hasCameras ? { ...names, live: liveName } : names}
      defaultTab={hasRounds ? 'board' : 'recordings'}
      actions={
        overview.recordings.length > 0 && (
          <Box visibleFrom={view === 'recordings' ? undefined : 'sm'}>
            <DownloadMenu path={`/video/${project.id}/export`} formats={['xlsx', 'csv', 'json']} />
          </Box>
        )
      }
      pages={{
        board: overview.model && (round || player || <BoardPage {...props} />),
        recordings: player ?? <Recordings {...props} />,
        checklist: <ChecklistEditor {...props} />,
        schedule: <ScheduleEditor {...props} />,
        live: overview.model && <LivePage project={project.id} />,
      }}
    />
  );
}

export function VideoProject({ project, view }: PageProps): ReactNode {
  return (
    <QueryResult
      query={useResource<Overview>(`/video/${project.id}`, getRevision(project, 'train', 'detect'))}
    >
      {(overview) => <VideoTabs project={project} view={view} overview={overview} />}
    </QueryResult>
  );
}
