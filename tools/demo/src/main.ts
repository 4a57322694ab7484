// Runs the hazard commands on synthetic workplace reports, and on real reports that cannot be predicted well.
import { loadBirdStrikes, writeExampleFiles } from '@fewlabel/example-data';
import { writeTable } from '@fewlabel/table-io';
import { createCommandRunner } from './run-command.js';

// The demo owns this directory, so it overwrites the output of any earlier run.
const OUTPUT_DIRECTORY = 'demo-output';
const { source } = await writeExampleFiles('hazard', OUTPUT_DIRECTORY, { overwrite: true });
console.log(source);
const runCommand = createCommandRunner(OUTPUT_DIRECTORY);

runCommand(
  'Train on the names of 8 categories, with no label and no download.',
  'hazard train reports.csv --taxonomy taxonomy.csv --no-encoder --text narrative --id report --out model --overwrite',
);
runCommand('Learn 50 reviewed reports.', 'hazard learn reviewed.csv --model model');
runCommand(
  'Score the model on 300 later reports, beside the majority baseline.',
  'hazard evaluate test.csv --model model',
);
runCommand(
  'Learn the whole archive. Known reports are not counted twice.',
  'hazard learn archive.csv --model model',
);
runCommand('Fit the settings to it.', 'hazard refit --model model');
runCommand(
  'Find its labels that are probably wrong.',
  'hazard audit archive.csv --model model --count 3',
);
runCommand(
  'Mark the predictions that need no review.',
  'hazard predict test.csv --model model --min-precision 0.95 --out sorted.xlsx --overwrite',
);
runCommand('Look for a rising category.', 'hazard trend all.csv --model model --unit quarter');

const { columns, rows } = await loadBirdStrikes();
await writeTable(`${OUTPUT_DIRECTORY}/bird-strikes.csv`, columns, [rows.slice(0, 3000)], {
  overwrite: true,
});
runCommand(
  'The baseline also shows when not to trust a model. These real US FAA wildlife strikes have no narrative, and their fields say little about damage.',
  'hazard train bird-strikes.csv --label outcome --id report --out bird-model --overwrite',
);
