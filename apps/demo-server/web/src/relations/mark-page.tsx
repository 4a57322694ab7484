// The documents' sentences, in which the user adds a triple by selecting its two names.
import { ActionIcon, Badge, Button, Group, NativeSelect, Paper } from '@mantine/core';
import { TagsInput, Text, TextInput } from '@mantine/core';
import { useDebouncedValue, useWindowEvent } from '@mantine/hooks';
import { IconArrowsExchange } from '@tabler/icons-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import type { Sentences } from '../../../src/relations/graph-schemas';
import { requestJson, useAction, useResource } from '../api';
import { useStrings } from '../locales/language';
import { Hint, Section } from '../ui/section';
import { EmptyState, ErrorAlert, QueryResult } from '../ui/states';
import { LabelInput, PAGE_SIZE, renderSegments, SourceText, splitAtMentions } from './fields';
import { STATUS_COLORS } from './triple-card';
import { formatQuery, listRelations, listUploads, useDecisions } from './workbench';
import type { WorkbenchProps } from './workbench';

type Sentence = Sentences['sentences'][number];

/** A typed name has no offset. */
interface SelectedName {
  readonly name: string;
  readonly offset?: number;
}

const MAX_RELATION_BUTTONS = 12;
/** Letters of the scripts that separate words by spaces, at the start or the end of a text. */
const WORD_START = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]+/u;
const WORD_END = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]+$/u;
const NO_NAMES: readonly SelectedName[] = [{ name: '' }, { name: '' }];

/** The selected text in whole words and without surrounding space, and its offset in `element` in code points. */
function readSelection(element: Element): SelectedName | undefined {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (!range || !element.contains(range.commonAncestorContainer)) return undefined;
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const [text, name] = [range.toString(), range.toString().trim()];
  const prefix = before.toString() + text.slice(0, text.length - text.trimStart().length);
  if (!name) return undefined;
  const suffix = element.textContent.slice(prefix.length + name.length);
  const [start] = (WORD_START.test(name) && WORD_END.exec(prefix)) || [''];
  const [end] = (WORD_END.test(name) && WORD_START.exec(suffix)) || [''];
  return { name: start + name + end, offset: [...prefix].length - [...start].length };
}

function SentenceCard({ workbench, sentence }: WorkbenchProps & { sentence: Sentence }): ReactNode {
  const strings = useStrings().relations;
  const { document: documentId, offset, text, triples, unrelated } = sentence;
  const [names, setNames] = useState(NO_NAMES);
  const [isOpen, setOpen] = useState(false);
  const { decide, error } = useDecisions(workbench);
  const paragraph = useRef<HTMLParagraphElement>(null);
  // The name that the current selection sets, so that extending the selection does not set the other.
  const activeIndex = useRef<number>(undefined);
  const handleSelection = useEffectEvent(() => {
    const selected = paragraph.current && readSelection(paragraph.current);
    activeIndex.current = selected ? (activeIndex.current ?? (names[0].name ? 1 : 0)) : undefined;
    if (!selected) return;
    setNames(names.with(activeIndex.current ?? 0, selected));
    setOpen(true);
  });
  useEffect(() => {
    const listener = (): void => handleSelection();
    document.addEventListener('selectionchange', listener);
    return () => document.removeEventListener('selectionchange', listener);
  }, []);
  useWindowEvent('pointerdown', () => (activeIndex.current = undefined));
  const closeForm = (): void => {
    setNames(NO_NAMES);
    setOpen(false);
  };
  const [head, tail] = names;
  const addTriple = (relation: string): void => {
    getSelection()?.removeAllRanges();
    const mentions = {
      head: head.name,
      headOffset: head.offset,
      tail: tail.name,
      tailOffset: tail.offset,
    };
    decide(
      { action: 'add', relation, document: documentId, sentence: text, offset, ...mentions },
      closeForm,
    );
  };
  const relations = listRelations(workbench);
  const mentions = triples
    .filter(({ status }) => status !== 'rejected')
    .flatMap(({ evidence }) => evidence.filter((item) => item.offset === offset));
  const renderField = (index: number, label: string): ReactNode => (
    <TextInput
      size="xs"
      flex="1 1 100px"
      maw={240}
      label={label}
      maxLength={300}
      value={names[index].name}
      onChange={({ target }) => setNames(names.with(index, { name: target.value }))}
    />
  );
  return (
    <Paper p="md" component="article" className="review-row" aria-current={isOpen}>
      <Text ref={paragraph} lh={1.8}>
        {renderSegments(splitAtMentions(text, mentions))}
      </Text>
      <Group gap={6} mt={4}>
        <SourceText document={documentId} page={sentence.page} />
        {triples.map(({ head, relation, tail, status }, i) => (
          <Badge
            key={i}
            color={STATUS_COLORS[status]}
            td={status === 'rejected' ? 'line-through' : undefined}
          >
            {`${head.name} → ${relation} → ${tail.name}`}
          </Badge>
        ))}
        {unrelated.map(({ h, t }, i) => (
          <Badge key={i} color="dark">{`${h.name} · ${t.name}: ${strings.mark.noRelation}`}</Badge>
        ))}
        <Button
          size="compact-xs"
          variant="subtle"
          ml="auto"
          onClick={isOpen ? closeForm : () => setOpen(true)}
        >
          {isOpen ? strings.mark.close : strings.mark.open}
        </Button>
      </Group>
      {isOpen && (
        <Group gap={6} mt="xs" align="end">
          {renderField(0, strings.mark.head)}
          <ActionIcon
            variant="default"
            aria-label={strings.mark.swap}
            title={strings.mark.swap}
            onClick={() => setNames(names.toReversed())}
          >
            <IconArrowsExchange size={16} />
          </ActionIcon>
          {renderField(1, strings.mark.tail)}
        </Group>
      )}
      {isOpen && head.name.trim() && tail.name.trim() && (
        <Group gap={6} mt="xs">
          {relations.slice(0, MAX_RELATION_BUTTONS).map((relation) => (
            <Button key={relation} size="xs" variant="light" onClick={() => addTriple(relation)}>
              {relation}
            </Button>
          ))}
          <Button size="xs" variant="default" onClick={() => addTriple('NA')}>
            {strings.mark.noRelation}
          </Button>
          <LabelInput label={strings.mark.otherRelation} labels={relations} onSubmit={addTriple} />
        </Group>
      )}
      <ErrorAlert error={isOpen ? error : undefined} />
    </Paper>
  );
}

