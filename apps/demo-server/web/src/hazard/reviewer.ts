// The id that this browser sends with its reviews, so that Undo applies only to those.
import { randomId, useLocalStorage } from '@mantine/hooks';

export function useReviewer(): string {
  return useLocalStorage({
    key: 'reviewer',
    defaultValue: randomId(''),
    getInitialValueInEffect: false,
  })[0];
}
