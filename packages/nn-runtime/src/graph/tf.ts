// TensorFlow.js, and running a function on one of its backends.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- an ESM import would scan its bundles for exports, slowly
import tf = require('@tensorflow/tfjs');

/** The TensorFlow.js namespace in which graphs are written. */
export { tf };

/** Runs `work` on backend `name`, disposes the tensors that it created, and restores the previous backend. */
export function runOnBackend<Result>(name: string, work: () => Result): Result {
  tf.backend(); // initializes the default backend, so that it can be restored
  const previous = tf.getBackend();
  void tf.setBackend(name); // immediate, as none of these backends starts asynchronously
  tf.engine().startScope();
  try {
    return work();
  } finally {
    tf.engine().endScope();
    void tf.setBackend(previous);
  }
}
