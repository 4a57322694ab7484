// Runs one timed job, with JSON on standard input and output: main.js MODULE FUNCTION [CHECKOUT].
import { registerHooks } from 'node:module';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';

const [moduleName, functionName, checkoutDirectory] = process.argv.slice(2);

if (checkoutDirectory) {
  const parentURL = pathToFileURL(join(checkoutDirectory, 'package.json')).href;
  registerHooks({
    resolve: (specifier, context, resolveNext) =>
      resolveNext(
        specifier,
        specifier.startsWith('@fewlabel/') ? { ...context, parentURL } : context,
      ),
  });
}

const jobs = await import(`./${moduleName}.js`);
console.log(JSON.stringify(await jobs[functionName](await json(process.stdin))));
