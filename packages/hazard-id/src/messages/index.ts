// The errors, warnings and progress stages of @fewlabel/hazard-id.
import { defineMessages } from '@fewlabel/core/messages';
import { categoryTemplates } from './categories.js';
import { columnTemplates } from './columns.js';
import { learningTemplates } from './learning.js';
import { modelTemplates } from './model.js';

/** The message factories of @fewlabel/hazard-id. */
export const messages = defineMessages('hazard', {
  ...categoryTemplates,
  ...columnTemplates,
  ...learningTemplates,
  ...modelTemplates,
});
