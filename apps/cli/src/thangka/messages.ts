// The errors of the thangka commands themselves.
import { defineMessages, message } from '@fewlabel/core/messages';

export const messages = defineMessages('cli.thangka', {
  validationFailed: message<{ errorCount: number }>({
    en: (p, f) => `found ${f.count(p.errorCount, 'error')}`,
    zh: (p, f) => `发现 ${f.number(p.errorCount)} 处错误`,
  }),
});
