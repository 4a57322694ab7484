// Errors and warnings about the rows of an input.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import { messages } from '../messages/index.js';

const MAX_VALUE_LENGTH = 60;
const MAX_LISTED_ROWS = 5;

export function createDataError(message: Message, location?: ErrorLocation): FewlabelError {
  return new FewlabelError('INVALID_DATA', message, location);
}

/** Limits a user's value to `MAX_VALUE_LENGTH` UTF-16 units, for use as a message parameter. */
export function truncateValue(text: string): string {
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

/** A value of any type as truncated JSON, for use as a message parameter. */
export function formatValue(value: unknown): string {
  const json = JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item));
  return truncateValue(String(json));
}

/** Like `typeof`, but distinguishes `null` and `array` from `object`. */
export function getTypeName(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** Groups the rows that have the same warning, so that each cause is reported once. */
export class RowWarnings {
  readonly #groups = new Map<string, { warning: Message; rows: Set<number> }>();

  add(warning: Message, { row = 1 }: ErrorLocation): void {
    this.#groups.getOrInsert(warning.text, { warning, rows: new Set() }).rows.add(row);
  }

  toMessages(file: string): Message[] {
    return Array.from(this.#groups.values(), ({ warning, rows }) =>
      messages.rowWarning({
        file,
        rows: rows.values().take(MAX_LISTED_ROWS).toArray(),
        rowCount: rows.size,
        warning,
      }),
    );
  }
}
