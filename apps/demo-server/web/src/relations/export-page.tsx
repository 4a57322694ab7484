// Downloads of the project's graph in every format, of its gold rows and of its decisions.
import { Button, Checkbox, Code, Group, SimpleGrid, TextInput } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { ExportQuery, Triples } from '../../../src/relations/graph-schemas';
import { useResource } from '../api';
import { useStrings } from '../locales/language';
import { downloadFile } from '../ui/download-menu';
import { Hint, Section } from '../ui/section';
import { ErrorAlert } from '../ui/states';
import { ConfidenceInput } from './fields';
import { GraphProvenance } from './provenance';
import { formatQuery, type WorkbenchProps } from './workbench';

type Format = ExportQuery['format'];

const NEO4J_COMMAND =
  'neo4j-admin database import full --nodes=./graph.nodes.csv --relationships=./graph.csv --multiline-fields=true';

export function ExportPage({ workbench }: WorkbenchProps): ReactNode {
  const strings = useStrings().relations.export;
  const { graph, graphPath, revision } = workbench;
  const [isAcceptedOnly, setAcceptedOnly] = useState(false);
  const [minConfidence, setMinConfidence] = useState<number>();
  const [baseIri, setBaseIri] = useState('');
  const filter = { minConfidence, statuses: isAcceptedOnly ? 'accepted' : undefined };
  const matches = useResource<Triples>(
    `${graphPath}/triples?${formatQuery({ ...filter, count: 1 })}`,
    revision,
  );
  const download = useMutation({
    mutationFn: (format: Format) => {
      const query = { ...filter, format, baseIri: format === 'ttl' ? baseIri.trim() : undefined };
      return downloadFile(`${graphPath}/export?${formatQuery(query)}`);
    },
  });
  return (
    <>
      <GraphProvenance workbench={workbench} />
      <Section>
        <Group align="end">
          <ConfidenceInput value={minConfidence} onChange={setMinConfidence} />
          <Checkbox
            mb={8}
            label={strings.acceptedOnly}
            checked={isAcceptedOnly}
            onChange={({ target }) => setAcceptedOnly(target.checked)}
          />
        </Group>
        <Hint>{strings.summary(matches.data?.total ?? graph.triples, graph.rejected)}</Hint>
      </Section>
      <ErrorAlert error={download.error} />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {(Object.keys(strings.formats) as Format[]).map((format) => {
          const [name, description] = strings.formats[format];
          const button = (
            <Button
              size="xs"
              variant="light"
              leftSection={<IconDownload size={14} />}
              aria-label={`${strings.download} ${name}`}
              loading={download.isPending && download.variables === format}
              onClick={() => download.mutate(format)}
            >
              {strings.download}
            </Button>
          );
          return (
            <Section key={format} title={name} aside={button}>
              <Hint>{description}</Hint>
              {format === 'neo4j' && <Code>{NEO4J_COMMAND}</Code>}
              {format === 'ttl' && (
                <TextInput
                  size="xs"
                  label={strings.baseIri}
                  placeholder="urn:fewlabel:graph/"
                  value={baseIri}
                  onChange={({ target }) => setBaseIri(target.value)}
                />
              )}
            </Section>
          );
        })}
      </SimpleGrid>
    </>
  );
}
