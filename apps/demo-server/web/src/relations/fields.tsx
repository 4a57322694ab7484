// The inputs and text displays that several relation pages use.
import { Autocomplete, Group, Kbd, Mark, NumberInput, Pagination, Text } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode, type Ref } from 'react';
import type { Triple } from '../../../src/relations/graph-schemas';
import { useStrings } from '../locales/language';

export const [HEAD_COLOR, TAIL_COLOR] = ['indigo.1', 'orange.2'];
export const PAGE_SIZE = 20;

type Evidence = Triple['evidence'][number];

/** A percentage field whose value is a fraction. If it is empty, a threshold is the model's own. */
export function ConfidenceInput({
  value,
  onChange,
  isThreshold,
}: {
  value?: number;
  onChange(value?: number): void;
  isThreshold?: boolean;
}): ReactNode {
  const strings = useStrings().relations;
  return (
    <NumberInput
      w={175}
      label={strings.minConfidence}
      placeholder={isThreshold ? strings.modelThreshold : '0%'}
      suffix="%"
      min={1}
      max={100}
      step={5}
      allowDecimal={false}
      allowNegative={false}
      value={value === undefined ? '' : Math.round(100 * value)}
      onChange={(percent) => onChange(Math.min(1, Number(percent) / 100) || undefined)}
    />
  );
}

/** Submits a listed label when it is chosen, and any typed label on Enter. */
export function LabelInput({
  label,
  labels,
  onSubmit,
  ref,
}: {
  label: string;
  labels: readonly string[];
  onSubmit(label: string): void;
  ref?: Ref<HTMLInputElement>;
}): ReactNode {
  const [resetCount, setResetCount] = useState(0);
  const submitLabel = (value: string): void => {
    // A new element drops the focus and the chosen option, so that the shortcuts work again.
    setResetCount(resetCount + 1);
    if (value.trim()) onSubmit(value.trim());
  };
  return (
    <Autocomplete
      key={resetCount}
      ref={ref}
      size="xs"
      w={150}
      aria-label={label}
      placeholder={label}
      maxLength={255}
      data={labels}
      limit={50}
      comboboxProps={{ width: 260, position: 'bottom-end', keepMounted: false }}
      onOptionSubmit={submitLabel}
      onKeyDown={({ key, nativeEvent, currentTarget }) => {
        const hasOption = currentTarget.getAttribute('aria-activedescendant');
        if (key === 'Escape') submitLabel('');
        if (key === 'Enter' && !nativeEvent.isComposing && !hasOption)
          submitLabel(currentTarget.value);
      }}
    />
  );
}

export function renderSegments(
  segments: readonly { text: string; inHead: boolean; inTail: boolean }[],
): ReactNode {
  return segments.map(({ text, inHead, inTail }, i) =>
    inHead || inTail ? (
      <Mark key={i} px={2} color={inHead ? HEAD_COLOR : TAIL_COLOR}>
        {text}
      </Mark>
    ) : (
      text
    ),
  );
}

/** Splits `text` at the ends of the mentions, whose positions are in code points. */
export function splitAtMentions(
  text: string,
  mentions: readonly Pick<Evidence, 'h' | 't'>[],
): { text: string; inHead: boolean; inTail: boolean }[] {
  const characters = [...text];
  const ends = mentions.flatMap(({ h, t }) => [...h.pos, ...t.pos]);
  const boundaries = [...new Set([0, ...ends, characters.length])]
    .filter((end) => end >= 0 && end <= characters.length)
    .sort((a, b) => a - b);
  return boundaries.slice(0, -1).map((start, i) => {
    const isInside = (role: 'h' | 't'): boolean =>
      mentions.some(({ [role]: { pos } }) => pos[0] <= start && start < pos[1]);
    const segment = characters.slice(start, boundaries[i + 1]).join('');
    return { text: segment, inHead: isInside('h'), inTail: isInside('t') };
  });
}

export function SourceText({ document, page }: Pick<Evidence, 'document' | 'page'>): ReactNode {
  const strings = useStrings().relations;
  return (
    <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
      {document}
      {page !== undefined && ` · ${strings.page(page)}`}
    </Text>
  );
}

export function EvidenceText({ evidence }: { evidence: Evidence }): ReactNode {
  return (
    <div>
      <Text lh={1.65}>{renderSegments(splitAtMentions(evidence.text, [evidence]))}</Text>
      <SourceText document={evidence.document} page={evidence.page} />
    </div>
  );
}

export function ShortcutHint({ shortcuts }: { shortcuts: Record<string, string> }): ReactNode {
  return (
    <Group gap="sm" className="shortcut-hint">
      {Object.entries(shortcuts).map(([key, action]) => (
        <Text key={key} size="xs" c="dimmed">
          <Kbd size="xs">{key}</Kbd> {action}
        </Text>
      ))}
    </Group>
  );
}

/** Moves to the last page if decisions have emptied the current one. */
export function PageControl({
  total,
  page,
  onChange,
}: {
  total: number;
  page: number;
  onChange(page: number): void;
}): ReactNode {
  const pageCount = Math.max(1, Math.ceil(total / PAGE_SIZE));
  useEffect(() => {
    if (page > pageCount) onChange(pageCount);
  });
  return (
    <Pagination
      mx="auto"
      size="sm"
      hideWithOnePage
      total={pageCount}
      value={page}
      onChange={(next) => {
        onChange(next);
        scrollTo(0, 0);
      }}
    />
  );
}

/** The row of a list that the shortcuts act on, and the shortcuts that move to another. */
export function useRowCursor(
  rowCount: number,
  listKey: string,
): {
  index: number;
  setIndex(index: number): void;
  shortcuts: Record<string, () => void>;
  list: Ref<HTMLDivElement>;
} {
  const [cursor, setCursor] = useState({ listKey, index: 0 });
  const list = useRef<HTMLDivElement>(null);
  const index = cursor.listKey === listKey ? Math.max(0, Math.min(cursor.index, rowCount - 1)) : 0;
  const setIndex = (next: number): void => setCursor({ listKey, index: next });
  const moveCursor = (step: number): void => {
    const row = list.current?.children[index + step];
    if (row) setIndex(index + step);
    row?.scrollIntoView({ block: 'nearest' });
  };
  return { index, setIndex, list, shortcuts: { j: () => moveCursor(1), k: () => moveCursor(-1) } };
}
