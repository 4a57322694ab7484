// Generates each package's API reference from its TSDoc comments.
import ts from 'typescript';
import { formatCode, formatPage, formatTable } from './markdown.js';
import {
  formatType,
  getSummary,
  isOptional,
  isProjectSymbol,
  listEntryPoints,
  type EntryPoint,
} from './source-program.js';

class ApiWriter {
  constructor(
    readonly checker: ts.TypeChecker,
    readonly reportOmission: (text: string) => void,
  ) {}

  /** Uses the types as declared, because the checker expands the aliases of inferred option types. */
  #formatSignature(signature: ts.Signature): string {
    const declaration = signature.declaration as ts.SignatureDeclaration;
    const formatNode = (node: ts.TypeNode | undefined, type: ts.Type): string =>
      node
        ?.getText()
        .replace(/\/\*\*.*?\*\//gs, '')
        .replace(/\s+/g, ' ') ?? formatType(this.checker, type);
    const parameters = declaration.parameters.map((node, index) => {
      const name = ts.isIdentifier(node.name) ? node.name.text : `argument${index + 1}`;
      const suffix = node.questionToken || node.initializer ? '?' : '';
      const type = formatNode(node.type, this.checker.getTypeAtLocation(node));
      return `${node.dotDotDotToken ? '...' : ''}${name}${suffix}: ${type}`;
    });
    return `(${parameters.join(', ')}): ${formatNode(declaration.type, signature.getReturnType())}`;
  }

