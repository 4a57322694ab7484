// The child process that tests devices and engines. It sends one result for each argument.
import { checkRuntime } from '@fewlabel/nn-runtime';

for (const name of process.argv.slice(2)) {
  const result = await checkRuntime(name);
  await new Promise((resolve) => process.send?.(result, resolve));
}
process.disconnect?.();
