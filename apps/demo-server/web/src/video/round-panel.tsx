// Why a round has its verdict: each step, its evidence, and the moments that would settle it.
import { Anchor, Divider, Group, Text, ThemeIcon, Title } from '@mantine/core';
import { IconArrowLeft, IconCheck, IconQuestionMark, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ProjectDetails } from '../../../src/projects/schemas';
import type { Round } from '../../../src/video/round-schemas';
import { formatClockTime, formatPercent } from '../format';
import { useStrings } from '../locales/language';
import { Hint, Section } from '../ui/section';
import { Warnings } from '../ui/states';
import { useStepFormatter } from './labels';
import { OverrideButton, RoundBadges } from './verdict';

const MAX_LINKS = 12;

type SeekHandler = (seconds: number, camera?: string) => void;
type Observation = Round['findings'][number] | Round['forbidden'][number];

/** The page that shows the round at `seconds` from its start, on `camera` if it has footage. */
export function getRoundPath(
  project: string,
  { key, recordings }: Round,
  seconds = 0,
  camera?: string,
): string {
  const ofCamera = recordings.filter((recording) => recording.camera === camera);
  const candidates = ofCamera.length > 0 ? ofCamera : recordings;
  const recording =
    candidates.find(({ offset, duration }) => seconds < offset + duration) ?? candidates.at(-1);
  if (!recording) return `/video/${project}/${key}`;
  return `/video/${project}/${recording.upload}/${key}/${Math.max(0, seconds - recording.offset).toFixed(2)}`;
}

export function useRoundNameFormatter(): (round: Round) => string {
  return ({ id, camera, start }) => (start ? [camera, start].filter(Boolean).join(' · ') : id);
}

export function RoundHeading({
  project,
  round,
  title,
}: {
  project: string;
  round?: Round;
  title?: string;
}): ReactNode {
  const [strings, formatRoundName] = [useStrings().video, useRoundNameFormatter()];
  const href = `/video/${project}/${round ? `board/${round.start?.slice(0, 10) ?? 'undated'}` : 'recordings'}`;
  return (
    <Group style={{ rowGap: 4 }}>
      <Anchor component={Link} href={href} size="sm">
        <Group gap={4}>
          <IconArrowLeft size={16} />
          {round ? strings.backToBoard : strings.back}
        </Group>
      </Anchor>
      <Title order={2} size="h5" maw="100%">
        {round?.start ? formatRoundName(round) : title}
      </Title>
      {round && <RoundBadges round={round} size="lg" />}
    </Group>
  );
}

export function OverrideNote({ round: { override } }: { round: Round }): ReactNode {
  const strings = useStrings().video;
  return (
    override && (
      <Text size="sm" style={{ whiteSpace: 'pre-line' }}>
        {override.note}{' '}
        <Text span inherit c="dimmed">
          {strings.override.summary(strings.verdicts[override.originalVerdict], override.author)}
        </Text>
      </Text>
    )
  );
}

function SegmentLinks({
  items,
  onSeek,
}: {
  items: readonly { segment: readonly number[]; camera?: string }[];
  onSeek: SeekHandler;
}): ReactNode {
  return (
    <Group gap="xs" style={{ rowGap: 0 }}>
      {items.slice(0, MAX_LINKS).map(({ segment, camera }, i) => (
        <Anchor key={i} component="button" size="sm" onClick={() => onSeek(segment[0], camera)}>
          {segment.map(formatClockTime).join('–')}
        </Anchor>
      ))}
    </Group>
  );
}

/** Returns a function that says why a step is not met, or returns undefined. */
export function useFailureFormatter(): (step: Observation) => string | undefined {
  const strings = useStrings().video;
  return (step) => {
    if ('occurred' in step) return step.occurred ? strings.forbiddenOccurred : undefined;
    return step.shortfall && strings.failureReasons[step.shortfall];
  };
}

