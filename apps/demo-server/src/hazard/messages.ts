// The server's messages about hazard projects, a part of ../messages.ts. The pages bundle this file.
import { message } from '@fewlabel/core/messages';

export const hazardMessages = {
  retrainingLosesReviews: message({
    en: () =>
      'training again would discard the reviews, category changes and added reports of this project: export it, and start a new project from that file',
    zh: () =>
      '重新训练会丢失本项目的复核记录、类别更改和已添加的报告：请先导出，再用导出的文件新建项目',
  }),
  twoEncoders: message({
    en: () => 'expected at most one of sentences and embeddings to be true',
    zh: () => 'sentences 与 embeddings 最多只能有一个为 true',
  }),
  noAddedTable: message({
    en: () => 'this project has no added table to remove',
    zh: () => '本项目没有可撤回的已添加表格',
  }),
  notLastTable: message({
    en: () => 'another table has been added since: only the last one can be removed',
    zh: () => '此后又添加了其他表格：只能撤回最后一个',
  }),
  reviewDuringTraining: message({
    en: () => 'the model is being trained again: review after that job has ended',
    zh: () => '模型正在重新训练：请在训练结束后再复核',
  }),
};
