// The files of the hazard quickstart: synthetic workplace reports and their taxonomy.
import { writeTable } from '@fewlabel/table-io';
import type { ExampleFile, FileSet } from '../file-set.js';
import { loadWorkplaceReports } from './workplace-reports.js';

function createFile(
  name: string,
  description: string,
  columns: string[],
  rows: string[][],
): ExampleFile {
  return {
    name,
    description,
    write: (path, options) => writeTable(path, columns, [rows], options),
  };
}

export function createHazardFiles(): FileSet {
  const { columns, rows, taxonomy } = loadWorkplaceReports();
  const [earlier, later] = [rows.slice(0, 900), rows.slice(900)];
  const dropLabel = (cells: string[]): string[] => cells.slice(0, -1);
  return {
    synthetic: true,
    source:
      'Synthetic workplace incident reports, generated from templates that a language model wrote. About 6% are too vague to classify, 2% have a random category, and Vehicle rises in the last quarter. Real reports are harder.',
    files: [
      createFile(
        'taxonomy.csv',
        '8 categories, with descriptions and parents',
        ['category', 'description', 'parent'],
        taxonomy.map(({ name, description, parent }) => [name, description, parent]),
      ),
      createFile(
        'reports.csv',
        '900 reports without a category',
        dropLabel(columns),
        earlier.map(dropLabel),
      ),
      createFile(
        'reviewed.csv',
        'the first 50 of them, with their category',
        columns,
        earlier.slice(0, 50),
      ),
      createFile('archive.csv', 'all 900, with their category', columns, earlier),
      createFile('test.csv', 'the next 300 reports, with their category', columns, later),
      createFile('all.csv', 'all 1,200 reports; the last 300 have no category', columns, [
        ...earlier,
        ...later.map((cells) => cells.with(-1, '')),
      ]),
    ],
  };
}
