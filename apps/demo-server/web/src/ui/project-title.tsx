// A project's name, with a dialog that renames it.
import { ActionIcon, Button, Group, Modal, Stack, TextInput, Title } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconPencil } from '@tabler/icons-react';
import type { ReactNode, SubmitEvent } from 'react';
import type { Project } from '../../../src/projects/schemas';
import { requestJson, useAction } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert } from './states';

export function ProjectTitle({ project }: { project: Project }): ReactNode {
  const strings = useStrings();
  const [isOpen, { open, close }] = useDisclosure();
  const rename = useAction((name: string) =>
    requestJson('PATCH', `/projects/${project.id}`, { name }),
  );
  const handleSubmit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    rename.mutate(String(new FormData(event.currentTarget).get('name')), { onSuccess: close });
  };
  return (
    <Group gap={6} wrap="nowrap" maw="100%">
      <Title order={1} size="h3" miw={0}>
        {project.name}
      </Title>
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label={strings.renameProject}
        title={strings.renameProject}
        onClick={open}
      >
        <IconPencil size={18} stroke={1.5} />
      </ActionIcon>
      <Modal
        opened={isOpen}
        onClose={close}
        title={strings.renameProject}
        closeButtonProps={{ 'aria-label': strings.cancel }}
      >
        <form onSubmit={handleSubmit}>
          <Stack>
            <TextInput
              data-autofocus
              required
              withAsterisk={false}
              name="name"
              label={strings.projectName}
              maxLength={255}
              defaultValue={project.name}
            />
            <ErrorAlert error={rename.error} />
            <Button type="submit" loading={rename.isPending}>
              {strings.save}
            </Button>
          </Stack>
        </form>
      </Modal>
    </Group>
  );
}
