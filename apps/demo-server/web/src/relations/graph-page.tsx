// The project's graph as a drawing, with the evidence or the entity that the user has clicked.
import { Button, Grid, Paper, Stack } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { GraphView } from '../../../src/relations/graph-schemas';
import { useResource } from '../api';
import { useStrings } from '../locales/language';
import { Hint } from '../ui/section';
import { EmptyState, ErrorAlert, QueryResult } from '../ui/states';
import { EntityPanel } from './entity-panel';
import { GraphCanvas, type Selection } from './graph-canvas';
import { GraphProvenance } from './provenance';
import { TripleDetails } from './triple-card';
import { TripleFilters, useFilters } from './triple-filters';
import { useDecisions, type WorkbenchProps } from './workbench';

export function GraphPage({ workbench }: WorkbenchProps): ReactNode {
  const common = useStrings();
  const strings = common.relations.graph;
  const [, changeFilters, query] = useFilters(workbench);
  const result = useResource<GraphView>(`${workbench.graphPath}/view?${query}`, workbench.revision);
  const [selection, setSelection] = useState<Selection>();
  const { decide, undo, canUndo, error } = useDecisions(workbench);
  const panel = useRef<HTMLElement>(null);
  // On a narrow screen, the panel is below the drawing.
  useEffect(() => {
    if (selection) panel.current?.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
  }, [selection]);
  return (
    <>
      <GraphProvenance workbench={workbench} />
      <TripleFilters workbench={workbench}>
        <Button variant="default" disabled={!canUndo} onClick={() => undo()}>
          {common.undo}
        </Button>
      </TripleFilters>
      <ErrorAlert error={error} />
      <QueryResult query={result}>
        {(view) =>
          view.total === 0 ? (
            <EmptyState title={common.relations.triples.noTriples} />
          ) : (
            <Grid>
              <Grid.Col span={{ base: 12, md: 8 }}>
                <Stack gap={4}>
                  <Paper style={{ overflow: 'hidden' }}>
                    <GraphCanvas
                      view={view}
                      height="min(70vh, 640px)"
                      selection={selection}
                      onSelect={setSelection}
                    />
                  </Paper>
                  <Hint>
                    {strings.counts(view.triples.length, view.total, view.entities.length)}
                  </Hint>
                </Stack>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 4 }}>
                <Paper
                  ref={panel}
                  p="md"
                  mih={200}
                  mah="min(70vh, 640px)"
                  component="aside"
                  aria-label={strings.details}
                  style={{ overflowY: 'auto' }}
                >
                  {!selection && <Hint>{strings.description}</Hint>}
                  {selection?.triple && (
                    <TripleDetails
                      workbench={workbench}
                      tripleKey={selection.triple}
                      // A relabelled triple has another key.
                      onDecide={(decision) =>
                        decide(
                          decision,
                          () => decision.action === 'relabel' && setSelection(undefined),
                        )
                      }
                      onSelectEntity={(entity) => setSelection({ entity })}
                    />
                  )}
                  {selection?.entity && (
                    <EntityPanel
                      workbench={workbench}
                      id={selection.entity}
                      onShowNeighborhood={(center) => changeFilters({ center, search: undefined })}
                    />
                  )}
                </Paper>
              </Grid.Col>
            </Grid>
          )
        }
      </QueryResult>
    </>
  );
}
