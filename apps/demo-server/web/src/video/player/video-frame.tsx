// The video element, with an SVG layer over its frame.
import { useQuery } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode, type RefObject } from 'react';
import type { ProjectDetails, Upload } from '../../../../src/projects/schemas';
import type { Playback } from '../../../../src/video/schemas';
import { isActive, requestJson, useAction } from '../../api';
import { useStrings } from '../../locales/language';
import { JobStatus } from '../../ui/job-status';
import { ErrorAlert, LoadingIndicator } from '../../ui/states';

/** The width and height of the video, in pixels. */
export type FrameSize = readonly [number, number];

/** Plays the original file, unless the browser cannot decode it or would play it out of sync with the timeline. */
export function VideoFrame({
  project,
  upload,
  video,
  time,
  hasControls,
  onTime,
  renderOverlay,
}: {
  project: ProjectDetails;
  upload: Upload;
  video: RefObject<HTMLVideoElement | null>;
  /** Where to start once the video has loaded. */
  time: number;
  hasControls: boolean;
  onTime(seconds: number): void;
  renderOverlay(size: FrameSize): ReactNode;
}): ReactNode {
  const strings = useStrings().video;
  const path = `/video/${project.id}/recordings/${upload.id}`;
  const job = project.jobs.findLast(
    ({ kind, upload: id }) => kind === 'convert' && id === upload.id,
  );
  const isConverted = job?.status === 'done';
  const convert = useAction(() => requestJson('POST', `${path}/convert`));
  const playback = useQuery({
    queryKey: [path, 'playback'],
    queryFn: () => requestJson<Playback>('GET', `${path}/playback`),
    // A correction invalidates every query, and this one probes the file.
    staleTime: 'static',
    gcTime: 0,
  });
  const source = isConverted ? 'converted' : 'original';
  const [failedSource, setFailedSource] = useState<typeof source>();
  const [size, setSize] = useState<FrameSize>();
  const handleError = (): void => setFailedSource(source);
  const needsConversion =
    !isConverted && (failedSource === 'original' || playback.data?.needsConversion === true);
  useEffect(() => {
    if (needsConversion && !(job && isActive(job))) convert.mutate();
  }, [needsConversion]);
  if (needsConversion)
    return (
      <>
        <JobStatus job={job} />
        <ErrorAlert error={convert.error} />
      </>
    );
  if (failedSource === 'converted') return <ErrorAlert error={strings.cannotPlay} />;
  if (!isConverted && !playback.data)
    return playback.error ? <ErrorAlert error={playback.error} /> : <LoadingIndicator />;
  return (
    <div className="video-frame">
      <video
        ref={video}
        src={`/api${path}/media${isConverted ? '?converted' : ''}`}
        controls={hasControls}
        playsInline
        aria-label={upload.name}
        onError={handleError}
        onLoadedMetadata={({ currentTarget }) => {
          const { videoWidth, videoHeight, duration } = currentTarget;
          if (videoWidth === 0 || duration === Infinity) return handleError();
          setSize([videoWidth, videoHeight]);
          currentTarget.currentTime = time;
        }}
        onTimeUpdate={({ currentTarget }) => onTime(currentTarget.currentTime)}
      />
      {size && <svg viewBox={`0 0 ${size.join(' ')}`}>{renderOverlay(size)}</svg>}
    </div>
  );
}
