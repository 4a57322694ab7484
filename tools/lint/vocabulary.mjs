// Rejects everyday words and metaphors in declared identifiers and file names.
import { basename } from 'node:path';

/** Each rejected word, as a pattern, and the term to use instead. */
const REPLACEMENTS = Object.entries({
  'advice|remedy|remedies': 'hint',
  breeder: 'trial vector generator',
  damaged: 'corrupt',
  'desks?': 'review session',
  'doubts?|doubtful': 'ambiguous, low confidence or warning',
  facts: 'metadata or triples',
  farewell: 'shutdown',
  fewest: 'min',
  'folders?': 'directory',
  'habits?': 'defaults',
  handicap: 'prior adjustment',
  learnt: 'learned',
  'ledgers?': 'index',
  'lessons?': 'sample or update',
  merit: 'score',
  misfit: 'a specific error name',
  pacer: 'event loop yielder',
  'pictures?': 'frame or image',
  'pieces?': 'chunk, token or segment',
  'places?': 'index, slot, position or location',
  'rarity|rarities': 'IDF',
  'refuse[ds]?|refusals?': 'reject or error',
  'rivals?': 'alternative or baseline',
  'rulings?': 'decision',
  'seams?': 'boundary',
  'setbacks?': 'epochs without improvement',
  sharpness: 'inverse temperature',
  'shelf|shelves': 'store',
  'shortfalls?': 'failure reason',
  'tally|tallies': 'counts',
  'teach|teaching|taught': 'train or update',
  tidy: 'normalize',
  tutor: 'synchronizer',
  usual: 'default or canonical',
  wanted: 'expected or requested',
}).map(([pattern, term]) => ({ pattern: new RegExp(`^(${pattern})$`), term }));

function splitWords(name) {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
}

/** Class and interface members. Keys of object literals are exempt, since stored formats fix them. */
const MEMBERS = 'PropertyDefinition, MethodDefinition, TSPropertySignature, TSMethodSignature';

export const vocabulary = {
  meta: {
    type: 'suggestion',
    schema: [{ type: 'array', items: { type: 'string' }, description: 'documented names' }],
    messages: {
      word: '"{{word}}" in "{{name}}" is not a technical term: use {{term}}',
      verb: 'Name the function "{{name}}" with a verb and a noun',
    },
  },
  create(context) {
    const documentedNames = new Set(context.options[0]);
    const checkName = (node, name, isFunction = false) => {
      if (name === undefined || documentedNames.has(name)) return;
      for (const word of splitWords(name)) {
        const term = REPLACEMENTS.find(({ pattern }) => pattern.test(word))?.term;
        if (term) context.report({ node, messageId: 'word', data: { word, name, term } });
      }
      if (isFunction && /^[a-z]+Of$/.test(name))
        context.report({ node, messageId: 'verb', data: { name } });
    };
    return {
      Program(program) {
        checkName(program, basename(context.filename));
        const variables = context.sourceCode.scopeManager.scopes.flatMap(
          (scope) => scope.variables,
        );
        for (const { name, defs } of variables) {
          const [definition] = defs;
          if (!definition || definition.type === 'ImportBinding') continue;
          const isFunction =
            definition.type === 'FunctionName' || /Function/.test(definition.node.init?.type);
          checkName(definition.name, name, isFunction);
        }
      },
      [MEMBERS]: (member) => checkName(member.key, member.key.name, /Method/.test(member.type)),
    };
  },
};
