import { expect, it } from 'vitest';
import { deserializeError, FewlabelError, messageSchema, serializeError } from '../src';
import { defineMessages, formatMessage, message } from '../src/messages';

const messages = defineMessages('test', {
  unknownSheet: message<{ sheets: string[] }>({
    en: (p, f) => `set ${f.option('sheet')} to ${f.choices(p.sheets.map(f.quote))}`,
    zh: (p, f) => `请将 ${f.option('sheet')} 设为 ${f.choices(p.sheets.map(f.quote))}`,
  }),
});
const createError = () =>
  new FewlabelError('INVALID_OPTION', messages.unknownSheet({ sheets: ['a', 'b'] }), {
    file: 'in.xlsx',
    row: 2,
  });

it('renders one error for a library, a command and a Chinese page, after a JSON round trip', () => {
  const error = deserializeError(JSON.parse(JSON.stringify(serializeError(createError()))));
  expect(error).toMatchObject({
    code: 'INVALID_OPTION',
    message: 'in.xlsx, row 2: set option sheet to "a" or "b"',
    location: { file: 'in.xlsx', row: 2 },
    detail: { code: 'test.unknownSheet', params: { sheets: ['a', 'b'] } },
  });
  const { detail } = error as FewlabelError;
  expect(formatMessage(detail, { formatOption: (name) => `--${name}` })).toBe(
    'in.xlsx, row 2: set --sheet to "a" or "b"',
  );
  expect(formatMessage(detail, { language: 'zh' })).toBe(
    'in.xlsx，第 2 行：请将 选项 sheet 设为 "a"或"b"',
  );
});

it('renders the stored text of a message that has no template', () => {
  const unknown = { ...createError().detail, code: 'other.unknownSheet' };
  expect(formatMessage(unknown, { language: 'zh' })).toBe(createError().message);
  expect(formatMessage(messageSchema.parse('3 rows skipped'))).toBe('3 rows skipped');
});
