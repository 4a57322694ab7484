import { expect, it } from 'vitest';
import { extractTriples } from '../src/dictionary/extract-triples.js';

// The names are invented.
it.each([
  ['青鷺仙', '又作蒼鷺仙，碧羽仙，鳥名。', ['青鷺仙 别称 蒼鷺仙', '青鷺仙 别称 碧羽仙']],
  ['青鷺仙', '碧羽仙之異名。', ['青鷺仙 别称 碧羽仙']],
  ['青鷺仙', '與碧羽仙同。', ['青鷺仙 别称 碧羽仙']],
  ['鷺仙', '青鷺仙之略稱。', ['青鷺仙 简称 鷺仙']],
  ['鷺仙', '具名青鷺仙，二卷。', ['青鷺仙 简称 鷺仙']],
  ['尼羅婆迦', 'Nīlabaka，譯曰青鷺。', ['尼羅婆迦 梵文 Nīlabaka', '尼羅婆迦 梵意译 青鷺']],
  [
    '青鷺仙',
    '梵名尼羅婆迦Nīlabaka，譯言青鷺。',
    ['尼羅婆迦 梵文 Nīlabaka', '青鷺仙 梵音译 尼羅婆迦', '尼羅婆迦 梵意译 青鷺'],
  ],
  ['尼羅婆迦', '青鷺仙之梵名也。', ['青鷺仙 梵音译 尼羅婆迦']],
  ['青鷺仙', '巴Nilabako，巴利Nilabako。', []],
  ['青鷺仙', '三羽仙之一。', ['青鷺仙 合称 三羽仙']],
  [
    '三羽仙',
    '一、青鷺仙，又名碧羽仙，見三山記十二。',
    ['青鷺仙 合称 三羽仙', '青鷺仙 别称 碧羽仙'],
  ],
  ['三羽仙', '見畫記，三山記十二。', []],
  ['白沙童子', '相傳為青鷺仙之化身。', ['青鷺仙 化身 白沙童子']],
  [undefined, '畫記曰：「尼羅婆迦，此云青鷺。」', ['尼羅婆迦 梵意译 青鷺']],
  [undefined, '尼羅婆迦者秦言青鷺。', ['尼羅婆迦 梵意译 青鷺']],
  [undefined, '又名碧羽仙。', []],
  ['青鷺仙', '見碧羽仙條。', []],
])('under %s, reads %s', (headword, sentence, expected) => {
  const triples = extractTriples(sentence, headword);
  expect(triples.map(({ head, relation, tail }) => `${head} ${relation} ${tail}`)).toEqual(
    expected,
  );
});
