import { expect, it } from 'vitest';
import { findColumn, normalizeName, tryFindColumn } from '../src/index.js';

const table = {
  file: 'a.csv',
  columns: [
    'ID',
    'id',
    'Flight Phase',
    'Assessments / Primary Problem',
    'Report 1 / Narrative',
    'Report 2 / Narrative',
  ],
};

it('normalizes names', () => expect(normalizeName(' Ｂｉｒｄ \n Strike ')).toBe('bird strike'));

it.each([
  ['id', 1],
  ['flight_phase', 2],
  ['FlightPhase', 2],
  ['primary problem', 3],
  ['report 2/narrative', 5],
])('finds %s', (name, index) => expect(findColumn(table, name)).toBe(index));

it.each([
  ['Narrative', /^a.csv: .*"Report 1 \/ Narrative" and "Report 2 \/ Narrative"/],
  ['Id', /several columns/],
  ['Primary Problme', /Did you mean "Assessments \/ Primary Problem"\?/],
  ['phase', /Did you mean "Flight Phase"/],
  ['__proto__', /Columns: "ID", "id"/],
])('rejects %s with a hint', (name, message) => {
  expect(() => findColumn(table, name)).toThrow(message);
  expect(tryFindColumn(table, name)).toBeUndefined();
});
