// The messages that all commands share.
import { defineMessages, message } from '@fewlabel/core/messages';

export const messages = defineMessages('cli', {
  checkpointsInsideOutput: message<{ checkpoints: string; out: string }>({
    en: (p, f) =>
      `${f.option('checkpoints')} ${f.quote(p.checkpoints)} must lie outside ${f.option('out')} ${f.quote(p.out)}`,
    zh: (p, f) =>
      `${f.option('checkpoints')} ${f.quote(p.checkpoints)} 必须位于 ${f.option('out')} ${f.quote(p.out)} 之外`,
  }),
  checkpointsRetained: message<{ checkpoints: string }>({
    en: (p) => `the checkpoints are in ${p.checkpoints}, and the same command resumes from them`,
    zh: (p) => `检查点位于 ${p.checkpoints}，再次运行同一命令即可继续`,
  }),
});
