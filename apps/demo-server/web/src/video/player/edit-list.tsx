// The edits of a recording, each of which can be undone.
import { Anchor, Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Correction, Edit } from '../../../../src/video/schemas';
import { formatClockTime } from '../../format';
import { useStrings } from '../../locales/language';
import { Section } from '../../ui/section';
import { useStepFormatter } from '../labels';

export function EditList({
  edits,
  onSeek,
  onUndo,
}: {
  edits: readonly Edit[];
  onSeek(seconds: number): void;
  onUndo(id: number): void;
}): ReactNode {
  const [{ undo, video }, formatStep] = [useStrings(), useStepFormatter()];
  if (edits.length === 0) return null;
  const describeCorrection = ({ labels, zone, start, end, time, absent }: Correction): string => {
    const name = labels.map((action) => formatStep({ action, zone })).join(', ');
    const times = [start, end, time].filter((seconds) => seconds !== undefined);
    return `${absent ? video.player.absent(name) : name} ${times.map(formatClockTime).join('–')}`;
  };
  return (
    <Section title={video.player.corrections}>
      {edits.toReversed().map(({ id, corrections }) => (
        <Group key={id} wrap="nowrap" justify="space-between" gap="xs">
          <Anchor
            component="button"
            size="sm"
            ta="left"
            onClick={() => onSeek(corrections.at(-1)?.start ?? corrections[0].time ?? 0)}
          >
            {corrections.map(describeCorrection).join(' → ')}
          </Anchor>
          <Button size="compact-xs" variant="subtle" flex="none" onClick={() => onUndo(id)}>
            {undo}
          </Button>
        </Group>
      ))}
    </Section>
  );
}