  #describeCall(name: string, signature: ts.Signature): string[] {
    const tags = signature.getJsDocTags();
    const getTags = (tagName: string): string[] =>
      tags.filter((tag) => tag.name === tagName).map(({ text }) => ts.displayPartsToString(text));
    const summary = getSummary(this.checker, signature);
    const [parameters, examples] = [getTags('param'), getTags('example')];
    if (!summary) this.reportOmission(`${name} has no summary`);
    if (parameters.length < signature.parameters.length)
      this.reportOmission(`${name} needs @param`);
    if (examples.length === 0) this.reportOmission(`${name} needs @example`);
    const items = [
      ...parameters.map((text) => text.replace(/^(\S+)\s+(- )?/, '`$1`: ')),
      ...getTags('returns').map((text) => `Returns: ${text}`),
      ...getTags('throws').map((text) => `Throws: ${text}`),
    ];
    return [
      `\`\`\`ts\n${name}${this.#formatSignature(signature)}\n\`\`\``,
      summary,
      items.map((item) => `- ${item.replace(/\s+/g, ' ')}`).join('\n'),
      ...examples.map((code) => (code.includes('```') ? code : `\`\`\`js\n${code}\n\`\`\``)),
    ];
  }

  #listPublicMembers(type: ts.Type): ts.Symbol[] {
    return this.checker.getPropertiesOfType(type).filter((member) => {
      const node = member.declarations?.[0];
      const isHidden =
        node && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
      const isInternal = member.getJsDocTags().some(({ name }) => name === 'internal');
      return isProjectSymbol(member) && !isHidden && !isInternal && !/^(#|__)/.test(member.name);
    });
  }

  #describeFields(owner: string, fields: readonly ts.Symbol[]): string {
    const rows = fields.map((field) => {
      const summary = getSummary(this.checker, field);
      if (!summary) this.reportOmission(`${owner}.${field.name} has no comment`);
      const type = formatType(this.checker, this.checker.getTypeOfSymbol(field));
      return [formatCode(field.name + (isOptional(field) ? '?' : '')), formatCode(type), summary];
    });
    return formatTable(['Field', 'Type', 'Meaning'], rows);
  }

  #describeClass(name: string, symbol: ts.Symbol): string[] {
    const staticType = this.checker.getTypeOfSymbol(symbol);
    const members = [staticType, this.checker.getDeclaredTypeOfSymbol(symbol)].flatMap((type) =>
      this.#listPublicMembers(type),
    );
    const isMethod = (member: ts.Symbol): boolean => (member.flags & ts.SymbolFlags.Method) !== 0;
    const constructors = staticType.getConstructSignatures().filter((signature) => {
      const { declaration } = signature;
      const isInternal = signature.getJsDocTags().some((tag) => tag.name === 'internal');
      return declaration && !isInternal && !ts.getCombinedModifierFlags(declaration);
    });
    return [
      this.#describeFields(
        name,
        members.filter((member) => !isMethod(member)),
      ),
      ...constructors.flatMap((signature) => this.#describeCall(`new ${name}`, signature)),
      ...members.filter(isMethod).flatMap((method) => {
        const [signature] = this.checker.getTypeOfSymbol(method).getCallSignatures();
        const isStatic = staticType.getProperty(method.name) === method;
        const title = `${name}${isStatic ? '.' : '#'}${method.name}`;
        return [`### ${title}`, ...this.#describeCall(isStatic ? title : method.name, signature)];
      }),
    ];
  }

  describeExport(name: string, symbol: ts.Symbol): string[] {
    const { checker } = this;
    if (symbol.flags & ts.SymbolFlags.Function) {
      const [signature] = checker.getTypeOfSymbol(symbol).getCallSignatures();
      return this.#describeCall(name, signature);
    }
    if (!isProjectSymbol(symbol)) return ['Re-exported from a dependency.'];
    const summary = getSummary(checker, symbol);
    if (!summary) this.reportOmission(`${name} has no summary`);
    if (symbol.flags & ts.SymbolFlags.Class) return [summary, ...this.#describeClass(name, symbol)];
    if (!(symbol.flags & ts.SymbolFlags.Type)) return [summary];
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    const fields = type.isUnion() ? [] : this.#listPublicMembers(type);
    const definition = checker.typeToString(type, undefined, ts.TypeFormatFlags.InTypeAlias);
    return [summary, this.#describeFields(name, fields) || formatCode(definition)];
  }
}

/** The pages by package name. Adds each export or field with incomplete TSDoc to `omissions`. */
export function generateApiPages(program: ts.Program, omissions: string[]): Map<string, string> {
  const checker = program.getTypeChecker();
  // Only core's `messages` subpath has more than a catalog, and catalogs have a page of their own.
  const entryPoints = listEntryPoints().filter(
    ({ packageName, specifier }) => packageName === 'core' || !specifier.endsWith('/messages'),
  );
  const describePackage = (packageName: string, entries: EntryPoint[]): string => {
    const writer = new ApiWriter(checker, (text) => omissions.push(`${packageName}: ${text}`));
    const describedNames = new Set<string>();
    const sections = entries.flatMap(({ specifier, sourcePath }, index) => {
      const source = program.getSourceFile(sourcePath) as ts.SourceFile;
      const exports = checker.getExportsOfModule(checker.getSymbolAtLocation(source) as ts.Symbol);
      const names = exports.map(({ name }) => formatCode(name)).sort();
      const blocks = exports
        .filter(({ name }) => !describedNames.has(name) && describedNames.add(name))
        .sort((a, b) => a.name.localeCompare(b.name, 'en'))
        .flatMap((exported) => {
          const isAlias = exported.flags & ts.SymbolFlags.Alias;
          const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
          const path = symbol.declarations?.[0].getSourceFile().fileName ?? '';
          const owner = /\/packages\/([\w-]+)\/src\//.exec(path)?.[1] ?? packageName;
          const body =
            owner === packageName
              ? writer.describeExport(exported.name, symbol)
              : [`Re-exported from [@fewlabel/${owner}](${owner}.md).`];
          return [`## ${exported.name}`, ...body];
        });
      return [`# ${specifier}`, index > 0 ? `Exports ${names.join(', ')}.` : '', ...blocks];
    });
    return formatPage(sections);
  };
  const packages = Map.groupBy(entryPoints, ({ packageName }) => packageName);
  return new Map([...packages].map(([name, entries]) => [name, describePackage(name, entries)]));
}
