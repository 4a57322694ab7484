// The current model with its inputs and scores, and the settings of the next training.
import { Button, Group, Radio, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Model } from '../../../src/relations/schemas';
import { isBusy } from '../api';
import { formatCount, formatInterval, formatPercent } from '../format';
import { useStrings } from '../locales/language';
import { ScoresPanel } from '../ui/scores';
import { Hint, Section, Statistics } from '../ui/section';
import { ErrorAlert, Warnings } from '../ui/states';
import { useModelNamer } from './provenance';
import { hasDistantExamples, useJobStarter, useSettings } from './workbench';
import type { JobName, WorkbenchProps } from './workbench';

function TrainingSettings({ workbench }: WorkbenchProps): ReactNode {
  const { jobs, model: strings } = useStrings().relations;
  const { denoising, isDenoisingOutdated, model, modelChanges, resumable } = workbench.overview;
  const [{ size, negativeLabel = '' }, changeSettings] = useSettings(workbench);
  const start = useJobStarter(workbench);
  const isOffered: Partial<Record<JobName, unknown>> = {
    resume: resumable,
    denoise: hasDistantExamples(workbench) && (!denoising || isDenoisingOutdated),
    update: modelChanges.some((name) => name === 'reviews' || name === 'decisions'),
    train: true,
  };
  return (
    <Section title={model ? strings.trainAgain : strings.settings}>
      <Group justify="space-between" align="end">
        <Radio.Group
          label={strings.size}
          description={strings.sizeDescription}
          value={size}
          onChange={(value) => changeSettings({ size: value })}
        >
          <Group mt="xs">
            {Object.entries(strings.sizes).map(([value, label]) => (
              <Radio key={value} value={value} label={label} />
            ))}
          </Group>
        </Radio.Group>
        <TextInput
          label={strings.negativeLabel}
          description={strings.negativeLabelDescription}
          maxLength={255}
          value={negativeLabel}
          onChange={({ target }) => changeSettings({ negativeLabel: target.value })}
        />
        <Group gap="xs">
          {(Object.keys(isOffered) as JobName[])
            .filter((job) => isOffered[job])
            .map((job) => (
              <Button
                key={job}
                variant="default"
                disabled={isBusy(workbench.project) || start.isPending}
                onClick={() => start.mutate(job)}
              >
                {jobs[job]}
              </Button>
            ))}
        </Group>
      </Group>
      <ErrorAlert error={start.error} />
    </Section>
  );
}

function ModelSummary({ workbench, model }: WorkbenchProps & { model: Model }): ReactNode {
  const { scores, relations } = useStrings();
  const strings = relations.model;
  const { update, modelJob = '', modelChanges } = workbench.overview;
  const { rows, goldRows = 0, files, encoder, tripleScores, heldOut } = model;
  const changes = modelChanges.map((name) => strings.inputs[name]);
  return (
    <>
      <Section title={useModelNamer(workbench)(modelJob)}>
        <Hint>
          {strings.trainedOn(rows, goldRows, files ?? [])} {encoder && strings.encoder(encoder)}{' '}
          {model.resumed && strings.resumed} {update && strings.updated(update.rows)}
        </Hint>
        <Warnings
          messages={[
            changes.length > 0 ? strings.outdated(changes) : undefined,
            ...(update?.warningDetails ?? []),
            ...model.warningDetails,
            heldOut && goldRows === 0 && !model.choices.gold ? strings.noisyScores : undefined,
          ]}
        />
      </Section>
      {update?.score && (
        <Statistics
          statistics={[
            [
              strings.updatedScore,
              formatPercent(update.score.microF1, 1),
              relations.interval(formatInterval(update.score.interval)),
            ],
            [strings.scoreBefore, formatPercent(update.score.before, 1)],
            [strings.scoredRows, formatCount(update.score.rows)],
          ]}
        />
      )}
      {tripleScores && (
        <>
          <Statistics
            statistics={[
              [strings.tripleF1, formatPercent(tripleScores.f1, 1)],
              [scores.precision, formatPercent(tripleScores.precision, 1)],
              [scores.recall, formatPercent(tripleScores.recall, 1)],
              [strings.sentences, formatCount(tripleScores.sentences)],
            ]}
          />
          <Hint>{strings.tripleDescription}</Hint>
        </>
      )}
      <ScoresPanel scores={heldOut} />
    </>
  );
}

export function ModelPage({ workbench }: WorkbenchProps): ReactNode {
  const { model } = workbench.overview;
  return (
    <>
      {model && <ModelSummary workbench={workbench} model={model} />}
      <TrainingSettings workbench={workbench} />
    </>
  );
}
