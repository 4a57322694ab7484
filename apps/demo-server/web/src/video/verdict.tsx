// A round's verdict, and the form that overrides it.
import { Badge, Button, Group, Modal, Radio, Stack, Textarea, TextInput } from '@mantine/core';
import { useDisclosure, useLocalStorage } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import type { Round, Verdict } from '../../../src/video/round-schemas';
import { requestJson, useAction } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert } from '../ui/states';

export const VERDICT_COLORS = { pass: 'teal', fail: 'red', missed: 'grape', unknown: 'yellow' };
export const VERDICTS = Object.keys(VERDICT_COLORS) as Verdict[];

export function VerdictBadge({ verdict, size }: { verdict: Verdict; size?: string }): ReactNode {
  return (
    <Badge color={VERDICT_COLORS[verdict]} size={size} miw="max-content">
      {useStrings().video.verdicts[verdict]}
    </Badge>
  );
}

export function RoundBadges({ round, size }: { round: Round; size?: string }): ReactNode {
  const strings = useStrings().video;
  const marks = [
    round.needsReview && strings.needsReview,
    round.override && strings.override.done,
    round.isLive && strings.live.badge,
  ];
  return (
    <Group gap={4} role="status" aria-label={strings.verdict}>
      <VerdictBadge verdict={round.verdict} size={size} />
      {marks.map(
        (mark, i) =>
          mark && (
            <Badge
              key={i}
              variant="outline"
              color={i === 0 ? 'orange.9' : 'gray.7'}
              size={size}
              miw="max-content"
            >
              {mark}
            </Badge>
          ),
      )}
    </Group>
  );
}

function OverrideForm({
  project,
  round,
  onClose,
}: {
  project: string;
  round: Round;
  onClose(): void;
}): ReactNode {
  const { video, save: saveLabel } = useStrings();
  const strings = video.override;
  const [verdict, setVerdict] = useState(round.verdict);
  const [note, setNote] = useState(round.override?.note ?? '');
  const [author, setAuthor] = useLocalStorage({ key: 'author', defaultValue: '' });
  // The override that this form has seen. After a conflict, the next save replaces the other person's.
  const [previous, setPrevious] = useState<number | null | undefined>(round.override?.id ?? null);
  const path = `/video/${project}/rounds/${round.key}/override`;
  const callbacks = { onSuccess: onClose, onError: () => setPrevious(undefined) };
  const save = useAction(() =>
    requestJson('PUT', path, {
      verdict,
      note,
      author: author.trim() || undefined,
      previous: previous === undefined ? (round.override?.id ?? null) : previous,
    }),
  );
  const remove = useAction(() => requestJson('DELETE', path));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(undefined, callbacks);
      }}
    >
      <Stack>
        <Radio.Group
          label={video.verdict}
          value={verdict}
          onChange={(value) => setVerdict(value as Verdict)}
        >
          <Group mt="xs">
            {VERDICTS.map((value) => (
              <Radio key={value} value={value} label={video.verdicts[value]} />
            ))}
          </Group>
        </Radio.Group>
        <Textarea
          label={strings.note}
          required
          rows={3}
          data-autofocus
          value={note}
          onChange={({ target }) => setNote(target.value)}
        />
        <TextInput
          label={strings.author}
          value={author}
          onChange={({ target }) => setAuthor(target.value)}
        />
        <ErrorAlert error={save.error ?? remove.error} />
        <Group justify="end">
          {round.override && (
            <Button
              variant="subtle"
              color="red"
              mr="auto"
              onClick={() => remove.mutate(undefined, { onSuccess: onClose })}
            >
              {strings.remove}
            </Button>
          )}
          <Button type="submit" disabled={note.trim() === ''} loading={save.isPending}>
            {saveLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function OverrideButton({ project, round }: { project: string; round: Round }): ReactNode {
  const { video, cancel } = useStrings();
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" onClick={open}>
        {video.override.open}
      </Button>
      {isOpen && (
        <Modal
          opened
          onClose={close}
          title={video.override.title}
          closeButtonProps={{ 'aria-label': cancel }}
        >
          <OverrideForm project={project} round={round} onClose={close} />
        </Modal>
      )}
    </>
  );
}
