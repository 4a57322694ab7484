// The controls that correct the selected action, or add one at the playhead.
import { Button, Group, Kbd, Menu, NativeSelect, Table, Text, TextInput } from '@mantine/core';
import { IconCheck, IconPlus, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useStrings } from '../../locales/language';
import { Hint } from '../../ui/section';
import { ErrorAlert } from '../../ui/states';
import { useStepFormatter } from '../labels';
import { roundSeconds, type Lane, type LaneAction } from './lanes';
import type { Editor } from './use-editor';

function SelectionControls({
  editor,
  selected,
}: {
  editor: Editor;
  selected: LaneAction;
}): ReactNode {
  const [strings, formatStep] = [useStrings().video, useStepFormatter()];
  const { lane, action } = selected;
  const saveEdge = (index: number, input: HTMLInputElement): void => {
    const { value, defaultValue, valueAsNumber } = input;
    const [start, end] = action.segment;
    if (value !== defaultValue)
      editor.changeAction(
        selected,
        lane,
        index === 0 ? [valueAsNumber, end] : [start, valueAsNumber],
      );
    // A valid change replaces this field. An invalid one is discarded.
    input.value = defaultValue;
  };
  return (
    <Group gap="xs" align="end">
      <Button
        color="teal"
        variant="light"
        leftSection={<IconCheck size={16} />}
        disabled={action.corrected}
        onClick={() => editor.confirmAction(selected)}
      >
        {strings.player.confirm}
      </Button>
      <Button
        color="red"
        variant="light"
        leftSection={<IconX size={16} />}
        onClick={() => editor.rejectAction(selected)}
      >
        {strings.player.reject}
      </Button>
      <NativeSelect
        label={strings.action}
        maw="100%"
        value={editor.lanes.indexOf(lane)}
        data={editor.lanes.map(({ label, zone }, i) => ({
          value: String(i),
          label: formatStep({ action: label, zone }),
        }))}
        onChange={({ target }) => {
          editor.changeAction(selected, editor.lanes[Number(target.value)], action.segment);
          target.blur();
        }}
      />
      {[strings.player.start, strings.player.end].map((label, i) => (
        <TextInput
          key={`${i} ${action.segment[i]}`}
          type="number"
          step="any"
          min={0}
          w={100}
          label={label}
          defaultValue={roundSeconds(action.segment[i])}
          onBlur={({ currentTarget }) => saveEdge(i, currentTarget)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
      ))}
    </Group>
  );
}

function AddMenu({ editor, time }: { editor: Editor; time: number }): ReactNode {
  const [strings, formatStep] = [useStrings().video.player, useStepFormatter()];
  const { pendingStart } = editor;
  const addToLane = (lane: Lane): void =>
    pendingStart === undefined
      ? editor.markInstant(lane, time)
      : editor.addAction(lane, [Math.min(pendingStart, time), Math.max(pendingStart, time)]);
  return (
    <Group gap="xs" mih={60} align="end">
      <Menu position="bottom-start">
        <Menu.Target>
          <Button variant="light" leftSection={<IconPlus size={16} />}>
            {pendingStart === undefined ? strings.markInstant : strings.endHere}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {editor.lanes.map((lane, i) => (
            <Menu.Item key={i} onClick={() => addToLane(lane)}>
              {formatStep({ action: lane.label, zone: lane.zone })}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Button
        variant="default"
        onClick={() => editor.setPendingStart(pendingStart === undefined ? time : undefined)}
      >
        {pendingStart === undefined ? strings.startHere : strings.discardStart}
      </Button>
    </Group>
  );
}

export function EditToolbar({ editor, time }: { editor: Editor; time: number }): ReactNode {
  const strings = useStrings().video.player;
  return (
    <>
      {editor.selected ? (
        <SelectionControls editor={editor} selected={editor.selected} />
      ) : (
        <AddMenu editor={editor} time={time} />
      )}
      <ErrorAlert error={editor.error} />
      <Hint>{strings.mouseHelp}</Hint>
      <Text component="details" size="sm" visibleFrom="sm">
        <summary>{strings.keyboard}</summary>
        <Table withRowBorders={false} verticalSpacing={2} w="auto">
          <Table.Tbody>
            {strings.keys.map(([keys, description]) => (
              <Table.Tr key={keys}>
                <Table.Td>
                  <Group gap={4} wrap="nowrap">
                    {keys.split(' ').map((key) => (
                      <Kbd key={key}>{key}</Kbd>
                    ))}
                  </Group>
                </Table.Td>
                <Table.Td>{description}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Text>
    </>
  );
}
