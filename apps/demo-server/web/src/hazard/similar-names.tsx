// Offers the existing category names that are near a typed one.
import { findSimilarNames } from '@fewlabel/hazard-id/similar-names';
import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useStrings } from '../locales/language';

const MAX_OFFERED_NAMES = 3;

/** The one of `names` that equals `name`, apart from case, character width and surrounding space. */
export function findEqualName(name: string, names: readonly string[]): string | undefined {
  const normalizeName = (text: string): string => text.normalize('NFKC').toLowerCase().trim();
  return names.find((other) => normalizeName(other) === normalizeName(name));
}

export function listSimilarNames(name: string, names: readonly string[]): string[] {
  if (name.trim() === '' || findEqualName(name, names) !== undefined) return [];
  return findSimilarNames(name.trim(), names).slice(0, MAX_OFFERED_NAMES);
}

export function SimilarNames({
  name,
  names,
  onSelect,
}: {
  name: string;
  names: readonly string[];
  onSelect(name: string): void;
}): ReactNode {
  const strings = useStrings().hazard;
  const similar = listSimilarNames(name, names);
  if (similar.length === 0) return null;
  return (
    <Group gap="xs">
      {similar.map((other) => (
        <Button
          key={other}
          size="compact-sm"
          variant="light"
          maw="100%"
          onClick={() => onSelect(other)}
        >
          {strings.didYouMean(other)}
        </Button>
      ))}
    </Group>
  );
}
