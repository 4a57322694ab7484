// A TensorFlow.js backend whose kernels record ONNX nodes instead of computing.
import { runOnBackend, tf } from '../graph/tf.js';
import { mapRecord } from '../graph/values.js';
import { KERNELS, type KernelAttributes, type Traced } from './kernels.js';
import type { Recording } from './recording.js';

const BACKEND_NAME = 'fewlabel-trace';

/** A tensor's data id is its name in the recording, so there is nothing to store or free. */
class TraceBackend extends tf.KernelBackend {
  constructor(readonly recording: Recording) {
    super();
  }

  override write(
    values: tf.backend_util.BackendValues,
    shape: number[],
    dtype: tf.DataType,
  ): object {
    const { recording } = this;
    const data = values as Float32Array;
    const isNumber = shape.length === 0 && dtype === 'float32';
    if (
      (shape.length === 0 ? [data[0]] : shape).some(
        (size) => size < 2 ** 24 && recording.isDynamic(size),
      )
    ) {
      throw new RangeError('a constant cannot depend on a named size; use tf.onesLike or tf.mean');
    }
    return {
      name: isNumber
        ? recording.addScalar(data[0])
        : recording.addConstant(Symbol(), () => ({ type: dtype as Traced['dtype'], shape, data })),
    };
  }

  override readSync(): never {
    throw new RangeError('a graph cannot read the values of its tensors');
  }

  override numDataIds(): number {
    return 0;
  }

  override disposeData(): boolean {
    return true;
  }

  override dispose(): void {}
}

export function toTraced({ dataId, shape, dtype }: tf.TensorInfo): Traced {
  const { name } = dataId as { name?: string };
  if (name === undefined)
    throw new RangeError('a graph cannot use a tensor made outside it; use scope.constant');
  return { name, shape, dtype: dtype as Traced['dtype'] };
}

function toTensorInfo({ name, shape, dtype }: Traced): tf.TensorInfo {
  return { dataId: { name }, shape: [...shape], dtype };
}

export function toTensor(traced: Traced): tf.Tensor {
  return tf.engine().makeTensorFromTensorInfo(toTensorInfo(traced));
}

for (const [kernelName, kernel] of Object.entries(KERNELS)) {
  tf.registerKernel({
    kernelName,
    backendName: BACKEND_NAME,
    kernelFunc: ({ inputs, attrs, backend }) => {
      const traced = mapRecord(inputs as Record<string, tf.TensorInfo>, toTraced);
      const result = kernel(
        (backend as TraceBackend).recording,
        traced,
        attrs as unknown as KernelAttributes,
      );
      return Array.isArray(result) ? result.map(toTensorInfo) : toTensorInfo(result);
    },
  });
}

/** TensorFlow.js's own gradients of Sum and Mean build arrays and counts from the traced sizes. */
function createReductionGradient(kernelName: 'Sum' | 'Mean'): tf.GradConfig {
  return {
    kernelName,
    inputsToSave: ['x'],
    gradFunc: (dy, [x], attributes) => ({
      x: () => {
        const axes = tf.util.parseAxisParam(attributes.axis as number[], x.shape);
        const ones = tf.onesLike(x);
        const expanded = tf.reshape(
          dy as tf.Tensor,
          x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size)),
        );
        return tf.mul(
          ones,
          kernelName === 'Sum' ? expanded : tf.div(expanded, tf.sum(ones, axes, true)),
        );
      },
    }),
  };
}

/** Runs `work` and records every TensorFlow.js op in `recording`. */
export function recordOps<Result>(recording: Recording, work: () => Result): Result {
  tf.backend(); // initializes the default backend before another is registered
  tf.registerBackend(BACKEND_NAME, () => new TraceBackend(recording));
  const reductions = ['Sum', 'Mean'] as const;
  const defaultGradients = reductions.map(tf.getGradient);
  reductions.map(createReductionGradient).forEach(tf.registerGradient);
  try {
    return runOnBackend(BACKEND_NAME, work);
  } finally {
    defaultGradients.forEach(tf.registerGradient);
    tf.removeBackend(BACKEND_NAME);
  }
}
