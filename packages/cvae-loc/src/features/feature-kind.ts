// The kinds of features, and their snippet lengths.

/** Poses per second. */
export const POSE_RATE = 5;
export const I3D_SNIPPET = { frameRate: 25, frameCount: 16 };
export const I3D_SNIPPET_SECONDS = I3D_SNIPPET.frameCount / I3D_SNIPPET.frameRate;
/** The file names that a backbone directory is searched for. */
export const POSE_FILES = ['pose_detection.tflite', 'pose_landmark.tflite'];
export const STREAM_FILES = ['rgb.onnx', 'flow.onnx'];

/** The description of its features that a model stores. */
export interface FeatureKind {
  readonly name: 'pose' | 'snippets' | 'npy';
  readonly snippetSeconds: number;
  /** A user-supplied directory of networks, and the digest of its files. */
  readonly backbone?: { readonly directory: string; readonly digest: string };
}

export function isNpy(file: string): boolean {
  return /\.npy$/i.test(file);
}
