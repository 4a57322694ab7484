// Runs the named suites, or all of them. The exit status is 1 if a trial fails, and 2 for bad usage.
import { testFullDisk } from './full-disk.js';
import { testKills } from './kills.js';
import { testLimits } from './limits.js';
import { testRaces } from './races.js';
import { suiteNames } from './settings.js';

const SUITES = new Map<string, () => Promise<object[]>>([
  ['kills', testKills],
  ['disk', testFullDisk],
  ['races', testRaces],
  ['limits', testLimits],
]);

const unknownName = suiteNames.find((name) => !SUITES.has(name));
if (unknownName !== undefined) {
  console.error(
    `error: unknown suite "${unknownName}"; expected one of ${[...SUITES.keys()].join(', ')}`,
  );
  process.exit(2);
}
for (const [name, runSuite] of SUITES) {
  if (suiteNames.length > 0 && !suiteNames.includes(name)) continue;
  console.log(`\n${name}`);
  console.table(await runSuite());
}
