// An uploaded file, with the options for reading it.
import {
  Autocomplete,
  Button,
  Group,
  Modal,
  NativeSelect,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconAdjustments, IconFile } from '@tabler/icons-react';
import type { ReactNode, SubmitEvent } from 'react';
import type { Layout, Upload } from '../../../src/projects/schemas';
import { requestJson, useAction } from '../api';
import { formatFileSize } from '../format';
import { useStrings } from '../locales/language';
import { DeleteButton } from './delete-button';
import { Hint } from './section';
import { ErrorAlert } from './states';

const ENCODINGS = ['utf-8', 'gb18030', 'big5', 'utf-16le', 'windows-1252', 'shift_jis'];

function LayoutForm({
  upload: { project, id, role, layout },
  onSaved,
}: {
  upload: Upload;
  onSaved(): void;
}): ReactNode {
  const strings = useStrings();
  const { parseOptions } = strings;
  const save = useAction((selected: Layout) =>
    requestJson('PUT', `/projects/${project}/uploads/${id}/layout`, selected),
  );
  const getFieldProps = (
    name: keyof Layout,
  ): { name: string; label: string; defaultValue: string } => ({
    name,
    label: parseOptions[name],
    defaultValue: String(layout[name] ?? ''),
  });
  const handleSubmit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const nonEmptyFields = [...new FormData(event.currentTarget)].filter(
      ([, value]) => value !== '',
    );
    const values = Object.fromEntries(
      nonEmptyFields.map(([name, value]) => [name, name === 'headerRow' ? Number(value) : value]),
    );
    save.mutate(values, { onSuccess: onSaved });
  };
  const automatic = { value: '', label: parseOptions.automatic };
  return (
    <form onSubmit={handleSubmit}>
      <Stack>
        <Hint>{parseOptions.description}</Hint>
        <SimpleGrid cols={2}>
          <Autocomplete
            {...getFieldProps('encoding')}
            data={ENCODINGS}
            placeholder="utf-8"
            openOnFocus={false}
          />
          <TextInput {...getFieldProps('sheet')} placeholder={parseOptions.automatic} />
          <NativeSelect {...getFieldProps('delimiter')} data={[automatic, ',', ';', 'tab', '|']} />
          <TextInput
            {...getFieldProps('headerRow')}
            type="number"
            min={1}
            placeholder={parseOptions.automatic}
          />
          {role === 'table' && (
            <>
              <NativeSelect {...getFieldProps('decimalMark')} data={[automatic, '.', ',']} />
              <NativeSelect
                {...getFieldProps('dateOrder')}
                data={[
                  automatic,
                  { value: 'dmy', label: parseOptions.dmy },
                  { value: 'mdy', label: parseOptions.mdy },
                ]}
              />
            </>
          )}
        </SimpleGrid>
        <ErrorAlert error={save.error} />
        <Button type="submit" loading={save.isPending}>
          {strings.save}
        </Button>
      </Stack>
    </form>
  );
}

/** With `isLocked`, the file is in use, and can be neither changed nor deleted. */
export function UploadRow({
  upload,
  isLocked,
  children,
}: {
  upload: Upload;
  isLocked?: boolean;
  children?: ReactNode;
}): ReactNode {
  const strings = useStrings();
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <Group gap="xs">
      <IconFile size={18} stroke={1.5} />
      <Text fw={500} maw="80%">
        {upload.name}
      </Text>
      <Text size="sm" c="dimmed" mr="auto">
        {formatFileSize(upload.bytes)}
      </Text>
      {!isLocked && (
        <>
          <Button
            size="xs"
            variant="subtle"
            leftSection={<IconAdjustments size={16} />}
            onClick={open}
          >
            {strings.parseOptions.title}
          </Button>
          {children}
          <DeleteButton
            path={`/projects/${upload.project}/uploads/${upload.id}`}
            label={strings.remove}
            question={strings.deleteFileQuestion(upload.name)}
          />
        </>
      )}
      <Modal
        opened={isOpen}
        onClose={close}
        title={strings.parseOptions.title}
        closeButtonProps={{ 'aria-label': strings.cancel }}
      >
        <LayoutForm upload={upload} onSaved={close} />
      </Modal>
    </Group>
  );
}
