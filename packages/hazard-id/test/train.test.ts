import { Random } from '@fewlabel/core';
import { slowTest } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HAZARD_FACTORS, HazardModel, readFactorTable } from '../src';
import { findListedInputs } from '../src/recipes/paper-recipe';
import { BY_FIELDS, BY_TEXT, KEYWORDS, createSyntheticReports, openTextTable } from './reports';

const reports = createSyntheticReports(150);
const unseen = createSyntheticReports(60, 1);

describe('training', () => {
  it('learns from text, and cites the keyword', async () => {
    const model = await HazardModel.train(reports, BY_TEXT);
    expect(model.training).toMatchObject({
      rows: 150,
      heldOut: { method: 'crossValidation', rows: 150, accuracy: 1 },
      columns: [{ name: 'narrative', kind: 'text' }],
    });
    (await model.predict(unseen)).forEach(({ labels, evidence, ranking, confidence }, i) => {
      expect(labels).toEqual([unseen[i].hazard]);
      expect(confidence).toBe(ranking[0].probability);
      expect(KEYWORDS[labels[0]]).toContain(evidence[0].value);
    });
  });

  it('learns from fields, tells their kinds, and cites the one that matters', async () => {
    const model = await HazardModel.train(reports, BY_FIELDS);
    expect(model.training.columns.map(({ kind }) => kind)).toEqual(['number', 'category', 'date']);
    expect(model.training.leftOut).toMatchObject([{ name: 'id', reason: 'looks like an id' }]);
    const [, storm, tired] = await model.predict(unseen);
    expect([storm.evidence[0].column, tired.evidence[0]]).toMatchObject([
      'wind',
      { column: 'shift', value: 'night' },
    ]);
    expect((await model.evaluate(unseen)).accuracy).toBeGreaterThan(0.95);
  });

  it('learns Chinese', async () => {
    const phrases = {
      设备: ['液压系统漏油', '发动机故障'],
      环境: ['遭遇雷雨天气', '跑道上有鸟击'],
    };
    const rows = Array.from({ length: 40 }, (_, i) => {
      const label = i % 2 ? '设备' : '环境';
      return {
        描述: `航班${100 + i}${['起飞后', '进近时', '滑行中'][i % 3]}${phrases[label][(i >> 1) % 2]}，机组已报告`,
        类别: label,
      };
    });
    const model = await HazardModel.train(rows, { label: '类别' });
    const [leak, storm] = await model.predict([
      { 描述: '左侧液压管路渗油' },
      { 描述: '前方有雷雨' },
    ]);
    expect([leak.labels, leak.evidence[0].value, storm.labels]).toEqual([
      ['设备'],
      '液压',
      ['环境'],
    ]);
  });

  it('learns the season from a date, and an interaction among noise columns', async () => {
    const random = new Random(0);
    const draw = () => {
      const date = new Date(Date.UTC(2015, 0, random.integer(3000)));
      const noise = Object.fromEntries([...'uvwxyz'].map((name) => [name, random.normal()]));
      return { date, ...noise, label: date.getUTCMonth() < 6 === noise.u > 0 ? 'yes' : 'no' };
    };
    const model = await HazardModel.train(Array.from({ length: 600 }, draw), {
      label: 'label',
      nodes: 150,
    });
    expect((await model.evaluate(Array.from({ length: 300 }, draw))).accuracy).toBeGreaterThan(
      0.88,
    );
  });

  it('reads several labels a row', async () => {
    const pairs = reports.slice(1).map((report, i) =>
      i % 2
        ? report
        : {
            narrative: `${report.narrative} ${reports[i].narrative}`,
            hazard: `${report.hazard}； ${reports[i].hazard}`,
          },
    );
    const model = await HazardModel.train(pairs, { ...BY_TEXT, multiLabel: ';' });
    const [both] = await model.predict([
      { narrative: 'during the climb we noticed icing and the engine later checked normal' },
    ]);
    expect(both.labels.toSorted()).toEqual(['environment', 'equipment']);
    expect(model.categories).toHaveLength(3);
  });

  slowTest('scores chance, not memory, on random labels entered twice', async () => {
    const random = new Random(1);
    const noise = createSyntheticReports(500).map((report) => ({
      ...report,
      hazard: 'ab'[random.integer(2)],
    }));
    expect(
      (await HazardModel.train([...noise, ...noise], { label: 'hazard', nodes: 300 })).training
        .heldOut!.accuracy,
    ).toBeLessThan(0.63);
  });

  it('skips and counts unlabelled rows, and unifies the forms of a label', async () => {
    const messy = reports.map((report, i) => ({
      ...report,
      hazard:
        i < 3
          ? ` ${report.hazard.toUpperCase()}`
          : i < 9
            ? ' '
            : report.hazard.replace('people', 'None'),
    }));
    const model = await HazardModel.train(messy, BY_TEXT);
    expect(model.training).toMatchObject({ rows: 144, unlabelled: 6 });
    expect(model.categories.map(({ label }) => label)).toEqual([
      'equipment',
      'environment',
      'PEOPLE',
      'None',
    ]);
  });

  it('points out a copy of the label, a row number, and labels that are lists', async () => {
    const rows = reports.map(({ wind, hazard }, i) => {
      const label = i % 50 === 0 ? `${hazard};other` : hazard;
      return { n: i + 1, code: `(${label})`, wind, hazard: label };
    });
    const { leftOut, warnings } = (await HazardModel.train(rows, { label: 'hazard' })).training;
    expect(leftOut).toMatchObject([
      { name: 'n', reason: 'looks like an id' },
      { name: 'code', reason: 'reveals the label' },
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/revealing the label: "code"/),
      expect.stringMatching(/multiLabel ';'/),
    ]);
  });

  it('tells times, gaps, codes and earlier predictions', async () => {
    const rows = reports.map(({ wind, hazard }, i) => ({
      time: `${i % 24}:${10 + (i % 47)}:07`,
      wind: i % 3 ? wind : 'not reported',
      postcode: 1000 + (i % 7),
      ...{ predicted: hazard, confidence: wind, ranking: hazard },
      hazard: i === 0 ? '#N/A' : i === 1 ? '?' : hazard,
    }));
    const { training } = await HazardModel.train(rows, {
      label: 'hazard',
      categories: ['postcode'],
    });
    expect(training.columns.map(({ kind }) => kind)).toEqual(['number', 'number', 'category']);
    expect([training.leftOut.length, training.unlabelled]).toEqual([3, 1]);
    expect(training.warnings[0]).toMatch(/Learned as categories: "\?"/);
  });

  it('works on two rows', async () => {
    const model = await HazardModel.train(
      [
        { note: 'smoke', y: 'fire' },
        { note: 'puddle', y: 'leak' },
      ],
      { label: 'y', text: ['note'] },
    );
    expect((await model.predict([{ note: 'a puddle' }]))[0].labels).toEqual(['leak']);
  });

  it.each([
    [{ label: 'hazzard' }, /Did you mean "hazard"/],
    [{ label: 'hazard', text: ['hazard'] }, /cannot also be an input/],
    [{ label: 'hazard', ignore: ['id', 'narrative', 'wind', 'shift', 'date'] }, /no input column/],
    [{ label: 'hazard', factors: HAZARD_FACTORS }, /only the paper recipe/],
  ])('rejects %j', (options, message) =>
    expect(HazardModel.train(reports, options)).rejects.toThrow(message),
  );

  it('rejects a single category', () =>
    expect(
      HazardModel.train(
        reports.filter(({ hazard }) => hazard === 'people'),
        BY_TEXT,
      ),
    ).rejects.toThrow(/two categories/));
});

