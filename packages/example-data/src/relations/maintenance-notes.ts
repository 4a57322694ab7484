// Synthetic English maintenance notes, generated from sentence templates.
import type { Random } from '@fewlabel/core';
import { checkExamples, type RelationExample } from '@fewlabel/relation-data';

/** Entity names by type. */
export const ENTITY_NAMES: Record<string, string[]> = {
  fault:
    'corrosion,overheating,vibration,cavitation,leakage,arcing,misalignment,metal fatigue,condensation,contamination,wear,icing'.split(
      ',',
    ),
  part: 'bearing,impeller,gasket,rotor,drive shaft,relay,filter,nozzle,coupling,winding,seal,valve'.split(
    ',',
  ),
  machine:
    'pump,compressor,turbine,gearbox,generator,boiler,conveyor,transformer,chiller,crane'.split(
      ',',
    ),
  remedy:
    'lubrication,insulation,balancing,regular cleaning,ventilation,galvanising,trace heating,shielding'.split(
      ',',
    ),
};

/** In each template, H is replaced by the head and T by the tail. */
const TEMPLATES: [relation: string, headType: string, tailType: string, sentences: string[]][] = [
  [
    'causes',
    'fault',
    'fault',
    [
      'H caused T.',
      'H soon led to T.',
      'T was traced to H.',
      'the T resulted from H.',
      'H often brings on T.',
    ],
  ],
  [
    'damages',
    'fault',
    'part',
    [
      'H damaged the T.',
      'the T was ruined by H.',
      'H had cracked the T.',
      'the T failed because of H.',
    ],
  ],
  [
    'part of',
    'part',
    'machine',
    [
      'the H of the T was replaced.',
      'the H sits inside the T.',
      'the T has a new H.',
      'each T contains a H.',
      'the crew removed the H from the T.',
    ],
  ],
  [
    'prevents',
    'remedy',
    'fault',
    ['H prevents T.', 'T is avoided by H.', 'H keeps T away.', 'the manual advises H against T.'],
  ],
  [
    'NA',
    'machine',
    'machine',
    [
      'the H and the T were inspected.',
      'we visited the H before the T.',
      'the H is older than the T.',
    ],
  ],
  ['NA', 'fault', 'fault', ['the checklist covers H and T.', 'neither H nor T was found.']],
  [
    'NA',
    'part',
    'part',
    ['the store has a spare H but no T.', 'the H arrived a week after the T.'],
  ],
];
const PREFIXES = [
  '',
  '',
  'last winter, ',
  'according to the log, ',
  'at the north plant, ',
  'as expected, ',
];

export const MAINTENANCE_TEXT =
  'The night shift stopped the line at two. Misalignment caused vibration. Vibration soon led to metal fatigue, and metal fatigue had cracked the drive shaft. ' +
  'The drive shaft of the pump was replaced.\n\nThe bearing sits inside the pump. The bearing was ruined by overheating. Lubrication prevents overheating. ' +
  'The manual advises balancing against vibration. The boiler and the chiller were inspected.';

export function generateMaintenanceExamples(count: number, random: Random): RelationExample[] {
  const sampleItem = <Item>(items: readonly Item[]): Item => items[random.integer(items.length)];
  const inputs = Array.from({ length: count }, () => {
    const [relation, headType, tailType, sentences] = sampleItem(TEMPLATES);
    const head = sampleItem(ENTITY_NAMES[headType]);
    const tail = sampleItem(ENTITY_NAMES[tailType].filter((name) => name !== head));
    const uncapitalized =
      sampleItem(PREFIXES) +
      sampleItem(sentences).replace(/[HT]/g, (placeholder) => (placeholder === 'H' ? head : tail));
    const text = uncapitalized[0].toUpperCase() + uncapitalized.slice(1);
    const [h, t] = [head, tail].map((name) => {
      const start = uncapitalized.search(new RegExp(`\\b${name}\\b`));
      return {
        name: text.slice(start, start + name.length),
        pos: [start, start + name.length] as const,
      };
    });
    return { text, h, t, relation };
  });
  return checkExamples(inputs);
}
