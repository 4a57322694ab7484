// Edits when rounds are due, and how the camera and the start are read from a recording's name.
import {
  ActionIcon,
  Autocomplete,
  Button,
  Chip,
  Group,
  NativeSelect,
  Text,
  TextInput,
} from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ProjectDetails } from '../../../../src/projects/schemas';
import type { Overview } from '../../../../src/video/schemas';
import type { ScheduledRound } from '../../../../src/video/site-schemas';
import { requestJson, useAction } from '../../api';
import { useLanguage, useStrings } from '../../locales/language';
import { Hint, Section } from '../../ui/section';
import { ErrorAlert } from '../../ui/states';
import { listCameras } from '../labels';
import { useListEditor } from './use-list-editor';

const DAY_SECONDS = 86_400;
const WEEKDAYS = [1, 2, 3, 4, 5, 6, 7];

interface Props {
  project: ProjectDetails;
  overview: Overview;
}

function formatTimeOfDay(seconds: number): string {
  return new Date(1000 * seconds).toISOString().slice(11, seconds % 60 === 0 ? 16 : 19);
}

/** An end before the start is on the next day. */
function normalizeRound(round: ScheduledRound): ScheduledRound {
  const { start, end, daily } = round;
  const endOfDay = end % DAY_SECONDS;
  return {
    ...round,
    camera: round.camera?.trim() || undefined,
    end: daily
      ? endOfDay + (endOfDay < start || end - start === DAY_SECONDS ? DAY_SECONDS : 0)
      : end,
  };
}

function DailyFields({
  round,
  onChange,
}: {
  round: ScheduledRound;
  onChange(changes: Partial<ScheduledRound>): void;
}): ReactNode {
  const strings = useStrings().video.site;
  const { weekdays = WEEKDAYS } = round;
  return (
    <>
      {(['start', 'end'] as const).map((name) => (
        <TextInput
          key={name}
          type="time"
          label={strings[name]}
          value={formatTimeOfDay(round[name])}
          onChange={({ target }) =>
            target.value && onChange({ [name]: target.valueAsNumber / 1000 })
          }
        />
      ))}
      <Chip.Group
        multiple
        value={weekdays.map(String)}
        onChange={(values) =>
          values.length > 0 &&
          onChange({ weekdays: values.length < 7 ? values.map(Number).sort() : undefined })
        }
      >
        <Group gap={4} mih={36} className="wide-field">
          {WEEKDAYS.map((weekday) => (
            <Chip key={weekday} value={String(weekday)} size="xs" variant="light">
              {strings.weekdays[weekday - 1]}
            </Chip>
          ))}
        </Group>
      </Chip.Group>
    </>
  );
}

function FileNameForm({ project, overview }: Props): ReactNode {
  const { fileNames } = overview;
  const { video, parseOptions } = useStrings();
  const strings = video.site;
  const save = useAction((body: object) =>
    requestJson('PUT', `/video/${project.id}/file-names`, body),
  );
  return (
    <Section title={strings.fileNames}>
      <Hint>{strings.fileNamesDescription}</Hint>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(
            Object.fromEntries(
              [...new FormData(event.currentTarget)].filter(([, value]) => value !== ''),
            ),
          );
        }}
      >
        <Group gap="xs" align="end">
          <TextInput
            name="namePattern"
            label={strings.namePattern}
            placeholder="{camera}_%Y%m%d_%H%M%S"
            defaultValue={fileNames.namePattern}
            flex="1 1 240px"
          />
          <NativeSelect
            name="dateOrder"
            label={parseOptions.dateOrder}
            defaultValue={fileNames.dateOrder}
            data={[
              { value: '', label: parseOptions.automatic },
              { value: 'dmy', label: parseOptions.dmy },
              { value: 'mdy', label: parseOptions.mdy },
            ]}
          />
          <Button type="submit" variant="default" loading={save.isPending}>
            {strings.apply}
          </Button>
        </Group>
      </form>
      <ErrorAlert error={save.error} />
      <Hint>{strings.knownCameras(listCameras(overview))}</Hint>
    </Section>
  );
}

export function ScheduleEditor({ project, overview }: Props): ReactNode {
  const [{ video, remove }, [language]] = [useStrings(), useLanguage()];
  const strings = video.site;
  const { timeZone } = overview;
  const { rows, updateRow, removeRow, buttons, fileControls } = useListEditor<ScheduledRound>({
    project,
    name: 'schedule',
    stored: overview.schedule,
    newRow: { start: 8 * 3600, end: 8.5 * 3600, daily: true },
    addLabel: strings.addRound,
    dropLabel: strings.dropSchedule,
    serializeRows: (rounds) => rounds.map(normalizeRound),
  });
  const dateFormat = new Intl.DateTimeFormat(language, {
    dateStyle: 'medium',
    timeStyle: 'short',
    timeZone,
  });
  const cameras = listCameras(overview);
  return (
    <>
      <Section>
        <Hint>{strings.scheduleDescription(timeZone)}</Hint>
        {rows.map((round, i) => (
          <div
            key={i}
            className="form-row schedule-row"
            role="group"
            aria-label={strings.scheduleRow(i + 1)}
          >
            {round.daily ? (
              <DailyFields round={round} onChange={(changes) => updateRow(i, changes)} />
            ) : (
              <Text size="sm" lh="36px" className="dated-round">
                {dateFormat.formatRange(1000 * round.start, 1000 * round.end)}
              </Text>
            )}
            <Autocomplete
              label={strings.camera}
              placeholder={video.zones.everyCamera}
              data={cameras}
              value={round.camera ?? ''}
              onChange={(camera) => updateRow(i, { camera })}
            />
            <ActionIcon
              variant="subtle"
              color="gray"
              mb={4}
              ml="auto"
              aria-label={remove}
              onClick={() => removeRow(i)}
            >
              <IconX size={16} />
            </ActionIcon>
          </div>
        ))}
        {buttons}
      </Section>
      {fileControls}
      <FileNameForm project={project} overview={overview} />
    </>
  );
}
