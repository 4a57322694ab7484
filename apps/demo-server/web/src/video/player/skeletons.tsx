// The poses that the model saw, drawn over the video.
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode, type RefObject } from 'react';
import type { Poses } from '../../../../src/video/schemas';
import { requestJson } from '../../api';
import { useStrings } from '../../locales/language';
import type { FrameSize } from './video-frame';

const WINDOW_SECONDS = 60;
/** Poses are sampled five times a second, so a person without a sample this near is not in view. */
const MAX_SAMPLE_DISTANCE_SECONDS = 0.21;
const MIN_VISIBILITY = 0.5;

/** Fetches the poses in the minute around `time`, of the full frame or of the crop of `zone`. */
export function usePoses(
  path: string,
  time: number,
  isEnabled: boolean,
  zone?: string,
): UseQueryResult<Poses> {
  const from = WINDOW_SECONDS * Math.floor(time / WINDOW_SECONDS);
  const query = new URLSearchParams({
    from: String(from),
    to: String(from + WINDOW_SECONDS + 1),
    ...(zone && { zone }),
  });
  return useQuery({
    queryKey: [path, 'poses', String(query)],
    queryFn: () => requestJson<Poses>('GET', `${path}/poses?${query}`),
    enabled: isEnabled,
    placeholderData: keepPreviousData,
    // A correction invalidates every query, and does not change the poses.
    staleTime: 'static',
    gcTime: 0,
  });
}

export function Skeletons({
  poses: { people, edges },
  video,
  size: [width, height],
}: {
  poses: Poses;
  video: RefObject<HTMLVideoElement | null>;
  size: FrameSize;
}): ReactNode {
  const strings = useStrings().video.player;
  // The timeupdate event is too infrequent to follow a moving person.
  const [time, setTime] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTime(video.current?.currentTime ?? 0), 50);
    return () => clearInterval(timer);
  }, []);
  const getDistance = (sample: { time: number }): number => Math.abs(sample.time - time);
  return people.map((samples, i) => {
    const [nearest] = samples
      .filter((sample) => getDistance(sample) <= MAX_SAMPLE_DISTANCE_SECONDS)
      .sort((a, b) => getDistance(a) - getDistance(b));
    return (
      nearest && (
        <g key={i} className="skeleton" role="img" aria-label={strings.skeleton}>
          {edges.map((edge) => {
            const [[x1, y1, first], [x2, y2, second]] = edge.map((joint) => nearest.joints[joint]);
            return (
              <line
                key={edge.join()}
                x1={x1 * width}
                y1={y1 * height}
                x2={x2 * width}
                y2={y2 * height}
                opacity={Math.min(first, second) < MIN_VISIBILITY ? 0.35 : 1}
              />
            );
          })}
        </g>
      )
    );
  });
}
