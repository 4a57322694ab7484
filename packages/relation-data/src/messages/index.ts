// The errors, warnings and progress stages of this package, in English and Chinese.
import { defineMessages } from '@fewlabel/core/messages';
import { documentMessages } from './documents.js';
import { exampleMessages } from './examples.js';
import { formatMessages } from './formats.js';
import { knowledgeMessages } from './knowledge.js';
import { projectGraphMessages } from './project-graph.js';

/** The message catalog. Every code starts with `relationData.`. */
export const messages = defineMessages('relationData', {
  ...documentMessages,
  ...exampleMessages,
  ...formatMessages,
  ...knowledgeMessages,
  ...projectGraphMessages,
});
