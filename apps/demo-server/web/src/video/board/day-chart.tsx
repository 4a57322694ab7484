// A day's rounds by camera and time.
import { Box, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Round } from '../../../../src/video/round-schemas';
import { formatPercent } from '../../format';
import { useStrings } from '../../locales/language';
import { getRoundPath, useRoundNameFormatter } from '../round-panel';
import { VERDICT_COLORS } from '../verdict';

const [HOUR_SECONDS, MAX_TICKS] = [3600, 5];

/** Seconds since midnight on the server's clock, which may differ from the browser's. */
function getStartSeconds({ start = '' }: Round): number {
  return Date.parse(`1970-01-01T${start.slice(11)}Z`) / 1000;
}

/** `rounds` all have a start. Those that are not in `displayed` are dimmed. */
export function DayChart({
  project,
  rounds,
  displayed,
}: {
  project: string;
  rounds: readonly Round[];
  displayed: ReadonlySet<Round>;
}): ReactNode {
  const [strings, formatRoundName] = [useStrings().video, useRoundNameFormatter()];
  const firstHour = Math.floor(
    rounds.reduce((min, round) => Math.min(min, getStartSeconds(round)), Infinity) / HOUR_SECONDS,
  );
  const lastSecond = rounds.reduce(
    (max, round) => Math.max(max, getStartSeconds(round) + round.duration),
    0,
  );
  const hourCount = Math.floor(lastSecond / HOUR_SECONDS) + 1 - firstHour;
  const step = Math.ceil(hourCount / MAX_TICKS);
  const toPercent = (seconds: number): string =>
    formatPercent(seconds / HOUR_SECONDS / hourCount, 3);
  const cameras = [...Map.groupBy(rounds, ({ camera = '' }) => camera)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  return (
    <Group align="start" wrap="nowrap" gap="xs">
      <Stack gap={4} maw="30%">
        {cameras.map(([camera]) => (
          <Text key={camera} size="sm" lh="24px" truncate title={camera}>
            {camera || strings.site.camera}
          </Text>
        ))}
      </Stack>
      <Stack gap={4} flex={1} miw={0} style={{ overflowX: 'clip' }}>
        {cameras.map(([camera, cameraRounds]) => (
          <div key={camera} className="lane">
            {cameraRounds.map((round) => (
              <Link
                key={round.key}
                href={getRoundPath(project, round)}
                className="round-mark"
                tabIndex={-1}
                aria-hidden
                title={`${formatRoundName(round)} · ${strings.verdicts[round.verdict]}`}
                data-needs-review={round.needsReview || undefined}
                style={{
                  left: `min(${toPercent(getStartSeconds(round) - firstHour * HOUR_SECONDS)}, 100% - 10px)`,
                  width: toPercent(round.duration),
                  opacity: displayed.has(round) ? 1 : 0.2,
                  background: `var(--mantine-color-${VERDICT_COLORS[round.verdict]}-6)`,
                }}
              />
            ))}
          </div>
        ))}
        <Box pos="relative" h={16}>
          {Array.from({ length: Math.floor((0.87 * hourCount) / step) + 1 }, (_, i) => (
            <span key={i} className="tick" style={{ left: toPercent(i * step * HOUR_SECONDS) }}>
              {(firstHour + i * step) % 24}:00
            </span>
          ))}
        </Box>
      </Stack>
    </Group>
  );
}
