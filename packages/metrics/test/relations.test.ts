import { describe, expect, it } from 'vitest';
import { isSemEvalLabel, relationScores, semEvalScore } from '../src';

const isNoRelation = (label: string) => label === 'NA';

describe('relationScores', () => {
  it('gives no credit for "no relation"', () => {
    const truth = ['a', 'a', 'a', 'b', 'NA', 'NA', 'NA', 'NA'];
    const predicted = ['a', 'a', 'NA', 'a', 'c', 'b', 'NA', 'NA'];
    const scores = relationScores(truth, predicted, isNoRelation);
    // 2 right, of 5 predicted and 4 true relations. F1 is 2/3 for a, and 0 for b and c.
    expect(scores).toMatchObject({ rows: 8, accuracy: 0.5, precision: 0.4, recall: 0.5 });
    expect(scores.microF1).toBeCloseTo(4 / 9, 12);
    expect(scores.macroF1).toBeCloseTo(2 / 9, 12);
    expect(scores.labels.map(({ label }) => label)).toEqual(['NA', 'a', 'b', 'c']);
    expect(scores.confusion).toContainEqual({ truth: 'NA', predicted: 'NA', rows: 2 });
  });

  it('gives zeros without any relation', () => {
    const zeros = { microF1: 0, macroF1: 0, precision: 0, recall: 0 };
    expect(relationScores(['NA'], ['NA'], isNoRelation)).toMatchObject({ ...zeros, accuracy: 1 });
    expect(relationScores([], [], isNoRelation)).toMatchObject(zeros);
  });

  it('accepts any label as "no relation", so a model that finds nothing scores 0', () => {
    const scores = relationScores([...'00001'], [...'00000'], (label) => label === '0');
    expect(scores).toMatchObject({ accuracy: 0.8, microF1: 0, macroF1: 0, recall: 0 });
  });

  it('counts a true relation that is never predicted against recall', () => {
    const scores = relationScores(['a', 'unseen'], ['a', 'NA'], isNoRelation);
    expect(scores).toMatchObject({ precision: 1, recall: 0.5, macroF1: 0.5 });
  });

  it('rejects lists of different lengths', () => {
    expect(() => relationScores(['a'], [], isNoRelation)).toThrow(
      '0 predictions for 1 true labels',
    );
  });
});

describe('semEvalScore', () => {
  const [cause, effect] = ['Cause-Effect(e1,e2)', 'Cause-Effect(e2,e1)'];
  const [topic, origin] = ['Message-Topic(e1,e2)', 'Entity-Origin(e1,e2)'];

  it('needs the direction, counts skips against recall, and averages over true relations', () => {
    const truth = [cause, effect, effect, topic, topic, 'Other', 'Other', 'Other'];
    const predicted = [cause, cause, undefined, topic, origin, topic, cause, 'Other'];
    // Cause-Effect has P = R = 1/3, and Message-Topic P = R = 1/2.
    expect(semEvalScore(truth, predicted)).toBeCloseTo(5 / 12, 12);
  });

  it('gives 0 for Other alone', () => {
    expect(semEvalScore(['Other'], ['Other'])).toBe(0);
  });

  it('recognizes the labels of the task', () => {
    expect(['Other', effect, 'cause-effect (e1, e2)'].every(isSemEvalLabel)).toBe(true);
    expect(['Cause-Effect', 'Cause-Effect(e1,e1)', 'A-B(e1,e2)'].some(isSemEvalLabel)).toBe(false);
    expect(() => semEvalScore([cause, cause], [cause, 'owns'])).toThrow('row 2: "owns" is not');
  });
});
