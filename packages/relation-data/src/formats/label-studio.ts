// Label Studio's JSON export: a task with its data and any number of annotations.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { createDataError, truncateValue, type RowWarnings } from '../input/errors.js';
import { isObject, omitKeys, parseObjectArray, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { AnnotatedDocument, AnnotatedRelation } from './annotated-document.js';
import { createEntityLookup, type AnnotatedSpan } from './annotated-spans.js';
import type { FormatDefinition } from './format.js';

interface Task {
  readonly data: Fields;
  readonly location: ErrorLocation;
  readonly warnings: RowWarnings;
}

interface Region extends AnnotatedSpan {
  /** The result's `to_name`: the tag that displayed the text, which is often its key in `data`. */
  readonly tagName: unknown;
}

function parseRegions(results: readonly Fields[], { location }: Task): Region[] {
  const regions = new Map<unknown, Region>();
  for (const { id, value, to_name: tagName } of results) {
    // Other results for a region, such as a choice, repeat its id without labels.
    if (!isObject(value) || !('start' in value) || regions.get(id)?.type !== undefined) continue;
    // These projects index a DOM node or a paragraph, and then a character in it.
    if ('startOffset' in value) {
      const project = String(value.start).startsWith('/') ? 'HTML' : 'Paragraphs';
      const detail = messages.unsupportedLabelStudioProject({ project });
      throw new FewlabelError('UNREADABLE_FILE', detail, location);
    }
    const [type] = [value.labels].flat();
    regions.set(id, { id, pos: [value.start, value.end], name: value.text, type, tagName });
  }
  return [...regions.values()];
}

/** The export does not record which field of `data` was annotated, so the regions' texts decide. */
function inferTextKey({ data, location }: Task, regions: readonly Region[]): string {
  const keys = Object.keys(data).filter((key) => typeof data[key] === 'string');
  const matchingKeys = keys.filter((key) =>
    regions.every(
      ({ name }) => typeof name !== 'string' || String(data[key]).includes(name.trim()),
    ),
  );
  const candidates = matchingKeys.length > 0 ? matchingKeys : keys;
  const key =
    candidates.length === 1
      ? candidates[0]
      : [regions[0]?.tagName, 'text'].find((name) => candidates.includes(name as string));
  if (typeof key === 'string') return key;
  throw createDataError(
    messages.ambiguousTextField({ keys: candidates.map(truncateValue) }),
    location,
  );
}

/** Some versions write a line break in a region's text as the two characters `\n`. */
function unescapeLineBreaks(region: Region, text: string): Region {
  const { name } = region;
  if (typeof name !== 'string' || text.includes(name)) return region;
  return { ...region, name: name.replaceAll('\\n', '\n') };
}

function parseAnnotation(annotation: Fields, task: Task): AnnotatedDocument[] {
  const { data, location, warnings } = task;
  const results = parseObjectArray(annotation.result, 'result', location);
  const arrows = results.filter(({ type }) => type === 'relation');
  const regions = parseRegions(results, task);
  if (arrows.length === 0 && regions.length < 2) return [];
  const textKey = inferTextKey(task, regions);
  const text = String(data[textKey]);
  const spans = regions.map((region) => unescapeLineBreaks(region, text));
  const { entities, getEntity } = createEntityLookup(text, spans, location, warnings);
  const relations = arrows.flatMap(({ from_id: fromId, to_id: toId, direction, labels }) => {
    const [from, to] = [getEntity(fromId), getEntity(toId)];
    const pairs = [
      ...(direction === 'left' ? [] : [{ h: from, t: to }]),
      ...(direction === 'left' || direction === 'bi' ? [{ h: to, t: from }] : []),
    ];
    const labelList: unknown[] = [labels].flat();
    return (labelList.length > 0 ? labelList : [undefined]).flatMap((relation) =>
      pairs.map((pair) => ({ ...pair, relation })),
    );
  });
  return [{ text, extra: omitKeys(data, [textKey]), entities, relations }];
}

function selectAnnotations(record: Fields, { location, warnings }: Task): Fields[] {
  const annotations = parseObjectArray(
    record.annotations ?? record.completions,
    'annotations',
    location,
  );
  const completed = annotations.filter((annotation) => !annotation.was_cancelled);
  const groundTruth = completed.filter((annotation) => annotation.ground_truth);
  const selected = groundTruth.length > 0 ? groundTruth : completed;
  if (selected.length < annotations.length) warnings.add(messages.annotationsExcluded(), location);
  if (selected.length > 1) warnings.add(messages.annotationsMerged(), location);
  return selected;
}

function isJsonMinRecord(record: Fields): boolean {
  return 'annotation_id' in record && 'annotator' in record;
}

function getRelationKey({ h, t, relation }: AnnotatedRelation): string {
  return JSON.stringify([(h as AnnotatedSpan).pos, (t as AnnotatedSpan).pos, relation]);
}

function parseTask(
  record: Fields,
  location: ErrorLocation,
  warnings: RowWarnings,
): AnnotatedDocument[] {
  const { data } = record;
  if (!isObject(data)) {
    const message = isJsonMinRecord(record)
      ? messages.labelStudioJsonMin()
      : messages.missingTaskData();
    throw createDataError(message, location);
  }
  const task = { data, location, warnings };
  const annotations = selectAnnotations(record, task).flatMap((item) =>
    parseAnnotation(item, task),
  );
  return Array.from(Map.groupBy(annotations, ({ text }) => text).values(), (group) => {
    const relations = group.flatMap((annotation) => annotation.relations);
    return {
      ...group[0],
      id: record.id,
      entities: group.flatMap(({ entities }) => entities),
      relations: [...new Map(relations.map((item) => [getRelationKey(item), item])).values()],
    };
  });
}

export const labelStudio: FormatDefinition = {
  json: {
    matchesRecord: (record) =>
      isObject(record.data)
        ? 'annotations' in record || 'completions' in record
        : isJsonMinRecord(record),
    createParser: () => parseTask,
  },
};
