// Edits the requirements of a complete round, and lists the zones that they can name.
import {
  ActionIcon,
  Autocomplete,
  Checkbox,
  Group,
  NativeSelect,
  NumberInput,
} from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ProjectDetails, Requirement } from '../../../../src/projects/schemas';
import type { Overview } from '../../../../src/video/schemas';
import { useStrings } from '../../locales/language';
import { DownloadMenu } from '../../ui/download-menu';
import { Hint, Section } from '../../ui/section';
import { Warnings } from '../../ui/states';
import { listCameras, listKnownActions, PRESENCE_LABEL } from '../labels';
import { ModelActions } from '../model-actions';
import { ZoneRow } from '../player/zones';
import { useListEditor } from './use-list-editor';

const AMOUNTS = ['seconds', 'count', 'order'] as const;
type Amount = (typeof AMOUNTS)[number];

/** A requirement as its form fields hold it. An amount is a string while it is incomplete. */
type RequirementDraft = Omit<Requirement, Amount> & Partial<Record<Amount, string | number>>;

function toRequirement(step: RequirementDraft): Requirement {
  const { action, camera, zone, forbidden } = step;
  const amounts = forbidden ? [] : AMOUNTS.filter((name) => (step[name] ?? '') !== '');
  return {
    action,
    ...Object.fromEntries(amounts.map((name) => [name, Number(step[name])])),
    camera: camera?.trim() || undefined,
    zone: zone || undefined,
    forbidden: forbidden || undefined,
  };
}

export function ChecklistEditor({
  project,
  overview,
}: {
  project: ProjectDetails;
  overview: Overview;
}): ReactNode {
  const { video, remove } = useStrings();
  const strings = video.site;
  const { rows, updateRow, removeRow, buttons, fileControls } = useListEditor<RequirementDraft>({
    project,
    name: 'checklist',
    stored: overview.checklist,
    newRow: { action: '' },
    addLabel: strings.addStep,
    dropLabel: strings.dropChecklist,
    serializeRows: (steps) => steps.filter(({ action }) => action.trim()).map(toRequirement),
  });
  const actions = [...new Set([...listKnownActions(project, overview), PRESENCE_LABEL])];
  const [cameras, zoneNames] = [listCameras(overview), overview.zones.map(({ name }) => name)];
  return (
    <>
      <Warnings messages={[overview.checklistProblemDetail]} />
      <ModelActions project={project} overview={overview} uploads={[]} />
      <Section>
        <Hint>{strings.checklistDescription}</Hint>
        {rows.map((step, i) => (
          <div
            key={i}
            className="form-row checklist-row"
            role="group"
            aria-label={strings.step(i + 1)}
          >
            <Autocomplete
              label={video.action}
              data={actions}
              value={step.action}
              onChange={(action) => updateRow(i, { action })}
            />
            <Autocomplete
              label={strings.camera}
              placeholder={strings.any}
              data={cameras}
              value={step.camera ?? ''}
              onChange={(camera) => updateRow(i, { camera })}
            />
            <NativeSelect
              label={strings.zone}
              data={[
                { value: '', label: strings.any },
                ...new Set([...zoneNames, step.zone].filter(Boolean) as string[]),
              ]}
              value={step.zone ?? ''}
              onChange={({ target }) => updateRow(i, { zone: target.value })}
            />
            {AMOUNTS.map((name) => (
              <NumberInput
                key={name}
                label={strings[name]}
                placeholder={name === 'count' && !step.forbidden ? '1' : '–'}
                hideControls
                allowNegative={false}
                allowDecimal={name === 'seconds'}
                disabled={step.forbidden}
                value={step.forbidden ? '' : (step[name] ?? '')}
                onChange={(amount) => updateRow(i, { [name]: amount })}
              />
            ))}
            <Group wrap="nowrap" justify="space-between" h={36}>
              <Checkbox
                label={strings.forbidden}
                checked={step.forbidden ?? false}
                onChange={({ target }) => updateRow(i, { forbidden: target.checked })}
              />
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={remove}
                onClick={() => removeRow(i)}
              >
                <IconX size={16} />
              </ActionIcon>
            </Group>
          </div>
        ))}
        {buttons}
      </Section>
      {fileControls}
      <Section
        title={video.zones.title}
        aside={
          overview.zones.length > 0 && (
            <DownloadMenu
              path={`/video/${project.id}/zones/export`}
              label={video.zones.export}
              formats={['csv', 'xlsx']}
            />
          )
        }
      >
        <Hint>{video.zones.description}</Hint>
        {overview.zones.map((zone) => (
          <ZoneRow key={zone.id} project={project.id} zone={zone} />
        ))}
      </Section>
    </>
  );
}
