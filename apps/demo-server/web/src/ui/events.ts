// Event handlers that the pages share.
import type { MouseEvent } from 'react';

/** Drops the second click of a double click, which would hit the element that replaced the first target. */
export function ignoreDoubleClick(onClick: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) onClick();
  };
}

/** Drops the second click of a double click on any button or menu item, so that no action starts twice. */
export function suppressDoubleClicks(): void {
  document.addEventListener(
    'click',
    (event) => {
      if (
        event.detail <= 1 ||
        !(event.target as Element).closest('.mantine-Button-root, [role=menuitem]')
      )
        return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
