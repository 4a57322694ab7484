// Table files against pandas, and model files.
import { getHazardFile, getHazardModel, writeRepeatedRows } from '../data/hazard.js';
import { getRelationModel } from '../data/relations.js';
import { getVideoModel } from '../data/video.js';
import { createOutputPath } from '../harness/files.js';
import { runJob, runPeerJob } from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import { formatNumber, type Rows } from '../reporting/values.js';
import { checkRowCount, createComparisonRows, createTimingRow } from './comparison.js';

const PEER_NAMES = {
  CSV: { Read: 'pandas', Write: 'pandas' },
  XLSX: { Read: 'pandas, calamine', Write: 'pandas, XlsxWriter' },
};

export async function* compareTableFiles(): Rows {
  for (const [format, peerNames] of Object.entries(PEER_NAMES)) {
    for (const rowCount of [5000, 50_000]) {
      const caseName = `${format}, ${formatNumber(rowCount)} reports`;
      if (!isSelected(caseName)) continue;
      const file = await writeRepeatedRows(getHazardFile('safenet', 'train'), rowCount);
      const out = createOutputPath(`table.${format.toLowerCase()}`);
      // The peer writes last, so both read the peer's file.
      const operations = [
        ['Write', 'writeRows', 'write_rows', { file, out }],
        ['Read', 'readRows', 'read_rows', { file: out }],
      ] as const;
      for (const [verb, job, peerJob, input] of operations) {
        const run = runJob<number>('files', job, input);
        const peers = selectPeers([peerNames[verb]]).map((name) => {
          const peer = runPeerJob<number>('files', peerJob, input);
          return { ...peer, name, agreement: checkRowCount(run.result, peer.result) };
        });
        yield* createComparisonRows(`${verb} ${caseName}`, run, peers);
      }
    }
  }
}

export async function* measureModelFiles(): Rows {
  const models = [
    ['hazard', 'asrs', () => getHazardModel('asrs')],
    ['relation', 'MiniLM', () => getRelationModel('MiniLM')],
    ['relation', 'roberta-base', () => getRelationModel('roberta-base')],
    ['video', 'poses', getVideoModel],
  ] as const;
  for (const [kind, variant, getModel] of models) {
    const name = `a ${kind} model, ${variant}`;
    if (!isSelected(name)) continue;
    const input = { kind, directory: await getModel(), outputDirectory: createOutputPath('model') };
    yield createTimingRow(`Load ${name}`, runJob('models', 'loadModel', input));
    yield createTimingRow(`Save ${name}`, runJob('models', 'saveModel', input));
  }
}
