// The English text of the relation pages.
import { formatCount, formatNounCount } from '../format';

/** The counts that the text of a next step can use. */
interface StepCounts {
  goldRows: number;
  reviewed: number;
  unreviewed: number;
  recommended: { marked: number; reviewed: number };
}

function formatNames(names: readonly string[], maxCount = 4): string {
  const more = names.length > maxCount ? [`${formatCount(names.length - maxCount)} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, maxCount), ...more]);
}

function defineSteps<Name extends string>(
  steps: Record<Name, (counts: StepCounts) => string>,
): Record<Name, (counts: StepCounts) => string> {
  return steps;
}

const EXAMPLE_FORMATS =
  'A table with text, head, tail and relation, or files of brat, doccano, Label Studio, OpenNRE, DuIE and others.';

export const englishRelations = {
  tabs: {
    examples: 'Data',
    mark: 'Mark sentences',
    review: 'Review labels',
    scores: 'Model',
    triples: 'Triples',
    graph: 'Graph',
    export: 'Export',
    extract: 'Try a text',
  },
  head: 'head',
  tail: 'tail',
  search: 'Search',
  close: 'Close',
  page: (page: number) => `page ${page}`,
  minConfidence: 'Minimum confidence',
  modelThreshold: 'Automatic',
  interval: (range: string) => `95% interval: ${range}`,
  modelName: (ordinal: number, time: string) => `Model ${ordinal} (${time})`,
  nextStep: 'Next step',
  openTab: (tab: string) => `Open “${tab}”`,
  jobs: {
    denoise: 'Look for wrong labels',
    train: 'Train',
    resume: 'Resume',
    update: 'Update the model',
    read: 'Read the documents',
    extract: 'Extract triples',
  },
  steps: defineSteps({
    resume: () =>
      'Resume the interrupted job. It continues from its checkpoint, with its settings.',
    addDocuments: () => 'Add the documents to find triples in.',
    read: () => 'Read the new documents.',
    addLabels: () =>
      'Add a table of triples that you already know, or labelled examples. If you have neither, mark sentences.',
    mark: ({ goldRows, recommended }) =>
      `Mark triples in sentences, and some pairs with no relation: ${goldRows} of about ${recommended.marked} examples so far.`,
    denoise: () =>
      'Automatic labels are often wrong. Find the wrong ones, or train on them as they are.',
    review: ({ reviewed, recommended }) =>
      `Review labels from the queue: ${reviewed} so far. ${recommended.reviewed} give a score, but you can train at any time.`,
    train: () => 'Train a model on the examples.',
    retrain: () => 'Your reviews have relations that the model lacks. Train again to add them.',
    extract: () => 'Extract the documents that the current model has not read.',
    noTriples: () =>
      'The model found no triple. Mark some sentences and train again, or lower the minimum confidence under Data.',
    correct: ({ unreviewed }) =>
      `Accept, reject or relabel triples: ${formatCount(unreviewed)} unreviewed. You can export at any time.`,
    update: () => 'Go on correcting, update the model from your decisions, or export the graph.',
    export: () => 'Every triple is reviewed. Export the graph.',
  }),
  data: {
    documents: (count: number) => `Documents (${formatCount(count)})`,
    documentCount: (count: number) => formatNounCount(count, 'row'),
    chooseDirectory: 'Or choose a directory',
    noDocuments: 'That directory has no documents.',
    startFromExamples: 'Or start from a file of labelled examples',
    exampleFormats: EXAMPLE_FORMATS,
    readAgain: 'Read again',
    replace: 'Replace with a new version',
    states: {
      unread: 'Not read yet',
      failed: 'Could not be read',
      read: 'Not extracted yet',
      outdated: 'Out of date',
      extracted: 'Extracted',
    },
    roles: {
      triples: {
        title: 'Known triples',
        drop: 'Drop a table of known triples',
        description:
          'With head, relation and tail. A sentence that names both ends becomes an example.',
      },
      examples: {
        title: 'Labelled examples',
        drop: 'Drop examples whose labels may be wrong',
        description: EXAMPLE_FORMATS,
      },
      gold: {
        title: 'Checked examples',
        drop: 'Drop examples whose labels you trust',
        description: 'In the same formats. They give true scores.',
      },
      entities: {
        title: 'Entities',
        drop: 'Drop a list of names',
        description: 'One name on each line, or a table with name, aliases, type and id.',
      },
    },
  },
  mark: {
    relations: 'Relations',
    relationsDescription: 'Type each relation that you want to find, and press Enter',
    description: 'Select the head in a sentence, then the tail, and choose their relation.',
    document: 'Document',
    allDocuments: 'All documents',
    head: 'Head',
    tail: 'Tail',
    swap: 'Swap head and tail',
    open: 'Type the names',
    close: 'Cancel',
    noRelation: 'No relation',
    otherRelation: 'Other relation',
    noSentences: 'No sentence matches',
    previous: 'Previous',
    next: 'Next',
  },
  review: {
    rows: 'Examples',
    verdicts: (kept: number, relabelled: number, dropped: number) =>
      `${formatCount(kept)} kept, ${formatCount(relabelled)} relabelled, ${formatCount(dropped)} dropped`,
    reviewed: 'Reviewed',
    agreement: 'Proposals right',
    agreementDetail: (agreed: number, reviewed: number) =>
      `${agreed} of ${formatNounCount(reviewed, 'review')}`,
    score: 'F1 of the cleaned labels',
    scoreBefore: (score: string) => `Before cleaning: ${score}`,
    scorePending: (count: number) => `Estimated after ${count} reviews from the queue`,
    show: 'Show',
    filters: {
      queue: 'Queue',
      flagged: 'Flagged rows',
      reviewed: 'Reviewed rows',
      all: 'All rows',
    },
    anyLabel: 'Any label',
    searchPlaceholder: 'Words, or a row number',
    description:
      'Where you decide nothing, the outlined proposal applies. The score assumes that you follow the queue.',
    sources: (files: readonly string[]) => `From ${formatNames(files)}.`,
    outdated:
      'The documents or triples have changed since. Look for wrong labels again under Model; your reviews are kept.',
    shortcuts: {
      A: 'take the proposal',
      O: 'keep the original',
      X: 'no relation',
      D: 'drop',
      N: 'other label',
      U: 'undo',
      'J / K': 'next, previous',
    },
    noRows: 'No row matches',
    cleaned: 'Cleaned set',
    originalLabel: (row: number, label: string, chance: string) =>
      `Row ${row}, labelled “${label}”, which is ${chance} likely`,
    keep: (label: string) => `Keep “${label}”`,
    change: (label: string) => `Change to “${label}”`,
    drop: 'Drop',
    otherLabel: 'Other or new label',
    secondLabel: 'Add a relation',
  },
  model: {
    settings: 'Training settings',
    trainAgain: 'Train again',
    size: 'Encoder',
    sizes: { auto: 'Automatic', small: 'Small: fastest', base: 'Base: most accurate, up to hours' },
    sizeDescription: 'It is downloaded once, for the language of your examples.',
    negativeLabel: 'Label for no relation',
    negativeLabelDescription: 'Such as 0. NA and the like are detected',
    trainedOn: (rows: number, goldRows: number, files: readonly string[]) =>
      `Trained on ${formatNounCount(rows, 'example')}${goldRows > 0 ? `, ${formatCount(goldRows)} of them checked` : ''}${files.length > 0 ? `, from ${formatNames(files)}` : ''}.`,
    encoder: (name: string) => `Encoder: ${name}.`,
    resumed: 'Resumed from a checkpoint.',
    updated: (rows: number) => `Updated from ${formatNounCount(rows, 'reviewed pair')}.`,
    inputs: {
      examples: 'the documents or examples',
      gold: 'the checked examples',
      reviews: 'the label reviews',
      decisions: 'the decisions on triples',
    },
    outdated: (inputs: readonly string[]) =>
      `This model is out of date: ${formatNames(inputs)} have changed.`,
    noisyScores:
      'These scores are against automatic labels, which may be wrong, and cleaning inflates them. Add checked examples for true scores.',
    updatedScore: 'F1 after the update',
    scoreBefore: 'F1 before it',
    scoredRows: 'Reviewed pairs scored',
    tripleF1: 'Triple F1',
    sentences: 'Held-out sentences',
    tripleDescription:
      'Above: exact triples found in plain sentences, after training. Below: the relation of two names that are given.',
  },
  provenance: {
    extractedBy: (models: readonly string[], files: readonly string[]) =>
      `Extracted by ${formatNames(models)} from ${formatNames(files)}.`,
    outdated: (count: number) =>
      `The graph is out of date: the current model has not extracted ${formatNounCount(count, 'document')}.`,
    failed: (count: number) => `${formatNounCount(count, 'document')} could not be read. See Data.`,
  },
  triples: {
    searchPlaceholder: 'Name or alias',
    relations: 'Relations',
    allRelations: 'All',
    depth: 'Distance',
    near: (name: string) => `Near ${name}`,
    status: 'Status',
    statuses: { unreviewed: 'Unreviewed', accepted: 'Accepted', rejected: 'Rejected' },
    order: 'Order',
    orders: { ascending: 'Least confident first', descending: 'Most confident first' },
    accept: 'Accept',
    reject: 'Reject',
    reverse: 'Reverse',
    relabel: 'Other relation',
    add: 'Add a triple',
    history: (count: number) => `Decisions (${formatCount(count)})`,
    actions: {
      accept: 'Accept',
      reject: 'Reject',
      relabel: 'Relabel',
      add: 'Add',
      merge: 'Merge',
      split: 'Split',
    },
    shortcuts: {
      A: 'accept',
      R: 'reject',
      N: 'other relation',
      U: 'undo',
      'J / K': 'next, previous',
    },
    noTriples: 'No triple matches',
    noEvidence: 'Added without a sentence.',
    allEvidence: (count: number) => `Show all ${formatCount(count)} sentences`,
    someEvidence: (shown: number, count: number) =>
      `${shown} of ${formatCount(count)} sentences are shown. The export has them all.`,
  },
  entity: {
    aliases: (names: readonly string[]) => `Also called ${formatNames(names, 20)}`,
    neighborhood: (count: number) => `Show its neighbourhood (${formatNounCount(count, 'triple')})`,
    mergeInto: 'The same entity as',
    searchEntity: 'Search for a name',
    merge: 'Merge',
    splitDescription: 'If some mentions mean something else, move them to another entity.',
    alias: 'Written as',
    document: 'In the document',
    any: 'Any',
    newName: 'Name of the other entity',
    split: 'Split',
  },
  graph: {
    name: 'Graph',
    details: 'Details',
    description:
      'Click an edge for its evidence, or a node for its neighbourhood and to merge or split it. Zoom in for more labels. Accepted triples are green.',
    counts: (shown: number, total: number, entities: number) =>
      shown < total
        ? `${formatCount(shown)} of ${formatCount(total)} triples are drawn. Search or filter to see the others.`
        : `${formatNounCount(total, 'triple')} among ${formatCount(entities)} entities`,
    zoomIn: 'Zoom in',
    zoomOut: 'Zoom out',
    fit: 'Fit to the view',
  },
  export: {
    acceptedOnly: 'Only accepted triples',
    summary: (count: number, rejected: number) =>
      `The export has ${formatNounCount(count, 'triple')}, with every decision applied. It omits ${formatCount(rejected)} rejected.`,
    download: 'Download',
    baseIri: 'Prefix of the IRIs',
    formats: {
      jsonl: ['JSON Lines', 'For programs: each triple with all its evidence.'],
      tsv: ['TSV', 'For spreadsheets: each triple with its best sentence.'],
      ttl: ['Turtle', 'For RDF stores: the triples, with their evidence as statements.'],
      neo4j: ['Neo4j', 'A zip of two CSV files. Unpack it and run:'],
      gold: ['Gold rows', 'The sentences that you have reviewed or marked, as training examples.'],
      decisions: [
        'Decisions',
        'A table that “fewlabel relext graph decide” applies to another graph.',
      ],
    },
  },
  trial: {
    description: 'Try the model on any text. The result is not added to the project’s graph.',
    text: 'Text',
    paste: 'Paste text here',
    extract: 'Find relations',
    found: (triples: number, sentences: number) =>
      `${formatNounCount(triples, 'triple')} in ${formatNounCount(sentences, 'sentence')}`,
    noTriples: 'No relation was found',
    noTriplesDescription: 'Try a lower confidence, or text that is more like the examples.',
    truncated:
      'Only the start of the text and the most confident triples are shown. The export has every triple.',
    extraction: 'Extraction',
    pastedText: 'Pasted text',
    deleteExtraction: 'Delete extraction',
    deleteExtractionQuestion: 'Delete this extraction and its graph? This cannot be undone.',
    markedText: 'In the text',
    graph: 'Graph',
  },
};
