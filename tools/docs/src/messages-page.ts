// Generates the list of message codes from the calls of `defineMessages`.
import ts from 'typescript';
import { formatCode, formatPage, formatTable } from './markdown.js';

function listMessageRows(checker: ts.TypeChecker, node: ts.Node): string[][] {
  if (!ts.isCallExpression(node) || node.expression.getText() !== 'defineMessages') {
    const rows: string[][] = [];
    node.forEachChild((child) => void rows.push(...listMessageRows(checker, child)));
    return rows;
  }
  const namespace = (node.arguments[0] as ts.StringLiteral).text;
  return checker.getPropertiesOfType(checker.getTypeAtLocation(node)).map((factory) => {
    const [signature] = checker.getTypeOfSymbol(factory).getCallSignatures();
    const params = checker.getTypeOfSymbol(signature.parameters[0]).getNonNullableType();
    const names = params.getProperties().map(({ name }) => formatCode(name));
    return [formatCode(`${namespace}.${factory.name}`), names.join(', ')];
  });
}

export function generateMessagesPage(program: ts.Program): string {
  const rows = program
    .getSourceFiles()
    .filter(({ isDeclarationFile, text }) => !isDeclarationFile && text.includes('defineMessages('))
    .flatMap((source) => listMessageRows(program.getTypeChecker(), source))
    .sort(([a], [b]) => a.localeCompare(b, 'en'));
  return formatPage([
    '# Message codes',
    'Every error, warning and progress stage is a message with these fields. Programs should test `code` and read `params`, because `text` may be reworded in any release. [@fewlabel/core](../../packages/core/README.md#messages) shows where to find a message, and how to translate it.',
    formatTable(
      ['Field', 'Meaning'],
      [
        ['`code`', 'One of the codes below'],
        ['`params`', 'The values that the message names'],
        ['`location`', 'If known, the `file`, `row` and `column` that it is about'],
        ['`text`', 'The message in English'],
      ],
    ),
    formatTable(['Code', 'Parameters'], rows),
  ]);
}
