// The choice of where a new model's categories come from: labelled rows, typed names, a file or clusters.
import { Badge, Group, Radio, Textarea } from '@mantine/core';
import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Taxonomy } from '../../../src/hazard/category-schemas';
import type { ProjectDetails, Upload } from '../../../src/projects/schemas';
import { requestJson } from '../api';
import { useStrings } from '../locales/language';
import { FileDrop } from '../ui/file-drop';
import { Hint } from '../ui/section';
import { QueryResult } from '../ui/states';
import { UploadRow } from '../ui/upload-row';

const SOURCES = ['column', 'names', 'file', 'clusters'] as const;
const MAX_LISTED_CATEGORIES = 60;

export interface SourceChoices {
  readonly source: (typeof SOURCES)[number];
  /** The typed category names, one on each line. */
  readonly names?: string;
  /** The taxonomy of the last training, whose descriptions and parents the typed names retain. */
  readonly taxonomy?: Taxonomy;
}

function findTaxonomyUpload({ uploads }: ProjectDetails): Upload | undefined {
  return uploads.findLast(({ role }) => role === 'taxonomy');
}

function useTaxonomyFile(upload?: Upload): UseQueryResult<Taxonomy> {
  const path = upload && `/hazard/${upload.project}/taxonomies/${upload.id}`;
  return useQuery({
    queryKey: [path],
    queryFn: path ? () => requestJson<Taxonomy>('GET', path) : skipToken,
  });
}

/** The `taxonomy` to train with. It is undefined for the source `column`, and while no category is given. */
export function useTaxonomy(
  project: ProjectDetails,
  { source, names = '', taxonomy }: SourceChoices,
): Taxonomy | undefined {
  const file = useTaxonomyFile(findTaxonomyUpload(project));
  if (source === 'column') return undefined;
  if (source === 'clusters') return [];
  if (source === 'file') return file.isSuccess ? file.data : undefined;
  const typed = new Set(
    names
      .split('\n')
      .map((line) => line.replace(/\s+/g, ' ').trim())
      .filter(Boolean),
  );
  if (typed.size === 0) return undefined;
  return [...typed].map((name) => taxonomy?.find((entry) => entry.name === name) ?? { name });
}

function TaxonomyFile({ project }: { project: ProjectDetails }): ReactNode {
  const strings = useStrings().hazard.source;
  const upload = findTaxonomyUpload(project);
  const query = useTaxonomyFile(upload);
  if (!upload) return <FileDrop project={project.id} role="taxonomy" title={strings.drop} />;
  return (
    <>
      <UploadRow upload={upload} />
      <QueryResult query={query}>
        {(entries) => (
          <Group gap={6}>
            {entries.slice(0, MAX_LISTED_CATEGORIES).map(({ name, parent, description }) => (
              <Badge key={name} title={description}>
                {parent ? `${parent} › ${name}` : name}
              </Badge>
            ))}
            {entries.length > MAX_LISTED_CATEGORIES && `+${entries.length - MAX_LISTED_CATEGORIES}`}
          </Group>
        )}
      </QueryResult>
    </>
  );
}

export function CategorySource({
  project,
  choices: { source, names = '' },
  onSelect,
  onType,
}: {
  project: ProjectDetails;
  choices: SourceChoices;
  onSelect(source: SourceChoices['source']): void;
  onType(names: string): void;
}): ReactNode {
  const strings = useStrings().hazard.source;
  return (
    <>
      <Radio.Group label={strings.title} value={source} onChange={onSelect}>
        <Group mt={6} style={{ rowGap: 8 }}>
          {SOURCES.map((value) => (
            <Radio key={value} value={value} label={strings.options[value]} />
          ))}
        </Group>
      </Radio.Group>
      <Hint>{strings.descriptions[source]}</Hint>
      {source === 'names' && (
        <Textarea
          autosize
          minRows={3}
          maxRows={12}
          label={strings.names}
          placeholder={strings.namesPlaceholder}
          value={names}
          onChange={({ target }) => onType(target.value)}
        />
      )}
      {source === 'file' && <TaxonomyFile project={project} />}
    </>
  );
}
