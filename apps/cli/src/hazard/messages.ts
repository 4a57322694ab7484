// The errors that only the hazard commands raise.
import { defineMessages, message } from '@fewlabel/core/messages';

export const messages = defineMessages('hazardCli', {
  noDateColumn: message({
    en: (_, f) => `no column holds dates. Name one with ${f.option('date')}`,
    zh: (_, f) => `没有包含日期的列。请用 ${f.option('date')} 指定`,
  }),
});
