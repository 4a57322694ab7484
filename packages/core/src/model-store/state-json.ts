// A model's state as JSON. Keys that start with one "$" mark what JSON cannot hold.
import { FewlabelError } from '../errors.js';
import { messages } from '../messages/catalog.js';
import { isTensorData, type TensorData } from './safetensors.js';

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function isLostInJson(value: object): boolean {
  return ArrayBuffer.isView(value) || [Map, Set, ArrayBuffer].some((kind) => value instanceof kind);
}

/** The object with `rename` applied to its keys that start with "$". */
function renameMarkedKeys(object: object, rename: (key: string) => string): object {
  const isMarked = (key: string): boolean => key.startsWith('$');
  if (Array.isArray(object) || !Object.keys(object).some(isMarked)) return object;
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [isMarked(key) ? rename(key) : key, value]),
  );
}

/**
 * Writes a typed array as `{ "$tensor": name }`, and NaN or an infinity as `{ "$number": text }`.
 * The state's own keys may be user text, so those that start with "$" get a second one.
 */
export function encodeState(state: object): { json: string; tensors: Map<string, TensorData> } {
  const tensors = new Map<string, TensorData>();
  function encodeValue(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const original = this[key]; // `value` has been through toJSON, which a Buffer has
    if (isTensorData(original)) {
      const name = `${tensors.size}.${key}`;
      tensors.set(name, original);
      return { $tensor: name };
    }
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    if (!isObject(value)) return value;
    if (isLostInJson(value)) {
      const detail = messages.unserializableState({ type: value.constructor.name, key });
      throw new FewlabelError('INVALID_DATA', detail);
    }
    return renameMarkedKeys(value, (marked) => `$${marked}`);
  }
  return { json: JSON.stringify(state, encodeValue), tensors };
}

export function decodeState(json: string, tensors: ReadonlyMap<string, TensorData>): unknown {
  return JSON.parse(json, (_key, value: unknown) => {
    if (!isObject(value)) return value;
    if (typeof value.$tensor === 'string') return tensors.get(value.$tensor);
    if (typeof value.$number === 'string') return Number(value.$number);
    return renameMarkedKeys(value, (marked) => marked.slice(1));
  });
}
