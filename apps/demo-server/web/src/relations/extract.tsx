// Tries the model on a text without changing the project's graph, and shows each extraction's triples in the text and as a graph.
import {
  Badge,
  Button,
  Group,
  Mark,
  NativeSelect,
  ScrollArea,
  SimpleGrid,
  Stack,
  Text,
  Textarea,
  Title,
} from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import type { ProjectDetails } from '../../../src/projects/schemas';
import type { Extraction } from '../../../src/relations/schemas';
import { requestJson, isBusy, useAction, useResource } from '../api';
import { useDraft } from '../drafts';
import { formatPercent } from '../format';
import { DeleteButton } from '../ui/delete-button';
import { DownloadMenu } from '../ui/download-menu';
import { Hint, Section } from '../ui/section';
import { EmptyState, QueryResult, ErrorAlert, Warnings } from '../ui/states';
import { useLanguage, useStrings } from '../locales/language';
import { ConfidenceInput } from './fields';
import { GraphCanvas } from './graph-canvas';

interface SelectionProps {
  extraction: Extraction;
  selected?: string;
  onSelect(entity?: string): void;
}

function ExtractionGraph({ extraction, selected, onSelect }: SelectionProps): ReactNode {
  const view = useMemo(() => {
    const { entities, triples } = extraction;
    const findIndex = (id: string): number => entities.findIndex((entity) => entity.id === id);
    return {
      entities,
      triples: triples.map(({ head, relation, tail }) => ({
        head: findIndex(head),
        relation,
        tail: findIndex(tail),
        status: 'unreviewed' as const,
      })),
    };
  }, [extraction]);
  return (
    <GraphCanvas
      view={view}
      height={460}
      selection={selected === undefined ? undefined : { entity: selected }}
      onSelect={(selection) => onSelect(selection?.entity)}
    />
  );
}

function MarkedText({ extraction, selected, onSelect }: SelectionProps): ReactNode {
  const { documents, triples, entities } = extraction;
  const names = new Map(entities.map(({ id, name }) => [id, name]));
  const renderPassage = (
    { pieces, triples: tripleIndices }: Extraction['documents'][number]['passages'][number],
    i: number,
  ): ReactNode => {
    if (tripleIndices.length === 0) {
      const text = pieces[0].text.trim();
      return (
        text && (
          <Text key={i} className="prose" c="dimmed">
            {text}
          </Text>
        )
      );
    }
    return (
      <div key={i}>
        <Text className="prose">
          {pieces.map(({ text, entity }, j) =>
            entity === undefined ? (
              text
            ) : (
              <Mark
                key={j}
                px={3}
                color={entity === selected ? 'orange.2' : 'indigo.1'}
                style={{ cursor: 'pointer' }}
                onClick={() => onSelect(entity)}
              >
                {text}
              </Mark>
            ),
          )}
        </Text>
        <Group gap={6}>
          {tripleIndices.map((index) => {
            const { head, relation, tail, confidence } = triples[index];
            return (
              <Badge
                key={index}
                color="teal"
              >{`${names.get(head)} → ${relation} → ${names.get(tail)} · ${formatPercent(confidence)}`}</Badge>
            );
          })}
        </Group>
      </div>
    );
  };
  return (
    <ScrollArea.Autosize mah={460} type="auto" offsetScrollbars="present">
      <Stack gap="xs">
        {documents.map(({ id, passages }, i) => (
          <Stack key={i} gap="xs">
            {documents.length > 1 && (
              <Text size="xs" fw={600}>
                {id}
              </Text>
            )}
            {passages.map(renderPassage)}
          </Stack>
        ))}
      </Stack>
    </ScrollArea.Autosize>
  );
}

function ExtractionView({ path, jobId }: { path: string; jobId: string }): ReactNode {
  const strings = useStrings().relations.trial;
  const [selected, onSelect] = useState<string>();
  return (
    <QueryResult query={useResource<Extraction>(`${path}/extraction?job=${jobId}`)}>
      {(extraction) =>
        extraction.totalTriples === 0 ? (
          <EmptyState title={strings.noTriples} description={strings.noTriplesDescription} />
        ) : (
          <>
            <Group justify="space-between">
              <Title order={2} size="h4">
                {strings.found(extraction.totalTriples, extraction.sentences)}
              </Title>
              <DownloadMenu
                path={`${path}/graph`}
                query={{ job: jobId }}
                formats={['jsonl', 'ttl', 'tsv']}
              />
            </Group>
            <Warnings
              messages={[
                ...(extraction.warningDetails ?? []),
                extraction.isCut ? strings.truncated : undefined,
              ]}
            />
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              <Section title={strings.markedText}>
                <MarkedText {...{ extraction, selected, onSelect }} />
              </Section>
              <Section title={strings.graph}>
                <ExtractionGraph {...{ extraction, selected, onSelect }} />
              </Section>
            </SimpleGrid>
          </>
        )
      }
    </QueryResult>
  );
}

/** Shows the latest extraction, or the one that the user has selected since that one finished. */
function ExtractionHistory({ project }: { project: ProjectDetails }): ReactNode {
  const [common, [language]] = [useStrings(), useLanguage()];
  const strings = common.relations.trial;
  const path = `/relations/${project.id}`;
  const jobs = project.jobs.filter(({ kind, status }) => kind === 'extract' && status === 'done');
  const [selectedId, setSelectedId] = useDraft<string>(
    `${project.id}/extraction/${jobs.at(-1)?.id}`,
  );
  const job = jobs.find(({ id }) => id === selectedId) ?? jobs.at(-1);
  if (!job) return null;
  const options = jobs.map(({ id, upload, created }, i) => {
    const source = project.uploads.find((file) => file.id === upload)?.name ?? strings.pastedText;
    const time = new Date(created).toLocaleString(language, {
      dateStyle: 'medium',
      timeStyle: 'short',
    });
    return { value: id, label: `${i + 1}. ${source} · ${time}` };
  });
  return (
    <>
      <Group gap="xs" align="end" wrap="nowrap">
        <NativeSelect
          label={strings.extraction}
          data={options.toReversed()}
          value={job.id}
          onChange={({ target }) => setSelectedId(target.value)}
        />
        <DeleteButton
          path={`${path}/extractions/${job.id}`}
          label={strings.deleteExtraction}
          question={strings.deleteExtractionQuestion}
        />
      </Group>
      <ExtractionView key={job.id} path={path} jobId={job.id} />
    </>
  );
}

export function Extract({ project }: { project: ProjectDetails }): ReactNode {
  const strings = useStrings().relations.trial;
  const [text = project.notes.sampleText ?? '', setText] = useDraft<string>(`${project.id}/text`);
  const [minConfidence, setMinConfidence] = useDraft<number>(`${project.id}/confidence`);
  const extract = useAction(() =>
    requestJson('POST', `/relations/${project.id}/extract`, { text, minConfidence }),
  );
  return (
    <>
      <Section>
        <Hint>{strings.description}</Hint>
        <Textarea
          aria-label={strings.text}
          placeholder={strings.paste}
          rows={6}
          maxLength={1_000_000}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Group align="end" justify="end" gap="xs">
          <ConfidenceInput isThreshold value={minConfidence} onChange={setMinConfidence} />
          <Button
            disabled={!text.trim() || isBusy(project)}
            loading={extract.isPending}
            onClick={() => extract.mutate()}
          >
            {strings.extract}
          </Button>
        </Group>
        <ErrorAlert error={extract.error} />
      </Section>
      <ExtractionHistory project={project} />
    </>
  );
}
