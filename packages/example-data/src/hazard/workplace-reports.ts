// Generates synthetic workplace incident reports, with some wrong labels and one rising category.
import { Random } from '@fewlabel/core';
import {
  CATEGORIES,
  CONTEXT,
  FOLLOW_UP,
  PERSON,
  VAGUE_EVENTS,
  type WorkplaceCategory,
} from './workplace-phrases.js';

/** The result of `loadWorkplaceReports`. */
export interface WorkplaceReports {
  /** `report` (an id), `date`, `site`, `narrative` and `category`. */
  readonly columns: string[];
  /** The reports in date order, each with its category. */
  readonly rows: string[][];
  /** The eight categories, for the `taxonomy` option of a hazard model. */
  readonly taxonomy: {
    /** The category's name. */
    readonly name: string;
    /** What its reports are about. */
    readonly description: string;
    /** The group that it belongs to. */
    readonly parent: string;
  }[];
}

const REPORT_COUNT = 1200;
const DAY_COUNT = 731;
const [VAGUE_FRACTION, WRONG_LABEL_FRACTION] = [0.06, 0.02];
/** From this fraction of the reports on, the weight of `RISING_CATEGORY` is multiplied by `RISE_FACTOR`. */
const RISE_START = 0.875;
const RISE_FACTOR = 5;
const RISING_CATEGORY = 'Vehicle';

/**
 * Generates 1,200 synthetic incident reports of 2023 and 2024 from templates, the same on every call.
 * About 6% are too vague to classify, and 2% have a random category. `Vehicle` rises in the last quarter.
 * Scores on them say nothing about accuracy on real reports.
 *
 * @returns The table and its taxonomy.
 * @example
 * const { columns, rows, taxonomy } = loadWorkplaceReports();
 */
export function loadWorkplaceReports(): WorkplaceReports {
  const random = new Random(1);
  const chooseItem = <Item>(items: readonly Item[]): Item => items[random.integer(items.length)];
  const expandTemplate = (template: string): string =>
    template
      .replaceAll('PERSON', PERSON)
      .replace(/\{(.*?)\}/g, (_, choices: string) => chooseItem(choices.split('|')));
  const chooseCategory = (riseFactor: number): WorkplaceCategory =>
    chooseItem(
      CATEGORIES.flatMap((category) =>
        new Array<WorkplaceCategory>(
          category.weight * (category.name === RISING_CATEGORY ? riseFactor : 1),
        ).fill(category),
      ),
    );
  const rows = Array.from({ length: REPORT_COUNT }, (_, i) => {
    const category = chooseCategory(i >= RISE_START * REPORT_COUNT ? RISE_FACTOR : 1);
    const event = chooseItem(random.uniform() < VAGUE_FRACTION ? VAGUE_EVENTS : category.events);
    const narrative = expandTemplate(`${event} ${CONTEXT}. ${FOLLOW_UP}.`);
    return [
      `R${String(i + 1).padStart(4, '0')}`,
      new Date(Date.UTC(2023, 0, 1 + Math.floor((i * DAY_COUNT) / REPORT_COUNT)))
        .toISOString()
        .slice(0, 10),
      chooseItem(['North', 'South', 'East']),
      narrative[0].toUpperCase() + narrative.slice(1),
      (random.uniform() < WRONG_LABEL_FRACTION ? chooseItem(CATEGORIES) : category).name,
    ];
  });
  return {
    columns: ['report', 'date', 'site', 'narrative', 'category'],
    rows,
    taxonomy: CATEGORIES.map(({ name, description, parent }) => ({ name, description, parent })),
  };
}
