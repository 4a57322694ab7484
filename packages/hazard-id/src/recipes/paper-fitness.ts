// The paper's fitness: the training RMSE of a hidden layer, after solving for its output weights.
import {
  applyElementwise,
  Cholesky,
  identity,
  multiply,
  multiplyLarge,
  rowOf,
  rowRange,
  rowSquaredNorms,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';

/** The paper has no ridge. This one only keeps HᵀH invertible. */
export const PAPER_RIDGE = 1e-6;

function createFloat32Matrix(rows: number, columns: number): Matrix<Float32Array> {
  return { rows, columns, data: new Float32Array(rows * columns) };
}

/** Scores whole populations. A member lists every node's center a, and then every node's width b. */
export class PaperFitness {
  /** Rows [2x, −1, −‖x‖²], whose product with [a, ‖a‖², 1] / b is −‖x − a‖² / b. */
  readonly #rows: Matrix<Float32Array>;
  readonly #allNodes: Matrix<Float32Array>;
  /** Hᵀ of one member. */
  readonly #hidden: Matrix;
  readonly #signs: Matrix;
  readonly #factor: Cholesky;

  constructor(
    inputs: Matrix,
    targets: Matrix,
    private readonly nodes: number,
    members: number,
  ) {
    this.#rows = createFloat32Matrix(inputs.rows, inputs.columns + 2);
    rowSquaredNorms(inputs).forEach((norm, i) =>
      rowOf(this.#rows, i).set([...rowOf(inputs, i).map((x) => 2 * x), -1, -norm]),
    );
    this.#allNodes = createFloat32Matrix(members * nodes, inputs.columns + 2);
    this.#hidden = zeros(nodes, inputs.rows);
    this.#signs = { ...targets, data: targets.data.map((target) => 2 * target - 1) };
    this.#factor = new Cholesky(identity(nodes));
  }

  #writeNodes(member: Float64Array, firstRow: number): void {
    const { columns, data } = this.#allNodes;
    const inputs = columns - 2;
    for (let node = 0, from = 0, to = firstRow * columns; node < this.nodes; node++) {
      const gamma = 1 / member[this.nodes * inputs + node];
      let squaredNorm = 0;
      for (const end = from + inputs; from < end; from++) {
        data[to++] = gamma * member[from];
        squaredNorm += member[from] * member[from];
      }
      data[to++] = gamma * squaredNorm;
      data[to++] = gamma;
    }
  }

  /** ‖Hβ − T‖² = ‖T‖² − βᵀ(HᵀT + λβ) at the solution, so the fitted values are never formed. */
  async #computeRmse(exponents: Float32Array): Promise<number> {
    const hidden = this.#hidden;
    hidden.data.set(exponents);
    applyElementwise(hidden, 'exp');
    this.#factor.refactor(await multiplyLarge(hidden, hidden, { transposeB: true }), PAPER_RIDGE);
    const cross = multiply(hidden, this.#signs);
    const explained = this.#factor
      .solve(cross)
      .data.reduce((sum, beta, at) => sum + beta * (cross.data[at] + PAPER_RIDGE * beta), 0);
    return Math.sqrt(Math.max(0, 1 - explained / this.#signs.data.length));
  }

  /** One float32 product gives every member's exponents. The solve, which is ill-conditioned, is float64. */
  async evaluatePopulation(members: readonly Float64Array[]): Promise<number[]> {
    const { nodes } = this;
    members.forEach((member, i) => this.#writeNodes(member, i * nodes));
    const exponents = await multiplyLarge(
      rowRange(this.#allNodes, 0, members.length * nodes),
      this.#rows,
      { transposeB: true },
    );
    const errors: number[] = [];
    for (const i of members.keys())
      errors.push(await this.#computeRmse(rowRange(exponents, i * nodes, (i + 1) * nodes).data));
    return errors;
  }
}
