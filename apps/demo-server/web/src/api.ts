// Requests to the server, and the hooks that cache their results.
import type { Message } from '@fewlabel/core/messages';
import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query';
import { useRef } from 'react';
import { messages } from '../../src/messages';
import type { Job, JobKind, Project, ProjectDetails, Upload } from '../../src/projects/schemas';
import { setDraft, useDraft } from './drafts';

const POLL_INTERVAL_MS = 400;
const NEEDS_TOKEN_KEY = 'needs-token';

export class ApiError extends Error {
  constructor(
    readonly code: string,
    readonly detail: Message,
  ) {
    super(detail.text);
  }
}

/** A response from a proxy, such as status 502, has no `detail`. */
function createResponseError(status: number, body?: Partial<ApiError> | null): ApiError {
  if (body?.code === 'TOKEN_NEEDED') setDraft(NEEDS_TOKEN_KEY, true);
  return new ApiError(
    body?.code ?? 'UNREACHABLE',
    body?.detail ?? messages.unexpectedResponse({ status }),
  );
}

/** Whether the server has rejected any request for its token, and a function that resets this. */
export function useTokenRejection(): [needsToken: boolean, reset: () => void] {
  const [needsToken = false, setNeedsToken] = useDraft<boolean>(NEEDS_TOKEN_KEY);
  return [needsToken, () => setNeedsToken(false)];
}

export async function sendRequest(method: string, path: string, body?: object): Promise<Response> {
  const json = body && {
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json' },
  };
  const response = await fetch(`/api${path}`, { method, ...json }).catch(() => {
    throw new ApiError('UNREACHABLE', messages.unreachable());
  });
  if (response.ok) return response;
  throw createResponseError(response.status, await response.json().catch(() => undefined));
}

export async function requestJson<Result>(
  method: string,
  path: string,
  body?: object,
): Promise<Result> {
  const response = await sendRequest(method, path, body);
  return response.status === 204 ? (undefined as Result) : response.json();
}

/** Uses XMLHttpRequest, since fetch does not report upload progress. A recording or a document is stored only once. */
export function uploadFile(
  project: string,
  role: Upload['role'],
  file: File,
  name: string,
  onProgress: (sentBytes: number) => void,
): Promise<Upload> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(
      'POST',
      `/api/projects/${project}/uploads?${new URLSearchParams({ name, role, duplicate: ['recording', 'text'].includes(role) ? 'skip' : 'add' })}`,
    );
    request.setRequestHeader('content-type', 'application/octet-stream');
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onerror = () => reject(new ApiError('UNREACHABLE', messages.unreachable()));
    request.onload = () =>
      request.status === 201
        ? resolve(request.response)
        : reject(createResponseError(request.status, request.response));
    request.send(file);
  });
}

export function isActive({ status }: Job): boolean {
  return status === 'waiting' || status === 'running';
}

export function isBusy({ jobs }: ProjectDetails): boolean {
  return jobs.some((job) => isActive(job) && job.kind !== 'convert');
}

/** The id of the last successful job of these kinds, for use as a cache key. */
export function getRevision({ jobs }: ProjectDetails, ...kinds: JobKind[]): string | undefined {
  return jobs.findLast(({ kind, status }) => status === 'done' && kinds.includes(kind))?.id;
}

/** Fetches `path`, and again when `revision` changes. The previous data is returned meanwhile. */
export function useResource<Result>(
  path: string,
  revision?: unknown,
  refetchInterval?: number,
): UseQueryResult<Result> {
  return useQuery({
    refetchInterval,
    queryKey: [path, revision],
    queryFn: () => requestJson<Result>('GET', path),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function useProjects(): UseQueryResult<{
  projects: Project[];
  maxUpload: number;
  hasToken: boolean;
}> {
  return useResource('/projects');
}

export function useProject(id: string): UseQueryResult<ProjectDetails> {
  return useQuery({
    queryKey: ['project', id],
    queryFn: () => requestJson<ProjectDetails>('GET', `/projects/${id}`),
    refetchInterval: ({ state }) => (state.data?.jobs.some(isActive) ? POLL_INTERVAL_MS : false),
  });
}

/**
 * A mutation that is pending until every query is refetched. Those with one `scopeId` run in order.
 * Without `scopeId`, `mutate` ignores a call that repeats the pending one.
 */
export function useAction<Input = void, Result = unknown>(
  mutationFn: (input: Input) => Promise<Result>,
  scopeId?: string,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  // `isPending` updates asynchronously, which a second click or keystroke can precede.
  const pendingInput = useRef<string>(undefined);
  const mutation = useMutation({
    mutationFn: (input: Input) =>
      mutationFn(input).finally(() => (pendingInput.current = undefined)),
    scope: scopeId === undefined ? undefined : { id: scopeId },
    onSettled: () => client.invalidateQueries(),
  });
  const mutate: typeof mutation.mutate = (...parameters) => {
    const input = JSON.stringify([parameters[0]]);
    if (scopeId === undefined && input === pendingInput.current) return;
    pendingInput.current = input;
    mutation.mutate(...parameters);
  };
  return { ...mutation, mutate };
}
