// Saves a file from the server, in a format of the user's choice.
import { Button, Menu, Modal } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { parse } from 'content-disposition';
import type { ReactNode } from 'react';
import { sendRequest } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert } from './states';

const FORMATS = {
  html: 'HTML (.html)',
  xlsx: 'Excel (.xlsx)',
  csv: 'CSV (.csv)',
  jsonl: 'JSON Lines (.jsonl)',
  json: 'ActivityNet (.json)',
  ttl: 'Turtle (.ttl)',
  tsv: 'TSV (.tsv)',
};

/** Uses fetch, since a plain link can show neither a pending state nor an error. */
export async function downloadFile(path: string): Promise<void> {
  const response = await sendRequest('GET', path);
  const link = document.createElement('a');
  link.download = parse(response.headers.get('content-disposition') ?? '').parameters.filename;
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  URL.revokeObjectURL(link.href);
}

export function DownloadMenu({
  path,
  formats,
  label,
  query,
}: {
  path: string;
  query?: Record<string, string>;
  formats: (keyof typeof FORMATS)[];
  label?: string;
}): ReactNode {
  const strings = useStrings();
  const download = useMutation({ mutationFn: downloadFile });
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button
            variant="default"
            leftSection={<IconDownload size={16} />}
            loading={download.isPending}
          >
            {label ?? strings.download}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {formats.map((format) => (
            <Menu.Item
              key={format}
              onClick={() =>
                download.mutate(`${path}?${new URLSearchParams({ ...query, format })}`)
              }
            >
              {FORMATS[format]}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Modal
        opened={download.isError}
        onClose={download.reset}
        closeButtonProps={{ 'aria-label': strings.cancel }}
      >
        <ErrorAlert error={download.error} />
      </Modal>
    </>
  );
}
