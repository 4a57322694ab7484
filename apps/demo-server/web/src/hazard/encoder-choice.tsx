// The choice of a pretrained encoder for the narratives, with the size of its download.
import { Checkbox, Stack } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Encoder } from '../../../src/hazard/schemas';
import type { Upload } from '../../../src/projects/schemas';
import { requestJson } from '../api';
import { useStrings } from '../locales/language';
import { ErrorAlert } from '../ui/states';

/** The static encoder for the language of the `text` columns. */
export function useStaticEncoder(table: Upload, text: readonly string[]): UseQueryResult<Encoder> {
  const query = new URLSearchParams(text.map((name) => ['text', name]));
  const path = `/hazard/${table.project}/tables/${table.id}/encoder?${query}`;
  return useQuery({
    queryKey: [path],
    queryFn: () => requestJson<Encoder>('GET', path),
    enabled: text.length > 0,
  });
}

export function EncoderChoice({
  encoder: { data, error },
  sentences,
  embeddings,
  onChange,
}: {
  encoder: UseQueryResult<Encoder>;
  sentences: boolean;
  embeddings: boolean;
  onChange(choice: { sentences: boolean; embeddings: boolean }): void;
}): ReactNode {
  const strings = useStrings().hazard;
  const notice =
    data &&
    (data.megabytes === undefined
      ? strings.encoderConfigured(data.name)
      : strings.encoderDownload(data.name, data.megabytes));
  return (
    <Stack gap="xs">
      <Checkbox
        label={strings.embeddings}
        description={`${strings.embeddingsDescription} ${notice ?? ''}`}
        checked={embeddings}
        onChange={({ target }) => onChange({ embeddings: target.checked, sentences: false })}
      />
      <Checkbox
        label={strings.sentences}
        description={strings.sentencesDescription}
        checked={sentences}
        onChange={({ target }) => onChange({ sentences: target.checked, embeddings: false })}
      />
      {embeddings && <ErrorAlert error={error} />}
    </Stack>
  );
}
