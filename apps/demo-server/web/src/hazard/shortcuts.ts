// The review queue's single-key shortcuts.
import { useEffect, useEffectEvent } from 'react';

/** Text that was being typed during a save ends at a pause of this length. */
const TYPING_PAUSE_MS = 1000;

/** Shared by all callers, since one keystroke reaches each of their listeners. */
let suppressedUntil = 0;

/** The key that focuses the category field. It changes no data, so it also works during a save. */
export const FOCUS_KEY = 'n';

/**
 * Calls `actions[key]` once for each key press outside a text field. While `isBusy`, keys are
 * ignored. If a letter is typed while `isSaving`, so is the rest of that text, even after the save.
 */
export function useShortcuts(
  actions: Record<string, () => void>,
  isBusy: boolean,
  isSaving = false,
): void {
  const handleKey = useEffectEvent((event: KeyboardEvent) => {
    const { ctrlKey, metaKey, altKey, repeat, timeStamp } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const keyOwners = `input, textarea, [role=menu], [role=dialog]${key === 'Enter' ? ', button, a' : ''}`;
    if (
      ctrlKey ||
      metaKey ||
      altKey ||
      event.defaultPrevented ||
      (event.target as Element).closest(keyOwners)
    )
      return;
    const isBlocked = isBusy && key !== FOCUS_KEY;
    if (timeStamp < suppressedUntil || (isBlocked && isSaving && /^\p{L}$/u.test(key)))
      suppressedUntil = timeStamp + TYPING_PAUSE_MS;
    else if (!isBlocked && Object.hasOwn(actions, key)) {
      event.preventDefault();
      if (!repeat) actions[key]();
    }
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => handleKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
