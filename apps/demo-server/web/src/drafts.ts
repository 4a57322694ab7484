// Unsaved form state that outlives its component, so that it survives a change of tab or page.
import { useSyncExternalStore } from 'react';

const drafts = new Map<string, unknown>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function setDraft(key: string, value: unknown): void {
  drafts.set(key, value);
  for (const listener of listeners) listener();
}

/** Like `useState`, with the value stored under `key`. Setting `undefined` discards the draft. */
export function useDraft<Value>(key: string): [Value | undefined, (value?: Value) => void] {
  const draft = useSyncExternalStore(subscribe, () => drafts.get(key) as Value | undefined);
  return [draft, (value) => setDraft(key, value)];
}
