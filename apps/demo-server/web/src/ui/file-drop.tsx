// A drop zone that uploads files and shows the progress.
import { Anchor, FileButton, Group, Progress, Stack, Text } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { IconUpload } from '@tabler/icons-react';
import { useRef, useState, type ReactNode } from 'react';
import { addLocation } from '@fewlabel/core/messages';
import { messages } from '../../../src/messages';
import type { Upload } from '../../../src/projects/schemas';
import { ApiError, requestJson, uploadFile, useAction, useProjects } from '../api';
import { setDraft, useDraft } from '../drafts';
import { useStrings } from '../locales/language';
import { Hint } from './section';
import { ErrorAlert, listNotices, Warnings } from './states';

interface Props {
  /** The project id, or a function that creates a project for the files. */
  project: string | ((files: File[]) => Promise<string>);
  role: Upload['role'];
  title: string;
  description?: string;
  isTall?: boolean;
  disabled?: boolean;
  /** Called with the last file that was uploaded, even if others failed. */
  onUploaded?(upload: Upload): unknown;
}

const DOCUMENT_FILE =
  /\.(?:te?xt|md|markdown|x?html?|doc[xm]?|pdf|[ct]sv|tab|xls[xm]|jsonl?|ndjson|odt|rtf|pptx?)$/i;

/** The result of an upload in which only some files failed. */
interface PartialFailure {
  readonly uploadedCount: number;
  readonly errors: readonly Error[];
}

/** The path from the chosen directory, whose names hold the camera and the time in many layouts. */
function getRelativePath({ webkitRelativePath, path, name }: File & { path?: string }): string {
  return webkitRelativePath || path?.replace(/^\.?\//, '') || name;
}

/** Of a directory's files, selects those that the command line would take for recordings. */
async function selectRecordings(files: readonly File[]): Promise<File[]> {
  const paths = files.map(getRelativePath).filter((path) => path.includes('/'));
  if (paths.length === 0) return [...files];
  const selected = new Set(
    await requestJson<string[]>('POST', '/video/select-recordings', { paths }),
  );
  return files.filter(
    (file) => !getRelativePath(file).includes('/') || selected.has(getRelativePath(file)),
  );
}

/** A hidden file, an Office lock file or a file of another type in a directory of documents. */
function isNonDocument(file: File): boolean {
  const path = getRelativePath(file);
  return path.includes('/') && (/\/(?:\.|~\$|__MACOSX)/.test(path) || !DOCUMENT_FILE.test(path));
}

export function FileDrop({
  project,
  role,
  title,
  description,
  isTall,
  disabled,
  onUploaded,
}: Props): ReactNode {
  const strings = useStrings();
  const limit = useProjects().data?.maxUpload ?? Infinity;
  const [fraction, setFraction] = useState(0);
  const resetDirectory = useRef<() => void>(null);
  const isRecording = role === 'recording';
  const directoryLabel = isRecording
    ? strings.chooseDirectory
    : strings.relations.data.chooseDirectory;
  const acceptsDirectory = isRecording || role === 'text';
  // A draft, since the first upload of a project ends on the project's page.
  const getFailureKey = (id: string): string => `${id}/${role}/upload-failure`;
  const [failure] = useDraft<PartialFailure>(
    getFailureKey(typeof project === 'string' ? project : ''),
  );
  const upload = useAction(async (chosen: File[]) => {
    if (chosen.length > 1 && !acceptsDirectory) throw new Error(strings.oneFile);
    const files = isRecording
      ? await selectRecordings(chosen)
      : chosen.filter((file) => role !== 'text' || !isNonDocument(file));
    if (files.length === 0)
      throw new Error(isRecording ? strings.noRecordings : strings.relations.data.noDocuments);
    const errors: Error[] = files
      .filter(({ size }) => size > limit * 1e6)
      .map(
        ({ name }) =>
          new ApiError(
            'TOO_LARGE',
            messages.uploadTooLarge({ maxMegabytes: limit }, { file: name }),
          ),
      );
    const accepted = files.filter(({ size }) => size <= limit * 1e6);
    if (accepted.length === 0) throw new AggregateError(errors);
    const id = typeof project === 'string' ? project : await project(accepted);
    setDraft(getFailureKey(id), undefined);
    const total = accepted.reduce((sum, { size }) => sum + size, 0);
    const uploads: Upload[] = [];
    let sentBytes = 0;
    for (const file of accepted) {
      const name = acceptsDirectory ? getRelativePath(file) : file.name;
      await uploadFile(id, role, file, name, (bytes) =>
        setFraction((sentBytes + bytes) / total),
      ).then(
        (uploaded) => uploads.push(uploaded),
        ({ code, detail }: ApiError) =>
          errors.push(new ApiError(code, addLocation(detail, { file: name }))),
      );
      sentBytes += file.size;
    }
    setFraction(0);
    if (uploads.length === 0) throw new AggregateError(errors);
    if (errors.length > 0)
      setDraft(getFailureKey(id), {
        uploadedCount: uploads.length,
        errors,
      } satisfies PartialFailure);
    await onUploaded?.(uploads[uploads.length - 1]);
  });
  const startUpload = (files: File[]): void => {
    if (files.length > 0) upload.mutate(files);
    resetDirectory.current?.();
  };
  return (
    <Stack gap="xs">
      <Dropzone
        onDrop={startUpload}
        loading={upload.isPending}
        disabled={disabled}
        opacity={disabled ? 0.5 : 1}
        inputProps={{ 'aria-label': title }}
      >
        <Group justify="center" wrap="nowrap" mih={isTall ? 150 : 0}>
          <IconUpload
            size={isTall ? 36 : 22}
            stroke={1.5}
            style={{ flexShrink: 0 }}
            color="var(--mantine-color-dimmed)"
          />
          <div>
            <Text size={isTall ? 'lg' : 'sm'}>{title}</Text>
            <Hint>{description}</Hint>
          </div>
        </Group>
      </Dropzone>
      {upload.isPending && <Progress aria-label={strings.uploading} value={100 * fraction} />}
      {acceptsDirectory && (
        <FileButton
          multiple
          inputProps={{ 'aria-label': directoryLabel, ...{ webkitdirectory: '' } }}
          resetRef={resetDirectory}
          onChange={startUpload}
        >
          {(props) => (
            <Anchor component="button" size="sm" ml="auto" disabled={upload.isPending} {...props}>
              {directoryLabel}
            </Anchor>
          )}
        </FileButton>
      )}
      <ErrorAlert error={upload.error} />
      {failure && (
        <Warnings
          messages={[
            strings.partlyUploaded(
              failure.uploadedCount,
              failure.uploadedCount + failure.errors.length,
            ),
            ...failure.errors.flatMap(listNotices),
          ]}
        />
      )}
    </Stack>
  );
}
