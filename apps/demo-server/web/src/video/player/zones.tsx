// The zones of a camera: their polygons over the video, and the controls that draw them.
import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';
import type { StoredZone, Zone } from '../../../../src/video/site-schemas';
import { requestJson, useAction } from '../../api';
import { useStrings } from '../../locales/language';
import { DeleteButton } from '../../ui/delete-button';
import { Hint, Section } from '../../ui/section';
import { ErrorAlert } from '../../ui/states';
import type { FrameSize } from './video-frame';

/** A zone that is being drawn. It has an `id` if it replaces a stored one. */
export type ZoneDraft = Zone & { readonly id?: number };

interface DraftProps {
  draft: ZoneDraft;
  onChange(draft?: ZoneDraft): void;
}

function formatPoints({ polygon }: Zone, [width, height]: FrameSize): string {
  return polygon.map(([x, y]) => `${x * width},${y * height}`).join(' ');
}

export function ZoneShape({ zone, size }: { zone: Zone; size: FrameSize }): ReactNode {
  const [width, height] = size;
  const fontSize = height / 20;
  const [left, top] = [0, 1].map((axis) => Math.min(...zone.polygon.map((point) => point[axis])));
  return (
    <g className="zone">
      <polygon points={formatPoints(zone, size)} />
      <text
        x={left * width + fontSize / 3}
        y={Math.max(fontSize, top * height - fontSize / 3)}
        fontSize={fontSize}
        strokeWidth={fontSize / 6}
      >
        {zone.name}
      </text>
    </g>
  );
}

/** A click on the frame adds a corner, and a corner can be dragged. */
export function ZoneCanvas({ draft, size, onChange }: DraftProps & { size: FrameSize }): ReactNode {
  const strings = useStrings().video.zones;
  const [width, height] = size;
  const getPoint = ({
    clientX,
    clientY,
    currentTarget,
  }: MouseEvent<SVGGraphicsElement>): [number, number] => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      currentTarget.getScreenCTM()?.inverse(),
    );
    const toFraction = (value: number): number =>
      Math.round(1000 * Math.min(1, Math.max(0, value))) / 1000;
    return [toFraction(x / width), toFraction(y / height)];
  };
  return (
    <g className="zone zone-draft">
      <polygon points={formatPoints(draft, size)} />
      <rect
        role="img"
        aria-label={strings.canvas}
        width={width}
        height={height}
        onClick={(event) => onChange({ ...draft, polygon: [...draft.polygon, getPoint(event)] })}
      />
      {draft.polygon.map(([x, y], i) => (
        <circle
          key={i}
          cx={x * width}
          cy={y * height}
          r={height / 45}
          onPointerDown={({ currentTarget, pointerId }) =>
            currentTarget.setPointerCapture(pointerId)
          }
          onPointerMove={(event) =>
            event.currentTarget.hasPointerCapture(event.pointerId) &&
            onChange({ ...draft, polygon: draft.polygon.with(i, getPoint(event)) })
          }
        />
      ))}
    </g>
  );
}

export function ZoneForm({
  project,
  draft,
  onChange,
}: DraftProps & { project: string }): ReactNode {
  const { video, save: saveLabel, cancel } = useStrings();
  const strings = video.zones;
  const save = useAction(({ id, ...zone }: ZoneDraft) =>
    id === undefined
      ? requestJson('POST', `/video/${project}/zones`, zone)
      : requestJson('PUT', `/video/${project}/zones/${id}`, zone),
  );
  const isValid = draft.polygon.length >= 3 && draft.name.trim() !== '';
  return (
    <Section title={strings.draw}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(draft, { onSuccess: () => onChange() });
        }}
      >
        <Stack gap="sm">
          <Hint>{strings.drawDescription}</Hint>
          <Group gap="xs" align="end">
            <TextInput
              label={strings.name}
              value={draft.name}
              onChange={({ target }) => onChange({ ...draft, name: target.value })}
            />
            <Button type="submit" disabled={!isValid} loading={save.isPending}>
              {saveLabel}
            </Button>
            <Button
              variant="default"
              disabled={draft.polygon.length === 0}
              onClick={() => onChange({ ...draft, polygon: draft.polygon.slice(0, -1) })}
            >
              {strings.removeCorner}
            </Button>
            <Button variant="subtle" onClick={() => onChange()}>
              {cancel}
            </Button>
          </Group>
          <ErrorAlert error={save.error} />
        </Stack>
      </form>
    </Section>
  );
}

export function ZoneRow({
  project,
  zone,
  onEdit,
}: {
  project: string;
  zone: StoredZone;
  onEdit?(): void;
}): ReactNode {
  const {
    video: { zones: strings },
  } = useStrings();
  return (
    <Group wrap="nowrap" gap="xs" role="group" aria-label={zone.name}>
      <Text size="sm" flex={1} miw={0}>
        {zone.name}
        <Text span inherit c="dimmed" ml="xs">
          {zone.camera ?? strings.everyCamera}
        </Text>
      </Text>
      {onEdit && (
        <Button size="compact-xs" variant="subtle" onClick={onEdit}>
          {strings.edit}
        </Button>
      )}
      <DeleteButton
        path={`/video/${project}/zones/${zone.id}`}
        label={strings.remove}
        question={strings.deleteQuestion(zone.name)}
      />
    </Group>
  );
}
