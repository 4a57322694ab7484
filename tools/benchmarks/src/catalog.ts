// Every benchmark, by name. A module is imported only when its benchmark runs.
import type { Rows } from './reporting/values.js';

interface Benchmark {
  readonly description: string;
  /** Too slow to run with its group. */
  readonly explicitOnly?: boolean;
  start(): Promise<Rows>;
}

function define<Key extends string>(
  description: string,
  importModule: () => Promise<Record<NoInfer<Key>, () => Rows>>,
  exportName: Key,
): Benchmark {
  return { description, start: async () => (await importModule())[exportName]() };
}

export const BENCHMARKS: Readonly<Record<string, Benchmark>> = {
  'hazard/accuracy': define(
    'F1 of both recipes against scikit-learn',
    () => import('./hazard/accuracy.js'),
    'measureAccuracy',
  ),
  'hazard/few-labels': define(
    'Simulated reviews from category names against scikit-learn; confidence at 100 labels',
    () => import('./hazard/few-labels.js'),
    'measureFewLabels',
  ),
  'hazard/acceptance': define(
    'Precision of the predictions accepted at 0.95',
    () => import('./hazard/few-labels.js'),
    'measureAcceptance',
  ),
  'hazard/unfamiliar': define(
    'The warning for a text that resembles no category, on related and unrelated texts',
    () => import('./hazard/unfamiliar.js'),
    'measureUnfamiliar',
  ),
  'hazard/audit': define(
    'Finding changed labels against cleanlab',
    () => import('./hazard/few-labels.js'),
    'measureAudit',
  ),
  'hazard/encoder': define(
    'F1 with a sentence encoder',
    () => import('./hazard/accuracy.js'),
    'measureEncoder',
  ),
  'hazard/stream': define(
    'Prequential accuracy under drift',
    () => import('./hazard/accuracy.js'),
    'measureStream',
  ),
  'hazard/factors': define(
    'The paper recipe with and without its factor table',
    () => import('./hazard/accuracy.js'),
    'measureFactors',
  ),
  'hazard/nodes': define(
    'Paper experiment: number of hidden nodes',
    () => import('./hazard/paper.js'),
    'measureNodes',
  ),
  'hazard/initial-rows': define(
    'Paper experiment: number of initial rows',
    () => import('./hazard/paper.js'),
    'measureInitialRows',
  ),
  'hazard/methods': define(
    'Paper experiment: SVM, ELM, OS-ELM and HI-OSELM',
    () => import('./hazard/paper.js'),
    'compareMethods',
  ),
  'hazard/block-sizes': define(
    'Paper experiment: rows per update',
    () => import('./hazard/paper.js'),
    'compareBlockSizes',
  ),
  'hazard/evolution': define(
    'Error of differential evolution against scipy and pygmo',
    () => import('./evolution/error.js'),
    'compareErrors',
  ),

  'relations/defaults': define(
    'F1 in the most accurate setting, in int8 and float32',
    () => import('./relations/clean-labels.js'),
    'measureDefaults',
  ),
  'relations/training': define(
    'F1 with a small encoder against PyTorch',
    () => import('./relations/clean-labels.js'),
    'compareTraining',
  ),
  'relations/noise': define(
    'The recipes on noisy labels; noise detection against cleanlab',
    () => import('./relations/noisy-labels.js'),
    'compareRecipes',
  ),
  'relations/nyt-noise': define(
    'Finding the wrong distant labels of NYT, against cleanlab',
    () => import('./relations/distant-labels.js'),
    'measureDetection',
  ),
  'relations/nyt-reviews': define(
    'Test F1 on NYT, with and without denoising and simulated reviews',
    () => import('./relations/distant-labels.js'),
    'measureReviews',
  ),
  'relations/nyt-recipes': define(
    'Short runs of the paper and sent recipes on a sample of NYT',
    () => import('./relations/distant-labels.js'),
    'comparePublishedRecipes',
  ),
  'relations/paper': define(
    'A short run of the paper recipe',
    () => import('./relations/noisy-labels.js'),
    'measurePaperRecipe',
  ),
  'relations/extraction': define(
    'Triples from raw DuIE and CoNLL04 sentences, with default settings',
    () => import('./relations/extraction.js'),
    'measureExtraction',
  ),
  'relations/parity': define(
    'Token ids and vectors against transformers',
    () => import('./relations/parity.js'),
    'compareEncoders',
  ),

  'thangka/size': define('Size of the corpus', () => import('./thangka/corpus.js'), 'measureSize'),
  'thangka/noise': define(
    'Distant labels against the model-labelled sample',
    () => import('./thangka/corpus.js'),
    'measureNoise',
  ),
  'thangka/knowledge': define(
    'Knowledge base triples that the open sources confirm',
    () => import('./thangka/knowledge.js'),
    'checkKnowledgeBase',
  ),
  'thangka/extraction': define(
    'The whole corpus with default settings; triples from modern sentences',
    () => import('./thangka/extraction.js'),
    'measureExtraction',
  ),
  'thangka/recipes': define(
    'F1 of each recipe, by relation',
    () => import('./thangka/recipes.js'),
    'compareRecipes',
  ),

  'video/biisc': define(
    'mAP and checklist errors on the BIISC test subjects',
    () => import('./video/biisc.js'),
    'measureTestSubjects',
  ),
  'video/biisc-validation': define(
    'mAP on the BIISC validation subjects',
    () => import('./video/biisc.js'),
    'measureValidationSubjects',
  ),
  'video/thumos': define(
    'mAP on THUMOS14 I3D features',
    () => import('./video/thumos.js'),
    'measureThumos',
  ),
  'video/gmdcsa': define('mAP on GMDCSA24', () => import('./video/gmdcsa.js'), 'measureGmdcsa'),
  'video/ur-fall': define('mAP on UR Fall', () => import('./video/ur-fall.js'), 'measureUrFall'),
  'video/evaluator': define(
    "The evaluator on STPN's THUMOS14 detections",
    () => import('./video/thumos.js'),
    'checkEvaluator',
  ),
  'video/live': define(
    'Delay and CPU use of video watch on eight 1080p RTSP cameras',
    () => import('./video/live.js'),
    'measureLiveCameras',
  ),
  'video/queue': define(
    'Overhead and scaling of the Redis queue',
    () => import('./video/queue.js'),
    'measureQueue',
  ),

  'speed/start-up': define(
    '--help, and hazard predict on one row',
    () => import('./speed/hazard.js'),
    'measureStartUp',
  ),
  'speed/linear-algebra': define(
    'Products, Cholesky and SVD against numpy and ml-matrix',
    () => import('./speed/linear-algebra.js'),
    'compareLinearAlgebra',
  ),
  'speed/evolution': define(
    'Differential evolution against scipy and pygmo',
    () => import('./speed/evolution.js'),
    'compareEvolution',
  ),
  'speed/online': define(
    'Online updates against numpy, pyoselm and scikit-elm',
    () => import('./speed/online.js'),
    'compareOnlineLearning',
  ),
  'speed/hazard': define(
    'hazard train and predict against scikit-learn',
    () => import('./speed/hazard.js'),
    'compareCommands',
  ),
  'speed/scale': define(
    'The hazard commands on up to a million rows',
    () => import('./speed/hazard.js'),
    'measureScaling',
  ),
  'speed/relation-training': define(
    'Training to a given F1 against PyTorch',
    () => import('./speed/relation-training.js'),
    'compareTimeToF1',
  ),
  'speed/relation-steps': define(
    'Training steps of roberta-base against PyTorch',
    () => import('./speed/relation-training.js'),
    'compareSteps',
  ),
  'speed/relation-prediction': define(
    'Prediction against PyTorch and onnxruntime',
    () => import('./speed/relation-prediction.js'),
    'comparePrediction',
  ),
  'speed/denoising': define(
    'denoiseFeatures against cleanlab',
    () => import('./speed/denoising.js'),
    'compareDenoising',
  ),
  'speed/labeling': define(
    'relext label and thangka build',
    () => import('./speed/labeling.js'),
    'measureLabeling',
  ),
  'speed/graph': define(
    'Reading PDF and DOCX, and the pages of a graph of 100,000 triples',
    () => import('./speed/project-graph.js'),
    'measureProjectGraph',
  ),
  'speed/video': define(
    'video detect and render against OpenCV and ffmpeg',
    () => import('./speed/video.js'),
    'compareDetection',
  ),
  'speed/cvae': define(
    'An epoch of the video paper recipe against PyTorch',
    () => import('./speed/video.js'),
    'compareCvaeEpochs',
  ),
  'speed/threads': define(
    'CPU time while other processes use every core',
    () => import('./speed/threads.js'),
    'measureContention',
  ),
  'speed/files': define(
    'CSV and XLSX against pandas',
    () => import('./speed/files.js'),
    'compareTableFiles',
  ),
  'speed/models': define(
    'Loading and saving models',
    () => import('./speed/files.js'),
    'measureModelFiles',
  ),
  'speed/http': define(
    'Predictions over HTTP against FastAPI',
    () => import('./speed/server.js'),
    'compareThroughput',
  ),
  'speed/reviews': define(
    'Review latency, and page latency during training',
    () => import('./speed/server.js'),
    'measureReviews',
  ),
  'speed/interfaces': define(
    'The same tasks by library, command and HTTP',
    () => import('./speed/interfaces.js'),
    'compareInterfaces',
  ),
  'speed/gpu': {
    ...define(
      'Training and prediction on WebGPU against PyTorch on the same GPU',
      () => import('./speed/gpu.js'),
      'compareGpu',
    ),
    explicitOnly: true,
  },
  'speed/paper-size': {
    ...define(
      'relext train with default settings on 23,000 rows',
      () => import('./speed/relation-training.js'),
      'measurePaperSize',
    ),
    explicitOnly: true,
  },
};

/** Expands a full name (`speed/files`) or a group (`speed`) to benchmark names. */
export function selectBenchmarks(selector: string): string[] {
  return Object.keys(BENCHMARKS).filter(
    (name) =>
      name === selector || (name.startsWith(`${selector}/`) && !BENCHMARKS[name].explicitOnly),
  );
}