export function MarkPage({ workbench }: WorkbenchProps): ReactNode {
  const common = useStrings();
  const strings = common.relations.mark;
  const { project, graph, graphPath, revision } = workbench;
  const [filters, setFilters] = useState({ upload: '', search: '', offset: 0 });
  const [search] = useDebouncedValue(filters.search, 300);
  const { offset } = filters;
  const query = formatQuery({ ...filters, search });
  const result = useResource<Sentences>(`${graphPath}/sentences?${query}`, revision);
  const decisions = useDecisions(workbench);
  const declare = useAction(
    (relations: string[]) => requestJson('PUT', `${graphPath}/relations`, { relations }),
    'relations',
  );
  const renderPageButton = (label: string, step: number, isEnabled: boolean): ReactNode => (
    <Button
      variant="default"
      disabled={!isEnabled}
      onClick={() => {
        setFilters({ ...filters, offset: offset + step * PAGE_SIZE });
        scrollTo(0, 0);
      }}
    >
      {label}
    </Button>
  );
  return (
    <>
      <Section>
        <TagsInput
          label={strings.relations}
          description={strings.relationsDescription}
          splitChars={[',', '，', '、', ';', '；', '\n']}
          value={declare.isPending ? declare.variables : [...graph.declaredRelations]}
          onChange={(relations) => declare.mutate(relations)}
        />
        <ErrorAlert error={declare.error ?? decisions.error} />
        <Group gap="xs" align="end">
          <NativeSelect
            maw={260}
            label={strings.document}
            data={[
              { value: '', label: strings.allDocuments },
              ...listUploads(project, 'text').map(({ id, name }) => ({ value: id, label: name })),
            ]}
            value={filters.upload}
            onChange={({ target }) => setFilters({ ...filters, upload: target.value, offset: 0 })}
          />
          <TextInput
            flex="1 1 160px"
            label={common.relations.search}
            maxLength={1000}
            value={filters.search}
            onChange={({ target }) => setFilters({ ...filters, search: target.value, offset: 0 })}
          />
          <Button variant="default" disabled={!decisions.canUndo} onClick={() => decisions.undo()}>
            {common.undo}
          </Button>
        </Group>
        <Hint>{strings.description}</Hint>
      </Section>
      <QueryResult query={result}>
        {({ sentences, hasMore }) => (
          <>
            {sentences.length === 0 && <EmptyState title={strings.noSentences} />}
            {sentences.map((sentence) => (
              <SentenceCard
                key={`${sentence.offset} ${sentence.document}`}
                {...{ workbench, sentence }}
              />
            ))}
            <Group justify="center">
              {renderPageButton(strings.previous, -1, offset > 0)}
              {renderPageButton(strings.next, 1, hasMore)}
            </Group>
          </>
        )}
      </QueryResult>
    </>
  );
}
