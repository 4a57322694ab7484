// Generates the reference of `--json` output from the CLI's `JsonResults` interfaces.
import ts from 'typescript';
import { formatCode, formatPage, formatTable } from './markdown.js';
import { findFiles, getSummary, isOptional } from './source-program.js';

const MAX_DEPTH = 6;

class FieldLister {
  constructor(readonly checker: ts.TypeChecker) {}

  /** The members of a union without null and undefined, or the type itself. */
  #listVariants(type: ts.Type): ts.Type[] {
    const defined = type.getNonNullableType();
    return defined.isUnion() ? defined.types : [defined];
  }

  #getElementType(type: ts.Type): ts.Type | undefined {
    return this.checker.isArrayLikeType(type) ? type.getNumberIndexType() : undefined;
  }

  #isMessage(type: ts.Type): boolean {
    return type.symbol?.name === 'Message';
  }

  #isRecord(type: ts.Type): boolean {
    return (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0;
  }

  #formatJsonType(type: ts.Type): string {
    const names = this.#listVariants(type).map((variant) => {
      const element = this.#getElementType(variant);
      if (element) return `array of ${this.#formatJsonType(element)}`;
      if (this.#isMessage(variant)) return '[message](messages.md)';
      if (variant.flags & ts.TypeFlags.BooleanLike) return 'boolean';
      return this.#isRecord(variant) ? 'object' : this.checker.typeToString(variant);
    });
    if (type.isUnion() && type.types.includes(this.checker.getNullType())) names.push('null');
    return [...new Set(names)].join(' or ');
  }

  /** One row for each field below `type`, with a path such as `labels[].f1`. */
  listFields(type: ts.Type, path = '', depth = 0): string[][] {
    const rows = this.#listVariants(type).flatMap((variant) => {
      if (!this.#isRecord(variant) || this.#isMessage(variant) || depth > MAX_DEPTH) return [];
      const element = this.#getElementType(variant);
      if (element) return this.listFields(element, `${path}[]`, depth);
      const valueType = variant.getStringIndexType();
      if (valueType) return this.listFields(valueType, `${path}.*`, depth + 1);
      return variant.getProperties().flatMap((property) => {
        const name = path ? `${path}.${property.name}` : property.name;
        const propertyType = this.checker.getTypeOfSymbol(property);
        const jsonType =
          this.#formatJsonType(propertyType) + (isOptional(property) ? ', optional' : '');
        const row = [formatCode(name), jsonType, getSummary(this.checker, property)];
        return [row, ...this.listFields(propertyType, name, depth + 1)];
      });
    });
    return [...Map.groupBy(rows, ([name]) => name).values()].map(([first]) => first);
  }
}

/** Adds to `omissions` each command without a result type, and each field without a comment. */
export function generateJsonPage(
  program: ts.Program,
  commandNames: readonly string[],
  omissions: string[],
): string {
  const checker = program.getTypeChecker();
  const results = findFiles('apps/cli/src/**/json-results.ts').flatMap((path) =>
    (program.getSourceFile(path)?.statements ?? [])
      .filter((node) => ts.isInterfaceDeclaration(node) && node.name.text === 'JsonResults')
      .flatMap((node) => checker.getTypeAtLocation(node).getProperties()),
  );
  const sections = commandNames.flatMap((command) => {
    const matching = results.filter(({ name }) => `${name} `.startsWith(`${command} `));
    if (matching.length === 0) omissions.push(`JsonResults has no entry for "${command}"`);
    return matching.flatMap((result) => {
      const rows = new FieldLister(checker).listFields(checker.getTypeOfSymbol(result));
      for (const [field, , summary] of rows)
        if (!summary) omissions.push(`the field ${field} of "${result.name}" has no comment`);
      const table = formatTable(['Field', 'Type', 'Meaning'], rows);
      return [`## ${result.name}`, getSummary(checker, result), table];
    });
  });
  return formatPage([
    '# JSON results',
    'What each [command](cli.md) prints with `--json`. Scores are fractions from 0 to 1. In a path, `[]` is each item of an array and `*` each value of an object.',
    ...sections,
  ]);
}
