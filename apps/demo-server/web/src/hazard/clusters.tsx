// Clusters of the waiting reports, which the user names as categories.
import {
  Badge,
  Button,
  Checkbox,
  Group,
  NativeSelect,
  Paper,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Categories } from '../../../src/hazard/category-schemas';
import type { Cluster } from '../../../src/hazard/schemas';
import { requestJson, useAction } from '../api';
import { useStrings } from '../locales/language';
import { Hint, Section } from '../ui/section';
import { EmptyState, ErrorAlert, QueryResult } from '../ui/states';
import { useReviewer } from './reviewer';
import { findEqualName, SimilarNames } from './similar-names';

const CLUSTER_COUNTS = ['3', '5', '8', '12', '16', '24'];

interface ClusterChoice {
  readonly name: string;
  /** The keys of the typical reports that the user has unticked. */
  readonly excludedKeys: readonly string[];
}

function ClusterCard({
  title,
  cluster: { size, words, reports },
  choice: { name, excludedKeys },
  otherNames,
  onChange,
}: {
  title: string;
  cluster: Cluster;
  choice: ClusterChoice;
  otherNames: readonly string[];
  onChange(choice: ClusterChoice): void;
}): ReactNode {
  const strings = useStrings().hazard.clusters;
  const setName = (value: string): void => onChange({ name: value, excludedKeys });
  const setIncluded = (key: string, isIncluded: boolean): void =>
    onChange({
      name,
      excludedKeys: isIncluded
        ? excludedKeys.filter((other) => other !== key)
        : [...excludedKeys, key],
    });
  return (
    <Paper p="sm" role="group" aria-label={title} miw={0}>
      <Stack gap="xs">
        <Group justify="space-between">
          <Text fw={600}>{title}</Text>
          <Hint>{strings.size(size)}</Hint>
        </Group>
        <Group gap={6}>
          {words.map((word) => (
            <Badge key={word}>{word}</Badge>
          ))}
        </Group>
        <TextInput
          aria-label={strings.name}
          placeholder={strings.name}
          maxLength={255}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <SimilarNames name={name} names={otherNames} onSelect={setName} />
        {reports.map(({ key, excerpt }) => (
          <Checkbox
            key={key}
            size="xs"
            styles={{ label: { fontSize: 13, lineHeight: 1.35, overflowWrap: 'anywhere' } }}
            label={excerpt}
            checked={!excludedKeys.includes(key)}
            onChange={({ target }) => setIncluded(key, target.checked)}
          />
        ))}
      </Stack>
    </Paper>
  );
}

function ClusterForm({
  path,
  clusters,
  knownNames,
}: {
  path: string;
  clusters: readonly Cluster[];
  knownNames: readonly string[];
}): ReactNode {
  const [strings, reviewer, [, navigate]] = [
    useStrings().hazard.clusters,
    useReviewer(),
    useLocation(),
  ];
  const [choices, setChoices] = useState(
    clusters.map((): ClusterChoice => ({ name: '', excludedKeys: [] })),
  );
  const typedNames = choices.map(({ name }) => name.trim());
  const named = clusters.flatMap((cluster, i) => {
    const name = typedNames[i] && findEqualName(typedNames[i], [...knownNames, ...typedNames]);
    return name ? [{ ...cluster, ...choices[i], name }] : [];
  });
  const save = useAction(async () => {
    const added = Map.groupBy(
      named.filter(({ name }) => !knownNames.includes(name)),
      ({ name }) => name,
    );
    const categories = [...added].map(([name, group]) => ({
      name,
      description: group.flatMap(({ words }) => words).join(' '),
    }));
    const reviews = named.flatMap(({ name, reports, excludedKeys }) =>
      reports
        .filter(({ key }) => !excludedKeys.includes(key))
        .map(({ key }) => ({ key, labels: [name] })),
    );
    if (categories.length > 0)
      await requestJson<Categories>('POST', `${path}/categories`, { kind: 'add', categories });
    if (reviews.length > 0)
      await requestJson('POST', `${path}/reviews`, { reviews, keepDecided: true, reviewer });
    navigate(`${path}/review`);
  });
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {clusters.map((cluster, i) => (
          <ClusterCard
            key={i}
            title={strings.cluster(i + 1)}
            cluster={cluster}
            choice={choices[i]}
            otherNames={[...new Set([...knownNames, ...typedNames.toSpliced(i, 1)])].filter(
              Boolean,
            )}
            onChange={(choice) => setChoices(choices.with(i, choice))}
          />
        ))}
      </SimpleGrid>
      <ErrorAlert error={save.error} />
      <Button
        ml="auto"
        pos={named.length > 0 ? 'sticky' : undefined}
        bottom={16}
        disabled={named.length === 0}
        loading={save.isPending}
        onClick={() => save.mutate()}
      >
        {strings.save(named.length)}
      </Button>
    </>
  );
}

export function Clusters({
  path,
  knownNames,
}: {
  path: string;
  knownNames: readonly string[];
}): ReactNode {
  const common = useStrings().hazard;
  const strings = common.clusters;
  const [isOpen, setIsOpen] = useState(knownNames.length === 0);
  const [count, setCount] = useState('8');
  // Static, since a refetch would replace the clusters under the names that the user has typed.
  const query = useQuery({
    queryKey: [path, 'clusters', count],
    queryFn: () => requestJson<Cluster[]>('GET', `${path}/clusters?count=${count}`),
    enabled: isOpen,
    staleTime: 'static',
    gcTime: 0,
  });
  const control = isOpen ? (
    <Group gap="xs">
      <Hint>{strings.count}</Hint>
      <NativeSelect
        aria-label={strings.count}
        data={CLUSTER_COUNTS}
        value={count}
        onChange={({ target }) => setCount(target.value)}
      />
    </Group>
  ) : (
    <Button variant="default" onClick={() => setIsOpen(true)}>
      {strings.find}
    </Button>
  );
  return (
    <Section title={strings.title} aside={control}>
      {isOpen && (
        <>
          <Hint>{strings.description}</Hint>
          <QueryResult query={query}>
            {(clusters) =>
              clusters.length === 0 ? (
                <EmptyState title={common.queueEmpty} />
              ) : (
                <ClusterForm key={count} path={path} clusters={clusters} knownNames={knownNames} />
              )
            }
          </QueryResult>
        </>
      )}
    </Section>
  );
}
