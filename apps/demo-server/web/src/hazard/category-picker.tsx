// A report's ranked categories, selected with the mouse or the keyboard.
import { findSimilarNames } from '@fewlabel/hazard-id/similar-names';
import {
  Button,
  Checkbox,
  Group,
  Kbd,
  Progress,
  Stack,
  Text,
  TextInput,
  UnstyledButton,
} from '@mantine/core';
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Report } from '../../../src/hazard/schemas';
import { formatPercent } from '../format';
import { useStrings } from '../locales/language';
import { ignoreDoubleClick } from '../ui/events';
import { Hint, Section } from '../ui/section';
import { FOCUS_KEY, useShortcuts } from './shortcuts';

const MAX_NUMBERED_LABELS = 9;
const MAX_SUGGESTIONS = 8;

interface Suggestion {
  readonly label: string;
  readonly kind: 'match' | 'similar' | 'new';
}

/** The known labels that equal, start with or contain `query`, in that order, then its near matches, and then `query` as a new label. */
function listSuggestions(query: string, knownLabels: readonly string[]): Suggestion[] {
  const normalizeText = (text: string): string => text.normalize('NFKC').toLowerCase().trim();
  const normalized = normalizeText(query);
  if (!normalized) return [];
  const getRank = (label: string): number =>
    normalizeText(label) === normalized ? 0 : normalizeText(label).startsWith(normalized) ? 1 : 2;
  const matches = knownLabels
    .filter((label) => normalizeText(label).includes(normalized))
    .toSorted((a, b) => getRank(a) - getRank(b))
    .slice(0, MAX_SUGGESTIONS);
  const suggestions = matches.map((label): Suggestion => ({ label, kind: 'match' }));
  if (matches.length > 0 && getRank(matches[0]) === 0) return suggestions;
  const similar = findSimilarNames(query.trim(), knownLabels)
    .filter((label) => !matches.includes(label))
    .slice(0, MAX_SUGGESTIONS - matches.length)
    .map((label): Suggestion => ({ label, kind: 'similar' }));
  return [...suggestions, ...similar, { label: query.trim(), kind: 'new' }];
}

interface Props {
  report: Report;
  isMultiLabel: boolean;
  isBusy: boolean;
  onSubmit(labels: readonly string[]): void;
}

/**
 * In single-label mode, selecting a category submits it. In multi-label mode it toggles, and Enter
 * submits. The component stays mounted between reports, so that text typed during a save is retained.
 */
