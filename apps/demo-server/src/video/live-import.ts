// Copies the footage of a live round into a project's recordings.
import { rm } from 'node:fs/promises';
import type { Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Upload } from '../projects/schemas.js';
import { registerUpload } from '../projects/transfers.js';
import { formatImportedName } from './imported-names.js';
import { getTrainedProjectInput } from './project-input.js';
import type { RoundDetails } from './round-schemas.js';

export async function importRound(
  context: Context,
  project: string,
  round: RoundDetails,
): Promise<Upload[]> {
  const { store, paths, fileWorker } = context;
  const { id, key, footage, startTime = 0, override } = round;
  if (footage.length === 0)
    throw createHttpError('NOT_FOUND', messages.notFound({ type: 'footage', id }));
  const input = getTrainedProjectInput(context, project);
  const starts = footage.map(({ offset }) => Math.round(startTime + offset));
  const uploads: Upload[] = [];
  for (const [i, { camera }] of footage.entries()) {
    const [name, file] = [
      formatImportedName(camera, starts[i]),
      await paths.createTempPath(project, '.mp4'),
    ];
    await fileWorker.runTask('video', 'writeLiveFootage', { ...input, key, camera, file });
    const existing = store
      .listUploadsByName(project, name)
      .find(({ role }) => role === 'recording');
    uploads.push(
      existing ?? (await registerUpload(context, file, { project, role: 'recording', name })),
    );
    await rm(file, { force: true });
  }
  // Without a schedule, the copy's round starts with its first file, and not with the visit.
  if (override && input.schedule.length === 0) {
    const { note, author } = override;
    const copy = { round: id, upload: uploads[0].id, startTime: Math.min(...starts) };
    store.video.addOverride(project, {
      ...copy,
      override: { verdict: round.verdict, note, author },
    });
  }
  return uploads;
}
