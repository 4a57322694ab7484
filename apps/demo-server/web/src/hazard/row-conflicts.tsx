// Asks whether each ambiguous row is an edit of a known report or a new report.
import type { RowConflict } from '@fewlabel/hazard-id';
import { Button, Group, Radio, Table, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { ConflictOptions } from '../../../src/hazard/schemas';
import type { Job, JobKind, ProjectDetails } from '../../../src/projects/schemas';
import { useStrings } from '../locales/language';
import { hasRowConflicts } from '../ui/job-status';
import { Hint, Section } from '../ui/section';

const ANSWERS = ['edit', 'new'] as const;
type Answer = (typeof ANSWERS)[number];

/** The project's last job, if it is of this kind and stopped at ambiguous rows. */
export function findConflictingJob({ jobs }: ProjectDetails, kind: JobKind): Job | undefined {
  const job = jobs.at(-1);
  return job?.kind === kind && hasRowConflicts(job) ? job : undefined;
}

function AnswerRadios({
  name,
  value,
  onChange,
}: {
  name: string;
  value?: Answer;
  onChange(answer: Answer): void;
}): ReactNode {
  const strings = useStrings().hazard.conflicts;
  return (
    <Group
      role="radiogroup"
      aria-label={name}
      gap="sm"
      wrap="nowrap"
      style={{ whiteSpace: 'nowrap' }}
    >
      {ANSWERS.map((answer) => (
        <Radio
          key={answer}
          label={strings.answers[answer]}
          checked={value === answer}
          onChange={() => onChange(answer)}
        />
      ))}
    </Group>
  );
}

export function RowConflicts({
  job,
  onSubmit,
}: {
  job: Job;
  onSubmit(options: ConflictOptions): void;
}): ReactNode {
  const strings = useStrings().hazard;
  // The message lists only the first conflicts. `defaultAnswer` also applies to the others.
  const { count, conflicts } = job.errorDetail?.params as {
    count: number;
    conflicts: RowConflict[];
  };
  const [defaultAnswer, setDefaultAnswer] = useState<Answer>();
  const [answers, setAnswers] = useState<ReadonlyMap<number, Answer>>(new Map());
  const listRows = (answer: Answer): number[] =>
    [...answers.keys()].filter((row) => answers.get(row) === answer);
  return (
    <Section title={strings.conflicts.title(count)}>
      <Hint>{strings.conflicts.description}</Hint>
      <Group>
        <Text size="sm" fw={600}>
          {strings.conflicts.allRows}
        </Text>
        <AnswerRadios
          name={strings.conflicts.allRows}
          value={defaultAnswer}
          onChange={(answer) => {
            setDefaultAnswer(answer);
            setAnswers(new Map());
          }}
        />
        <Button
          ml="auto"
          disabled={defaultAnswer === undefined && answers.size < count}
          onClick={() =>
            onSubmit({
              conflicts: defaultAnswer,
              editedRows: listRows('edit'),
              newRows: listRows('new'),
            })
          }
        >
          {strings.conflicts.submit}
        </Button>
      </Group>
      <Table.ScrollContainer minWidth={720} maxHeight={420}>
        <Table stickyHeader>
          <Table.Thead>
            <Table.Tr>
              {strings.conflicts.headers.map((header) => (
                <Table.Th key={header}>{header}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {conflicts.map(({ row, id, reason, excerpt, knownExcerpt }) => (
              <Table.Tr key={row}>
                <Table.Td>
                  {[strings.row(row), id].filter(Boolean).join(' · ')}
                  <Text size="xs" c="dimmed">
                    {strings.conflicts.reasons[reason]}
                  </Text>
                </Table.Td>
                <Table.Td>{excerpt ?? '–'}</Table.Td>
                <Table.Td>{knownExcerpt ?? '–'}</Table.Td>
                <Table.Td w={1}>
                  <AnswerRadios
                    name={strings.row(row)}
                    value={answers.get(row) ?? defaultAnswer}
                    onChange={(answer) => setAnswers(new Map(answers).set(row, answer))}
                  />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      {count > conflicts.length && <Hint>{strings.conflicts.truncated(conflicts.length)}</Hint>}
    </Section>
  );
}
