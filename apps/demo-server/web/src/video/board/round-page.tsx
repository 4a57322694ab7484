// A round without an uploaded recording: a live one, or one that has no footage.
import { Button, Grid, NativeSelect, Stack } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import { Redirect, useLocation } from 'wouter';
import type { ProjectDetails, Upload } from '../../../../src/projects/schemas';
import type { RoundDetails } from '../../../../src/video/round-schemas';
import { isBusy, requestJson, useAction, useResource } from '../../api';
import { useStrings } from '../../locales/language';
import { Hint, Section } from '../../ui/section';
import { EmptyState, ErrorAlert, QueryResult } from '../../ui/states';
import { getRoundPath, RoundHeading, RoundPanel } from '../round-panel';

function LiveRound({
  project,
  round,
}: {
  project: ProjectDetails;
  round: RoundDetails;
}): ReactNode {
  const [strings, [, navigate]] = [useStrings().video, useLocation()];
  const path = `/video/${project.id}/rounds/${round.key}`;
  const client = useQueryClient();
  const video = useRef<HTMLVideoElement>(null);
  const [{ camera, time }, setPosition] = useState({
    camera: round.footage.at(0)?.camera,
    time: 0,
  });
  const [failedCamera, setFailedCamera] = useState<string>();
  const importFootage = useAction(async () => {
    const [upload] = await requestJson<Upload[]>('POST', `${path}/import`);
    await requestJson('POST', `/video/${project.id}/detect`);
    await client.invalidateQueries({ queryKey: ['project'] });
    navigate(`/video/${project.id}/${upload.id}`);
  });
  const seekTo = (seconds: number, target = camera): void => {
    const offset = round.footage.find((item) => item.camera === target)?.offset ?? 0;
    const videoTime = Math.max(0, seconds - offset);
    setPosition({ camera: target, time: videoTime });
    if (video.current && target === camera) video.current.currentTime = videoTime;
  };
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 8.5 }}>
        <Stack gap="sm">
          {round.footage.length > 1 && (
            <NativeSelect
              aria-label={strings.site.camera}
              value={camera}
              data={round.footage.map((item) => item.camera)}
              onChange={({ target }) => seekTo(0, target.value)}
            />
          )}
          {camera === undefined ? (
            <EmptyState
              title={strings.live.noFootage}
              description={strings.live.noFootageDescription}
            />
          ) : (
            <>
              <div className="video-frame">
                <video
                  ref={video}
                  src={`/api${path}/media?${new URLSearchParams({ camera })}`}
                  controls
                  playsInline
                  aria-label={round.id}
                  onLoadedMetadata={({ currentTarget }) => (currentTarget.currentTime = time)}
                  onError={() => setFailedCamera(camera)}
                />
              </div>
              <ErrorAlert error={camera === failedCamera ? strings.live.cannotPlay : undefined} />
              <Section>
                <Hint>{strings.live.importDescription}</Hint>
                <Button
                  mr="auto"
                  variant="light"
                  disabled={isBusy(project)}
                  loading={importFootage.isPending}
                  onClick={() => importFootage.mutate()}
                >
                  {strings.live.import}
                </Button>
                <ErrorAlert error={importFootage.error} />
              </Section>
            </>
          )}
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 3.5 }}>
        <RoundPanel project={project} round={round} onSeek={seekTo} />
      </Grid.Col>
    </Grid>
  );
}

export function RoundPage({
  project,
  roundKey,
}: {
  project: ProjectDetails;
  roundKey: string;
}): ReactNode {
  return (
    <QueryResult query={useResource<RoundDetails>(`/video/${project.id}/rounds/${roundKey}`)}>
      {(round) =>
        round.recordings.length > 0 ? (
          <Redirect replace href={getRoundPath(project.id, round)} />
        ) : (
          <>
            <RoundHeading project={project.id} round={round} />
            <LiveRound project={project} round={round} />
          </>
        )
      }
    </QueryResult>
  );
}