describe('the paper recipe', () => {
  it('learns', async () => {
    const model = await HazardModel.train(reports, { ...BY_TEXT, recipe: 'paper' });
    expect((await model.evaluate(unseen)).accuracy).toBeGreaterThan(0.9);
  });

  it("finds the factor table's terms in words, values and column names", async () => {
    const encoder = {
      fields: [
        { name: '天气', kind: 'number', whenMissing: [0] },
        { name: 'cause', kind: 'category', levels: ['birds', 'other'] },
      ],
      vocabulary: { terms: ['fatigu', 'gate'] },
    };
    expect(findListedInputs(encoder, HAZARD_FACTORS)).toEqual([true, true, false, true, false]);
    const trained = await readFactorTable(
      (await openTextTable('Domain;Term\nground;Gates\n')).file,
    );
    expect(findListedInputs(encoder, trained)).toEqual([false, false, false, false, true]);
  });
});

describe('stream', () => {
  const random = new Random(2);
  const drifting = Array.from({ length: 2500 }, (_, i) => {
    const level = random.normal();
    return { level, state: level > 0 === i % 500 < 250 ? 'high' : 'low' };
  });

  it('chooses to forget where the rule drifts, and gains by it', async () => {
    const { report, model } = await HazardModel.stream(drifting, { label: 'state' });
    const steady = await HazardModel.stream(drifting, { label: 'state', forgetting: 1 });
    expect(report).toMatchObject({ rows: 2000, warmUp: 500 });
    expect(report.accuracy).toBeGreaterThan(0.85);
    expect(steady.report.accuracy).toBeLessThan(0.6);
    expect(model.categories.reduce((sum, { rows }) => sum + rows, 0)).toBe(2500);
  });

  it('cannot see a label before predicting it', async () => {
    const noise = drifting.map(({ level }) => ({ level, state: 'ab'[random.integer(2)] }));
    expect(
      (await HazardModel.stream(noise, { label: 'state', forgetting: 0.9 })).report.accuracy,
    ).toBeLessThan(0.55);
  });
});
