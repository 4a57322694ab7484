// One recording: the player above its timeline, with the verdict of its round beside it.
import { Button, Grid, Group, Loader, NativeSelect, Stack, Switch } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { IconPolygon } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { ProjectDetails, Upload } from '../../../../src/projects/schemas';
import type { Round } from '../../../../src/video/round-schemas';
import type { Overview, Recording } from '../../../../src/video/schemas';
import { getRevision, requestJson } from '../../api';
import { useStrings } from '../../locales/language';
import { Hint, Section } from '../../ui/section';
import { EmptyState, ErrorAlert, QueryResult, Warnings } from '../../ui/states';
import { ModelActions } from '../model-actions';
import { getRoundPath, RoundHeading, RoundPanel, useRoundNameFormatter } from '../round-panel';
import { EditList } from './edit-list';
import { listLanes } from './lanes';
import { Skeletons, usePoses } from './skeletons';
import { Timeline } from './timeline';
import { useEditor } from './use-editor';
import { usePlayerKeys } from './use-player-keys';
import { VideoFrame } from './video-frame';
import { ZoneCanvas, ZoneForm, ZoneRow, ZoneShape, type ZoneDraft } from './zones';

/** Its path is `/video/PROJECT/UPLOAD`, optionally followed by a round's key and a start time. */
export function PlayerPage({
  project,
  upload,
  overview,
}: {
  project: ProjectDetails;
  upload: Upload;
  overview: Overview;
}): ReactNode {
  const [strings, formatRoundName] = [useStrings().video, useRoundNameFormatter()];
  const [location, navigate] = useLocation();
  const [roundKey, initialTime] = location.split('/').slice(4);
  const video = useRef<HTMLVideoElement>(null);
  const [time, setTime] = useState(Number(initialTime) || 0);
  const hasDetection = overview.recordings.some((recording) => recording.upload === upload.id);
  const path = `/video/${project.id}/recordings/${upload.id}`;
  const detection = useQuery({
    queryKey: [path, getRevision(project, 'train', 'detect')],
    queryFn: () => requestJson<Recording>('GET', path),
    placeholderData: (previous) => previous,
    enabled: hasDetection,
    gcTime: 0,
  });
  const { data: recording } = detection;
  const { duration = 0, rounds = [], cameraZones = [] } = recording ?? {};
  const round: Round | undefined = rounds.find(({ key }) => key === roundKey) ?? rounds[0];
  const lanes = useMemo(
    () => (recording ? listLanes(recording, overview.checklist) : []),
    [recording, overview.checklist],
  );
  const editor = useEditor(path, lanes, duration);
  const [zoneDraft, setZoneDraft] = useState<ZoneDraft>();
  const [showsSkeleton, setShowsSkeleton] = useLocalStorage({
    key: 'skeleton',
    defaultValue: false,
  });
  const [showsZones, setShowsZones] = useLocalStorage({ key: 'zones', defaultValue: true });
  const [requestedPoseZone, setPoseZone] = useState('');
  const poseZone = recording?.zones.find(({ name }) => name === requestedPoseZone)?.name ?? '';
  const poses = usePoses(path, time, showsSkeleton && duration > 0, poseZone);
  const seekTo = (seconds: number): void => {
    const clamped = Math.min(duration, Math.max(0, seconds));
    setTime(clamped);
    if (video.current) video.current.currentTime = clamped;
  };
  const seekInRound = (target: Round, seconds: number, camera?: string): void => {
    const targetPath = getRoundPath(project.id, target, seconds, camera);
    const [, , , targetUpload, , targetTime] = targetPath.split('/');
    if (targetUpload === upload.id) seekTo(Number(targetTime));
    navigate(targetPath, { replace: targetUpload === upload.id });
  };
  usePlayerKeys(
    editor,
    {
      seekTo,
      getTime: () => video.current?.currentTime ?? time,
      toggleSkeleton: () => setShowsSkeleton(!showsSkeleton),
      // `play` rejects if a pause or a new source interrupts it.
      togglePlayback: () =>
        void (video.current?.paused
          ? video.current.play().catch(() => undefined)
          : video.current?.pause()),
    },
    !zoneDraft && duration > 0,
  );
  return (
    <>
      <RoundHeading project={project.id} round={round} title={upload.name} />
      <Grid>
        <Grid.Col span={{ base: 12, md: 8.5 }}>
          <Stack gap="sm">
            <VideoFrame
              {...{ project, upload, video, time }}
              hasControls={!zoneDraft}
              onTime={setTime}
              renderOverlay={(size) => (
                <>
                  {showsZones &&
                    cameraZones
                      .filter(({ id }) => id !== zoneDraft?.id)
                      .map((zone) => <ZoneShape key={zone.id} zone={zone} size={size} />)}
                  {showsSkeleton && poses.data && (
                    <Skeletons poses={poses.data} video={video} size={size} />
                  )}
                  {zoneDraft && (
                    <ZoneCanvas draft={zoneDraft} size={size} onChange={setZoneDraft} />
                  )}
                </>
              )}
            />
            {recording && duration > 0 && (
              <Group gap="md" style={{ rowGap: 8 }}>
                <Switch
                  label={strings.player.skeleton}
                  checked={showsSkeleton}
                  onChange={({ target }) => setShowsSkeleton(target.checked)}
                />
                {showsSkeleton && recording.zones.length > 0 && (
                  <NativeSelect
                    size="xs"
                    aria-label={strings.player.poseSource}
                    value={poseZone}
                    data={[
                      { value: '', label: strings.player.fullFrame },
                      ...recording.zones.map(({ name }) => name),
                    ]}
                    onChange={({ target }) => setPoseZone(target.value)}
                  />
                )}
                {poses.isFetching && <Loader size="xs" />}
                <Switch
                  label={strings.zones.title}
                  checked={showsZones}
                  onChange={({ target }) => setShowsZones(target.checked)}
                />
                <Button
                  size="xs"
                  variant="default"
                  ml="auto"
                  leftSection={<IconPolygon size={16} />}
                  disabled={zoneDraft !== undefined}
                  onClick={() =>
                    setZoneDraft({ name: '', camera: recording.camera || undefined, polygon: [] })
                  }
                >
                  {strings.zones.draw}
                </Button>
              </Group>
            )}
            {showsSkeleton && <ErrorAlert error={poses.error} />}
            {zoneDraft && (
              <ZoneForm project={project.id} draft={zoneDraft} onChange={setZoneDraft} />
            )}
            {recording && duration > 0 && (
              <Timeline recording={recording} editor={editor} time={time} onSeek={seekTo} />
            )}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 3.5 }}>
          {hasDetection ? (
            <QueryResult query={detection}>
              {({ problemDetail, edits }) => (
                <Stack gap="sm">
                  {rounds.length > 1 && (
                    <NativeSelect
                      aria-label={strings.round}
                      value={round?.key}
                      data={rounds.map((other) => ({
                        value: other.key,
                        label: formatRoundName(other),
                      }))}
                      onChange={({ target }) =>
                        seekInRound(rounds[target.selectedIndex], 0, recording?.camera)
                      }
                    />
                  )}
                  {round ? (
                    <RoundPanel
                      project={project}
                      round={round}
                      upload={upload.id}
                      onSeek={(seconds, camera) => seekInRound(round, seconds, camera)}
                    />
                  ) : (
                    <Section>
                      <Hint>
                        {upload.tags ? strings.trainingClipDescription : strings.inNoRound}
                      </Hint>
                    </Section>
                  )}
                  <Warnings
                    messages={round ? [] : [problemDetail, overview.checklistProblemDetail]}
                  />
                  <ModelActions
                    project={project}
                    overview={overview}
                    uploads={round?.recordings.map((item) => item.upload) ?? [upload.id]}
                  />
                  <EditList edits={edits} onSeek={seekTo} onUndo={editor.undoEdit} />
                  {cameraZones.length > 0 && (
                    <Section title={strings.zones.title}>
                      {cameraZones.map((zone) => (
                        <ZoneRow
                          key={zone.id}
                          project={project.id}
                          zone={zone}
                          onEdit={() => setZoneDraft(zone)}
                        />
                      ))}
                    </Section>
                  )}
                </Stack>
              )}
            </QueryResult>
          ) : (
            <EmptyState title={strings.noDetection} description={strings.noDetectionDescription} />
          )}
        </Grid.Col>
      </Grid>
    </>
  );
}
