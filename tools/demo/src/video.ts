// Runs the video commands on synthetic recordings of a rendered figure.
import { createCommandRunner } from './run-command.js';

// The demo owns this directory, so it passes --overwrite to replace the output of any earlier run.
const runCommand = createCommandRunner('demo-output/video');

runCommand('Write the synthetic videos.', 'example video --out . --overwrite');
runCommand('Train on videos that have only tags.', 'video train tags.csv --out model --overwrite');
runCommand(
  'Find the actions in two new rounds.',
  'video detect monday.mp4 tuesday.mp4 --model model --out rounds.json --out rounds.svg --overwrite',
);
runCommand(
  'Check them. The exit status is 3, because one is incomplete.',
  'video check rounds.json --checklist checklist.csv',
  3,
);
runCommand(
  'Draw the labels on a copy.',
  'video render monday.mp4 --detections rounds.json --out monday-labelled.mp4 --overwrite',
);
