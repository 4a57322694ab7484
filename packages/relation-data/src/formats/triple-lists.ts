// A text with a list of its triples: CasRel's `triple_list`, and DuIE's and CMeIE's `spo_list`.
import type { ErrorLocation } from '@fewlabel/core';
import { createDataError, formatValue } from '../input/errors.js';
import { isEmptyValue, isObject, omitKeys, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { AnnotatedDocument, AnnotatedRelation } from './annotated-document.js';
import type { FormatDefinition } from './format.js';

const TEXT_KEYS = ['text', 'sentence', 'sentText'];
const MAIN_SLOT = '@value';

/** Fields that repeat the text or its triples. */
const DERIVED_KEYS = ['postag', 'tokens', 'spo_details', 'entity_list', 'entityMentions'];

function toEntity(value: unknown, type: unknown, pos?: unknown): unknown {
  return isObject(value) ? { type, ...value } : { name: value, type, pos };
}

/** DuIE 2.0's object has named slots. Any but `@value` is the relation `<predicate>_<slot>`. */
function parseTripleObject(triple: Fields): AnnotatedRelation[] {
  const relation = triple.predicate ?? triple.relation ?? triple.label;
  const subject = triple.subject ?? triple.h ?? triple.head ?? triple.em1Text;
  const object = triple.object ?? triple.t ?? triple.tail ?? triple.em2Text;
  const objectType = triple.object_type ?? triple.tail_type;
  const h = toEntity(subject, triple.subject_type ?? triple.head_type, triple.subj_char_span);
  if (!isObject(object) || !(MAIN_SLOT in object))
    return [{ h, t: toEntity(object, objectType, triple.obj_char_span), relation }];
  const types = isObject(objectType) ? objectType : { [MAIN_SLOT]: objectType };
  return Object.entries(object)
    .filter(([slot, name]) => slot === MAIN_SLOT || !isEmptyValue(name))
    .map(([slot, name]) => ({
      h,
      t: { name, type: Object.hasOwn(types, slot) ? types[slot] : undefined },
      relation:
        slot === MAIN_SLOT || typeof relation !== 'string' ? relation : `${relation}_${slot}`,
    }));
}

function parseTriple(triple: unknown, location: ErrorLocation): AnnotatedRelation[] {
  if (isObject(triple)) return parseTripleObject(triple);
  if (Array.isArray(triple) && triple.length === 3)
    return [{ h: triple[0], relation: triple[1], t: triple[2] }];
  const error = createDataError(messages.invalidTriple({ value: formatValue(triple) }), location);
  return [{ h: error, t: error, relation: undefined }];
}

function defineTripleList(listKeys: readonly string[]): FormatDefinition {
  const parseRecord = (record: Fields, location: ErrorLocation): AnnotatedDocument => {
    const listKey = listKeys.find((key) => key in record) ?? listKeys[0];
    const triples = record[listKey] ?? [];
    if (!Array.isArray(triples))
      throw createDataError(messages.expectedArray({ name: listKey }), location);
    const textKey = TEXT_KEYS.find((key) => key in record) ?? 'text';
    const relations = triples.flatMap((triple) => parseTriple(triple, location));
    return {
      text: record[textKey],
      id: record.id ?? record.ID,
      extra: omitKeys(record, [textKey, 'id', 'ID', ...listKeys, ...DERIVED_KEYS]),
      entities: [],
      relations,
      isSingleSentence: true,
    };
  };
  return {
    json: {
      matchesRecord: (record) => listKeys.some((key) => Array.isArray(record[key])),
      createParser: () => parseRecord,
    },
  };
}

/** The other keys are TPLinker's and CopyRE's copies of the same data sets. */
export const casRel = defineTripleList(['triple_list', 'relation_list', 'relationMentions']);
export const duIe = defineTripleList(['spo_list']);
