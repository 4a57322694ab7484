// A button that sends DELETE to `path` after a confirmation.
import { ActionIcon, Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { requestJson, useAction } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert } from './states';

export function DeleteButton({
  path,
  label,
  question,
}: {
  path: string;
  label: string;
  question: string;
}): ReactNode {
  const strings = useStrings();
  const [isOpen, { open, close }] = useDisclosure();
  const remove = useAction(() => requestJson('DELETE', path).then(close));
  return (
    <>
      <ActionIcon variant="subtle" color="gray" aria-label={label} title={label} onClick={open}>
        <IconTrash size={18} stroke={1.5} />
      </ActionIcon>
      <Modal opened={isOpen} onClose={close} withCloseButton={false} centered>
        <Stack>
          <Text>{question}</Text>
          <ErrorAlert error={remove.error} />
          <Group justify="end">
            <Button variant="default" onClick={close}>
              {strings.cancel}
            </Button>
            <Button color="red" loading={remove.isPending} onClick={() => remove.mutate()}>
              {strings.remove}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