function StepResult({
  step,
  isUnknown,
  onSeek,
}: {
  step: Observation;
  isUnknown: boolean;
  onSeek: SeekHandler;
}): ReactNode {
  const strings = useStrings().video;
  const [name, failure] = [useStepFormatter()(step), useFailureFormatter()(step)];
  // Without complete footage, an action that was not seen may still have occurred.
  const isUncertain = isUnknown && ('occurred' in step ? !failure : Boolean(failure));
  const [color, Icon] = isUncertain
    ? ['yellow', IconQuestionMark]
    : failure
      ? ['red', IconX]
      : ['teal', IconCheck];
  return (
    <Group wrap="nowrap" align="start" gap="sm" role="group" aria-label={name}>
      <ThemeIcon size={24} radius="xl" variant="light" color={color}>
        <Icon size={16} />
      </ThemeIcon>
      <div style={{ minWidth: 0 }}>
        <Text fw={600}>{name}</Text>
        {failure && (
          <Text size="sm" c="red.9">
            {failure}
          </Text>
        )}
        <Hint>
          {'required' in step
            ? strings.needs(step.required.count, step.required.seconds)
            : strings.mustNotOccur}
        </Hint>
        {step.evidence.length > 0 && (
          <Hint>{strings.seen(step.evidence.length, step.seconds)}</Hint>
        )}
        <SegmentLinks items={step.evidence} onSeek={onSeek} />
      </div>
    </Group>
  );
}

export function RoundPanel({
  project,
  round,
  upload,
  onSeek,
}: {
  project: ProjectDetails;
  round: Round;
  /** The recording that is being played. */
  upload?: string;
  onSeek: SeekHandler;
}): ReactNode {
  const [strings, formatStep] = [useStrings().video, useStepFormatter()];
  const { findings, forbidden, moments, recordings, probability, inView, unread, models } = round;
  const isUnknown = (round.override?.originalVerdict ?? round.verdict) === 'unknown';
  const index = recordings.findIndex((recording) => recording.upload === upload);
  const firstListed = Math.max(0, Math.min(index - MAX_LINKS / 2, recordings.length - MAX_LINKS));
  return (
    <Section
      title={strings.tabs.checklist}
      aside={<OverrideButton project={project.id} round={round} />}
    >
      <OverrideNote round={round} />
      {[...findings, ...forbidden].map((step, i) => (
        <StepResult key={i} step={step} isUnknown={isUnknown} onSeek={onSeek} />
      ))}
      {round.needsReview && moments.length > 0 && (
        <div>
          <Divider label={strings.moments} labelPosition="left" />
          {moments.slice(0, MAX_LINKS).map(({ label, zone, camera, segment, score }, i) => (
            <Anchor
              key={i}
              component="button"
              display="block"
              size="sm"
              ta="left"
              onClick={() => onSeek(segment[0], camera)}
            >
              {formatStep({ action: label, zone, camera })} {segment.map(formatClockTime).join('–')}{' '}
              · {formatPercent(score)}
            </Anchor>
          ))}
        </div>
      )}
      {inView && (
        <div>
          <Divider label={strings.inView} labelPosition="left" />
          {inView.length === 0 && <Hint>{strings.nobodyInView}</Hint>}
          <SegmentLinks items={inView.map((segment) => ({ segment }))} onSeek={onSeek} />
        </div>
      )}
      {recordings.length > 1 && (
        <div>
          <Divider label={strings.tabs.recordings} labelPosition="left" />
          {recordings.slice(firstListed, firstListed + MAX_LINKS).map(({ upload: id, offset }) => (
            <Anchor
              key={id}
              component={Link}
              href={`/video/${project.id}/${id}/${round.key}/${Math.max(0, -offset)}`}
              display="block"
              size="sm"
              fw={id === upload ? 700 : undefined}
            >
              {project.uploads.find((other) => other.id === id)?.name}
            </Anchor>
          ))}
        </div>
      )}
      <Warnings
        messages={[
          unread.length > 0
            ? strings.noFootage(
                unread
                  .slice(0, 3)
                  .map((segment) => segment.map(formatClockTime).join('–'))
                  .join(', ') + (unread.length > 3 ? '…' : ''),
              )
            : undefined,
          ...round.problemDetails.slice(0, MAX_LINKS),
        ]}
      />
      {probability !== undefined && <Hint>{strings.probability(formatPercent(probability))}</Hint>}
      {models.length > 0 && <Hint>{strings.checkedBy(models.join(', '))}</Hint>}
    </Section>
  );
}
