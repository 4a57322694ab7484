// The public interface of @fewlabel/core/messages, which imports nothing from Node.
export { createTextMessage, messages } from './catalog.js';
export {
  addLocation,
  createWarningFields,
  defineMessages,
  formatMessage,
  message,
  type ErrorLocation,
  type FormatOptions,
  type Formatter,
  type Language,
  type Message,
  type MessageFactories,
  type MessageTemplate,
  type WarningFields,
} from './message.js';
