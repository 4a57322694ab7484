// The hazard API on loopback: prediction throughput, review latency, and page latency during training.
import { setTimeout } from 'node:timers/promises';
import { writeTable } from '@fewlabel/table-io';
import autocannon from 'autocannon';
import { getHazardFile, HAZARD_DATASETS, type HazardDataset } from '../data/hazard.js';
import { readColumn } from '../data/tables.js';
import { createOutputPath } from '../harness/files.js';
import { getPeerArguments } from '../harness/processes.js';
import { isSelected, settings } from '../harness/settings.js';
import { computeMedian, timeCall } from '../harness/timing.js';
import {
  formatNumber,
  formatValue,
  roundToDigits,
  toSeconds,
  type Row,
  type Rows,
} from '../reporting/values.js';
import { createTimingRow, roundMegabytes } from './comparison.js';
import { POLL_INTERVAL_MS, ServerProcess } from './server-process.js';

const [CONNECTION_COUNT, WARM_UP_SECONDS, LOAD_SECONDS] = [10, 4, 8];
const [REVIEW_COUNT, UNDO_INTERVAL] = [100, 10];

function readNarratives(dataset: HazardDataset): Promise<string[]> {
  return readColumn(getHazardFile(dataset, 'test'), 'narrative');
}

/** Sends requests of one narrative each. */
async function runLoadTest(
  server: ServerProcess,
  path: string,
  dataset: HazardDataset,
): Promise<Row['values']> {
  const options = {
    url: server.url + path,
    requests: (await readNarratives(dataset)).map((narrative) => ({
      body: JSON.stringify({ reports: [{ narrative }] }),
    })),
    method: 'POST' as const,
    headers: { 'content-type': 'application/json' },
    connections: CONNECTION_COUNT,
  };
  await autocannon({ ...options, duration: WARM_UP_SECONDS });
  const { requests, latency, non2xx, errors } = await autocannon({
    ...options,
    duration: LOAD_SECONDS,
  });
  if (non2xx + errors > 0) throw new Error(`${non2xx + errors} requests to ${path} failed`);
  return {
    'Requests per second': roundToDigits(requests.average),
    p99: toSeconds(latency.p99 / 1000),
    MB: roundMegabytes(server),
  };
}

export async function* compareThroughput(): Rows {
  for (const dataset of (['asrs', 'safenet'] as const).filter(isSelected)) {
    {
      await using server = await ServerProcess.start();
      const path = `/api/hazard/${await server.trainHazardProject(dataset)}/predict`;
      yield {
        labels: { Data: dataset, Server: 'fewlabel' },
        values: await runLoadTest(server, path, dataset),
      };
    }
    if (!settings.peers) continue;
    await using peer = await ServerProcess.start([
      ...getPeerArguments('server'),
      getHazardFile(dataset, 'train'),
      HAZARD_DATASETS[dataset].label,
    ]);
    yield {
      labels: { Data: dataset, Server: 'FastAPI' },
      values: await runLoadTest(peer, '/predict', dataset),
    };
  }
}

function createLatencyRow(task: string, times: readonly number[]): Row {
  const note = `slowest of ${times.length}; median ${formatValue(toSeconds(computeMedian(times)))}`;
  return createTimingRow(task, { seconds: Math.max(...times) }, note);
}

async function* measureReviewSession(pendingCount: number): Rows {
  await using server = await ServerProcess.start();
  const [project, narratives] = [
    await server.trainHazardProject('asrs'),
    await readNarratives('asrs'),
  ];
  const [path, file, size] = [
    `/hazard/${project}`,
    createOutputPath('pending.csv'),
    `${formatNumber(pendingCount)} reports`,
  ];
  const getNarrative = (index: number): string => narratives[index % narratives.length];
  await writeTable(
    file,
    ['number', 'narrative'],
    [Array.from({ length: pendingCount }, (_, i) => [i, getNarrative(i)])],
  );
  const { seconds } = await timeCall(async () => {
    await server.runJob(`${path}/add`, { table: await server.uploadFile(project, file) });
    await server.sendRequest('GET', `${path}/queue`);
  });
  yield createTimingRow(`Add and rank, ${size}`, { seconds, megabytes: server.megabytes });

  const predictReport = async (index: number): Promise<string> =>
    JSON.stringify(
      await server.sendRequest('POST', `${path}/predict`, {
        reports: [{ narrative: getNarrative(index) }],
      }),
    );
  const [reviewTimes, pageTimes, undoTimes]: number[][] = [[], [], []];
  for (let i = 0; i < REVIEW_COUNT; i++) {
    // A report's key is its table number and its spreadsheet row number.
    const [predictionBefore, reviewPath] = [await predictReport(i), `${path}/reviews/2-${i + 2}`];
    const review = await timeCall(() =>
      server.sendRequest('PUT', reviewPath, { labels: ['people'] }).then(() => predictReport(i)),
    );
    if (review.result === predictionBefore)
      throw new Error(`PUT ${reviewPath} did not change the prediction`);
    reviewTimes.push(review.seconds);
    const page = await timeCall(async () => {
      const { reports } = await server.sendRequest<{ reports: { key: string }[] }>(
        'GET',
        `${path}/queue?count=30`,
      );
      await server.sendRequest('GET', `${path}/reports/${reports[0].key}`);
    });
    pageTimes.push(page.seconds);
    if ((i + 1) % UNDO_INTERVAL === 0)
      undoTimes.push((await timeCall(() => server.sendRequest('DELETE', reviewPath))).seconds);
  }
  yield createLatencyRow(`Review, then predict, ${size}`, reviewTimes);
  yield createLatencyRow(`Rank again and show the next, ${size}`, pageTimes);
  yield createLatencyRow(`Undo, ${size}`, undoTimes);
  yield createTimingRow(
    `Export XLSX, ${size}`,
    await timeCall(() => server.sendRequest('GET', `${path}/export?format=xlsx`)),
  );
}

async function measureLatencyDuringTraining(): Promise<number[]> {
  await using server = await ServerProcess.start();
  const project = await server.trainHazardProject('asrs');
  const paths = ['/', `/api/projects/${project}`, `/api/hazard/${project}/reports/1-2`];
  const fetchPage = async (path: string): Promise<void> => {
    const response = await fetch(server.url + path);
    const text = await response.text();
    if (!response.ok) throw new Error(`GET ${path}: ${text}`);
  };
  for (const path of paths) await fetchPage(path);
  const { job } = await server.startHazardTraining('tmc2007');
  const times: number[] = [];
  while (await server.isJobActive(job)) {
    for (const path of paths) times.push((await timeCall(() => fetchPage(path))).seconds);
    await setTimeout(POLL_INTERVAL_MS);
  }
  return times;
}

export async function* measureReviews(): Rows {
  for (const pendingCount of [2000, 20_000])
    if (isSelected(`${formatNumber(pendingCount)} reports`))
      yield* measureReviewSession(pendingCount);
  const task = 'A page or a report, during training';
  if (isSelected(task)) yield createLatencyRow(task, await measureLatencyDuringTraining());
}
