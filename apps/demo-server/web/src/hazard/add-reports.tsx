// Adds later tables to a project, and lists the row counts of each.
import { Button, Table } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Addition, ConflictOptions } from '../../../src/hazard/schemas';
import type { ProjectDetails } from '../../../src/projects/schemas';
import { requestJson, isBusy, useAction } from '../api';
import { formatCount } from '../format';
import { DeleteButton } from '../ui/delete-button';
import { FileDrop } from '../ui/file-drop';
import { Section } from '../ui/section';
import { ErrorAlert, Warnings } from '../ui/states';
import { UploadRow } from '../ui/upload-row';
import { useStrings } from '../locales/language';
import { findConflictingJob, RowConflicts } from './row-conflicts';

const COUNTS = ['waiting', 'labelled', 'known', 'corrected'] as const;

export function AddReports({
  project,
  trainingTable,
  additions,
}: {
  project: ProjectDetails;
  trainingTable: string;
  additions: readonly Addition[];
}): ReactNode {
  const strings = useStrings().hazard;
  const add = useAction((body: ConflictOptions & { table: string }) =>
    requestJson('POST', `/hazard/${project.id}/add`, body),
  );
  const used = [trainingTable, ...additions.map(({ table }) => table)];
  const getUploadName = (table: string): string | undefined =>
    project.uploads.find(({ id }) => id === table)?.name;
  const conflictingJob = findConflictingJob(project, 'add');
  const conflictingTable = conflictingJob?.upload;
  return (
    <>
      {conflictingJob && conflictingTable && (
        <RowConflicts
          key={conflictingJob.id}
          job={conflictingJob}
          onSubmit={(options) => add.mutate({ ...options, table: conflictingTable })}
        />
      )}
      <FileDrop
        isTall
        project={project.id}
        role="table"
        title={strings.dropMore}
        description={strings.moreDescription}
        disabled={isBusy(project)}
        onUploaded={({ id }) => add.mutate({ table: id })}
      />
      <ErrorAlert error={add.error} />
      {project.uploads
        .filter(({ id }) => !used.includes(id))
        .map((upload) => (
          <UploadRow key={upload.id} upload={upload} isLocked={isBusy(project)}>
            <Button size="xs" onClick={() => add.mutate({ table: upload.id })}>
              {strings.add}
            </Button>
          </UploadRow>
        ))}
      {additions.length > 0 && (
        <Section
          title={strings.addedTitle}
          aside={
            <Button component={Link} href={`/hazard/${project.id}/review`}>
              {strings.toQueue}
            </Button>
          }
        >
          <Table ta="right">
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{strings.added.file}</Table.Th>
                {COUNTS.map((key) => (
                  <Table.Th key={key} ta="right">
                    {strings.added[key]}
                  </Table.Th>
                ))}
                <Table.Td />
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {additions.toReversed().map((addition, i) => (
                <Table.Tr key={i}>
                  <Table.Td ta="left">{getUploadName(addition.table)}</Table.Td>
                  {COUNTS.map((key) => (
                    <Table.Td key={key}>{formatCount(addition[key])}</Table.Td>
                  ))}
                  <Table.Td w={44}>
                    {i === 0 && (
                      <DeleteButton
                        path={`/hazard/${project.id}/additions/last?table=${addition.table}`}
                        label={strings.removeTable}
                        question={strings.removeTableQuestion}
                      />
                    )}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
          <Warnings messages={additions[additions.length - 1].warningDetails} />
        </Section>
      )}
    </>
  );
}