export function CategoryPicker({ report, isMultiLabel, isBusy, onSubmit }: Props): ReactNode {
  const strings = useStrings().hazard;
  const { ranking } = report.prediction;
  const labels = report.labels.length > 0 ? report.labels : report.prediction.labels;
  const [selection, setSelection] = useState({ key: report.key, labels });
  const selected = selection.key === report.key ? selection.labels : labels;
  const [{ query, activeIndex }, setSearch] = useState({ query: '', activeIndex: 0 });
  const [list, input, listboxId] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLInputElement>(null),
    useId(),
  ];
  const closeSearch = (): void => {
    setSearch({ query: '', activeIndex: 0 });
    list.current?.focus({ preventScroll: true });
  };
  useEffect(() => {
    if (document.activeElement !== input.current) closeSearch();
  }, [report]);

  const numbered = ranking.slice(0, MAX_NUMBERED_LABELS);
  const isReordered = ranking.some(({ probability }) => probability > ranking[0].probability);
  const unnumbered = selected.filter((label) => !numbered.some((ranked) => ranked.label === label));
  const suggestions = listSuggestions(query, [
    ...new Set([...ranking.map(({ label }) => label), ...selected]),
  ]);
  const typedLabel = (suggestions.at(activeIndex) ?? suggestions.at(0))?.label;
  const addLabel = (label: string): string[] => [
    ...new Set([...(isMultiLabel ? selected : []), label]),
  ];
  const submitLabels = (submitted: readonly string[]): void => {
    if (isBusy || submitted.length === 0) return;
    closeSearch();
    setSelection({ key: report.key, labels: submitted });
    onSubmit(submitted);
  };
  const selectLabels = (next: readonly string[]): void => {
    if (isBusy) return;
    if (!isMultiLabel) return submitLabels(next);
    closeSearch();
    setSelection({ key: report.key, labels: next });
  };
  const toggleLabel = (label: string): void =>
    selectLabels(
      isMultiLabel && selected.includes(label)
        ? selected.filter((other) => other !== label)
        : addLabel(label),
    );
  const acceptLabels = (): void =>
    submitLabels(typedLabel === undefined ? selected : addLabel(typedLabel));
  useShortcuts(
    {
      Enter: acceptLabels,
      [FOCUS_KEY]: () => input.current?.focus(),
      ...Object.fromEntries(numbered.map(({ label }, i) => [i + 1, () => toggleLabel(label)])),
    },
    isBusy,
  );
  const handleInputKey = (event: KeyboardEvent): void => {
    // During composition, these keys belong to the input method. Safari reports it only by keyCode.
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Escape') closeSearch();
    else if (typedLabel === undefined) return;
    else if (event.key === 'Enter') selectLabels(addLabel(typedLabel));
    else if (step)
      setSearch({
        query,
        activeIndex: (activeIndex + step + suggestions.length) % suggestions.length,
      });
    else return;
    event.preventDefault();
  };

  const renderOption = (
    { label, probability }: { label: string; probability?: number },
    i: number,
  ): ReactNode => {
    const isSelected = selected.includes(label) && (isMultiLabel || typedLabel === undefined);
    return (
      <UnstyledButton
        key={label}
        className="choice"
        px={8}
        aria-pressed={isSelected}
        onClick={ignoreDoubleClick(() => toggleLabel(label))}
      >
        <Group gap="xs" wrap="nowrap">
          {i < numbered.length && <Kbd size="xs">{i + 1}</Kbd>}
          {isMultiLabel && <Checkbox.Indicator size="xs" checked={isSelected} />}
          <Text size="sm" flex={1} miw={0} fw={isSelected ? 600 : 400}>
            {label}
          </Text>
          {probability !== undefined && (
            <Text size="sm" c="dimmed">
              {formatPercent(probability)}
            </Text>
          )}
        </Group>
        <Progress size="xs" mt={6} aria-hidden value={100 * (probability ?? 0)} />
      </UnstyledButton>
    );
  };
  return (
    <Section title={strings.category}>
      <Stack
        ref={list}
        gap={2}
        tabIndex={-1}
        role="group"
        aria-label={strings.category}
        style={{ outline: 'none' }}
      >
        {[...numbered, ...unnumbered.map((label) => ({ label }))].map(renderOption)}
      </Stack>
      {isMultiLabel ? (
        <Hint>{strings.thresholds}</Hint>
      ) : (
        isReordered && (
          <Text size="xs" c="dimmed">
            {strings.rareFirst}
          </Text>
        )
      )}
      <TextInput
        ref={input}
        role="combobox"
        aria-label={strings.other}
        aria-expanded={suggestions.length > 0}
        aria-controls={listboxId}
        aria-activedescendant={typedLabel && `${listboxId}-${activeIndex}`}
        autoComplete="off"
        placeholder={strings.other}
        maxLength={255}
        value={query}
        onChange={({ target }) => setSearch({ query: target.value, activeIndex: 0 })}
        onKeyDown={handleInputKey}
      />
      {suggestions.length > 0 && (
        <Stack id={listboxId} role="listbox" aria-label={strings.other} gap={2}>
          {suggestions.map(({ label, kind }, i) => (
            <UnstyledButton
              key={label}
              id={`${listboxId}-${i}`}
              className="choice"
              role="option"
              fz="sm"
              tabIndex={-1}
              aria-selected={label === typedLabel}
              onClick={ignoreDoubleClick(() => selectLabels(addLabel(label)))}
            >
              {
                {
                  match: label,
                  similar: strings.didYouMean(label),
                  new: strings.createCategory(label),
                }[kind]
              }
            </UnstyledButton>
          ))}
        </Stack>
      )}
      <Button
        loading={isBusy}
        disabled={selected.length === 0 && typedLabel === undefined}
        onClick={ignoreDoubleClick(acceptLabels)}
      >
        {strings.accept}
      </Button>
    </Section>
  );
}
