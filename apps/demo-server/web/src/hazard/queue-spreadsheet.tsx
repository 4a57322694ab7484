// Downloads the front of the queue as a spreadsheet, and adds the filled-in file as a table.
import { Group, NativeSelect, SimpleGrid } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Upload } from '../../../src/projects/schemas';
import { requestJson } from '../api';
import { useStrings } from '../locales/language';
import { DownloadMenu } from '../ui/download-menu';
import { FileDrop } from '../ui/file-drop';
import { Hint, Section } from '../ui/section';

const REPORT_COUNTS = ['20', '50', '100', '200', '500'];

export function QueueSpreadsheet({ project }: { project: string }): ReactNode {
  const [strings, [, navigate]] = [useStrings().hazard.spreadsheet, useLocation()];
  const [count, setCount] = useState('50');
  const path = `/hazard/${project}`;
  const addTable = async ({ id }: Upload): Promise<void> => {
    await requestJson('POST', `${path}/add`, { table: id });
    navigate(`${path}/reports`);
  };
  return (
    <Section title={strings.title}>
      <Hint>{strings.description}</Hint>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Group align="end">
          <NativeSelect
            label={strings.count}
            data={REPORT_COUNTS}
            value={count}
            onChange={({ target }) => setCount(target.value)}
          />
          <DownloadMenu
            path={`${path}/queue/export`}
            query={{ count }}
            formats={['xlsx', 'csv']}
            label={strings.download}
          />
        </Group>
        <FileDrop project={project} role="table" title={strings.drop} onUploaded={addTable} />
      </SimpleGrid>
    </Section>
  );
}
