// The English text of the pages.
import { formatCount } from '../format';
import { englishHazard } from './english-hazard';
import { englishRelations } from './english-relations';
import { englishVideo } from './english-video';

export const english = {
  tagline: 'Learn from the labels you really have',
  taglineDetail: 'Choose a job. Your files stay on the machine that serves this page.',
  tasks: {
    hazard: {
      name: 'Hazards',
      description:
        'Sort incident reports into categories. The model learns from each review at once.',
      drop: 'Drop a table of reports here, or click to choose one',
      formats:
        'XLSX, CSV, TSV or JSONL. The reports need no categories: start from their names, or from clusters.',
      example: 'Workplace reports (synthetic example)',
      exampleDescription:
        '1,200 synthetic workplace reports, 60 of them with a category. Real reports are harder to classify.',
    },
    relations: {
      name: 'Relations',
      description:
        'Turn documents into a reviewed knowledge graph, from known triples, noisy examples or a few marked sentences.',
      drop: 'Drop documents here, or click to choose them',
      formats: 'PDF, DOCX, HTML, Markdown, text, or tables with a text column.',
      example: 'Maintenance notes (synthetic example)',
      exampleDescription:
        '480 synthetic sentences with wrong labels mixed in. The first run downloads a 90 MB encoder.',
    },
    video: {
      name: 'Video',
      description:
        'Tag each recording, without times. Get when each action happened, and whether the round was complete.',
      drop: 'Drop recordings here, or click to choose them',
      formats: 'MP4, MKV, AVI, MOV, TS and others, from a fixed camera.',
      example: 'Inspection rounds (synthetic example)',
      exampleDescription: 'Ten synthetic videos of a drawn figure.',
    },
  },
  open: 'Open',
  noFile: 'No file at hand?',
  tryExample: 'Try an example',
  projects: 'Projects',
  noProjects: 'No projects yet. Upload a file, or try the example.',
  formatFileNames: (name: string, others: number) => `${name} and ${formatCount(others)} more`,
  renameProject: 'Rename project',
  projectName: 'Project name',
  deleteProject: 'Delete project',
  deleteQuestion: (name: string) =>
    `Delete “${name}” with its files, models and reviews? This cannot be undone.`,
  deleteFileQuestion: (name: string) => `Delete “${name}”? This cannot be undone.`,
  remove: 'Delete',
  cancel: 'Cancel',
  retry: 'Try again',
  save: 'Save',
  undo: 'Undo',
  train: 'Train',
  trainAgain: 'Train again',
  loading: 'Loading',
  uploading: 'Uploading',
  download: 'Export',
  notFound: 'There is no such page.',
  failed: 'That did not work',
  partlyUploaded: (uploaded: number, all: number) =>
    `${formatCount(uploaded)} of ${formatCount(all)} files were uploaded. These were not:`,
  chooseDirectory: 'Or choose a recorder’s directory',
  noRecordings: 'The directory has no recordings.',
  oneFile: 'Choose one file at a time.',
  signIn: {
    title: 'This server needs its access token',
    token: 'Access token',
    button: 'Sign in',
    signOut: 'Sign out',
  },
  parseOptions: {
    title: 'Reading options',
    description: 'Only needed when a message asks for one. The project remembers the encoding.',
    automatic: 'Automatic',
    encoding: 'Encoding',
    sheet: 'Sheet',
    delimiter: 'Delimiter',
    headerRow: 'Header row',
    decimalMark: 'Decimal mark',
    dateOrder: 'Date order',
    dmy: 'Day first',
    mdy: 'Month first',
  },
  /** How a server message refers to a library option that has a form field. */
  optionNames: {
    encoding: '“Encoding” under Reading options',
    sheet: '“Sheet” under Reading options',
    delimiter: '“Delimiter” under Reading options',
    headerRow: '“Header row” under Reading options',
    decimalMark: '“Decimal mark” under Reading options',
    dateOrder: '“Date order” under Reading options',
    label: '“Category column”',
    text: '“Narrative columns”',
    features: '“Other columns to use”',
    ignore: '“Columns to exclude”',
    id: '“Id column”',
    date: '“Date column”',
    multiLabel: '“Separator of categories”',
    taxonomy: '“Categories from”',
    unit: '“Unit”',
    from: '“From”',
    to: '“To”',
    negativeLabel: '“Label for no relation”',
    minConfidence: '“Minimum confidence”',
  } as Record<string, string>,
  formatOptionName: (name: string) => `option ${name}`,
  jobs: {
    train: 'Training',
    add: 'Adding reports',
    denoise: 'Looking for wrong labels',
    extract: 'Reading the text',
    read: 'Reading documents',
    graph: 'Extracting triples',
    update: 'Updating the model',
    detect: 'Finding actions',
    convert: 'Converting the recording for your browser',
  },
  jobQueued: 'waiting for another job',
  jobFailed: (job: string) => `${job} failed`,
  jobCancelled: (job: string) => `${job} was cancelled.`,
  jobInterrupted: (job: string) =>
    `${job} was interrupted, because the server stopped. Start it again.`,
  scores: {
    accuracy: 'Accuracy',
    exactMatch: 'Every label right',
    macroF1: 'Macro-F1',
    microF1: 'Micro-F1',
    rows: 'Held-out rows',
    description:
      'Measured on rows that the model had not seen. F1 balances precision and recall; macro-F1 weights all labels equally.',
    none: 'There were too few rows to hold some out, so there are no scores.',
    byLabel: 'Scores by label',
    label: 'Label',
    support: 'Rows',
    precision: 'Precision',
    recall: 'Recall',
    confusion: 'Confusion matrix',
    axes: 'Each row is a true label, and each column a prediction.',
    someRows: 'Only rows with one true and one predicted label are counted.',
    someLabels: (displayed: number) => `The ${displayed} most frequent labels are shown.`,
  },
  hazard: englishHazard,
  relations: englishRelations,
  video: englishVideo,
};

export type Strings = typeof english;
