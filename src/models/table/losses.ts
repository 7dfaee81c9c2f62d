import type { SearchData } from '../../mining/subgroups/histogram.js';

/** What a model predicts, by row of the binned table: class indexes, or numbers with mean 0 and variance 1. */
export interface Outcomes {
  values: Float64Array;
  /** The number of classes, or 1 for a number. */
  scoreCount: number;
}

/** For each score, the negative gradient of the loss and the diagonal of its Hessian. */
interface Derivatives {
  gradients: Float64Array;
  hessians: Float64Array;
}

/** Keeps the weight of a row positive after rounding, since a search takes a bin of weight 0 as empty. */
const MIN_ROW_WEIGHT = 1e-9;
/** Below this fraction of the variance, what remains is the bias of the ridge penalty and needs no rule. */
export const MIN_DISPERSION = 1e-3;

/** The loss of a model on its training rows. It holds the current predictions, which `shiftScores` changes. */
export interface Loss {
  /** The fraction of a Newton step that is safe when all scores take one at once. */
  readonly stepSize: number;
  /** The largest change of a score over which the quadratic approximation is trusted. */
  readonly maxStep: number;
  sumDerivatives(rows: Int32Array): Derivatives;
  /** Adds `shift` to the scores of `rows`. */
  shiftScores(rows: Int32Array, shift: Float64Array): void;
  /** Sets the residual and the weight of each of `data.rows` to the derivatives along `direction`. */
  projectDerivatives(data: Required<SearchData>, direction: Float64Array): void;
  /** Sets the residual of each of `data.rows` to the exact fall in its loss if `shift` were added to its scores. */
  computeShiftGains(data: SearchData, shift: Float64Array): void;
  /** The loss divided by this is a negative log-likelihood. */
  computeDispersion(rows: Int32Array): number;
}

/** Log loss. It stores probabilities and rescales them, so that no step takes an exponential for each row. */
class SoftmaxLoss implements Loss {
  readonly stepSize: number;
  readonly maxStep = 1.5;
  readonly #labels: Int32Array;
  readonly #classCount: number;
  readonly #probabilities: Float64Array;

  constructor({ values, scoreCount }: Outcomes) {
    this.stepSize = (scoreCount - 1) / scoreCount;
    this.#labels = Int32Array.from(values);
    this.#classCount = scoreCount;
    this.#probabilities = new Float64Array(values.length * scoreCount).fill(1 / scoreCount);
  }

  sumDerivatives(rows: Int32Array): Derivatives {
    const labels = this.#labels;
    const classCount = this.#classCount;
    const probabilities = this.#probabilities;
    const gradients = new Float64Array(classCount);
    const hessians = new Float64Array(classCount);
    // Two classes share each pass, since the additions of one must wait for each other.
    for (let label = 0; label < classCount; label += 2) {
      const other = Math.min(label + 1, classCount - 1);
      let sum = 0;
      let squareSum = 0;
      let otherSum = 0;
      let otherSquareSum = 0;
      for (let index = 0; index < rows.length; index++) {
        const start = rows[index] * classCount;
        const probability = probabilities[start + label];
        const otherProbability = probabilities[start + other];
        sum += probability;
        squareSum += probability * probability;
        otherSum += otherProbability;
        otherSquareSum += otherProbability * otherProbability;
      }
      gradients[label] = -sum;
      hessians[label] = Math.max(0, sum - squareSum);
      gradients[other] = -otherSum;
      hessians[other] = Math.max(0, otherSum - otherSquareSum);
    }
    for (let index = 0; index < rows.length; index++) gradients[labels[rows[index]]]++;
    return { gradients, hessians };
  }

  shiftScores(rows: Int32Array, shift: Float64Array): void {
    const classCount = this.#classCount;
    const probabilities = this.#probabilities;
    const factors = shift.map(Math.exp);
    for (let index = 0; index < rows.length; index++) {
      const start = rows[index] * classCount;
      let total = 0;
      for (let label = 0; label < classCount; label++) total += probabilities[start + label] * factors[label];
      const scale = 1 / total;
      for (let label = 0; label < classCount; label++) probabilities[start + label] *= factors[label] * scale;
    }
  }

  projectDerivatives({ rows, residuals, weights }: Required<SearchData>, direction: Float64Array): void {
    const labels = this.#labels;
    const classCount = this.#classCount;
    const probabilities = this.#probabilities;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      let mean = 0;
      let meanSquare = 0;
      for (let label = 0; label < classCount; label++) {
        const term = probabilities[row * classCount + label] * direction[label];
        mean += term;
        meanSquare += term * direction[label];
      }
      residuals[row] = direction[labels[row]] - mean;
      weights[row] = meanSquare - mean * mean + MIN_ROW_WEIGHT;
    }
  }

  computeShiftGains({ rows, residuals }: SearchData, shift: Float64Array): void {
    const labels = this.#labels;
    const classCount = this.#classCount;
    const probabilities = this.#probabilities;
    const factors = shift.map(Math.exp);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      let total = 0;
      for (let label = 0; label < classCount; label++)
        total += probabilities[row * classCount + label] * factors[label];
      residuals[row] = shift[labels[row]] - Math.log(total);
    }
  }

  computeDispersion(): number {
    return 1;
  }
}

/** Half the squared error. */
class SquaredLoss implements Loss {
  readonly stepSize = 1;
  readonly maxStep = Infinity;
  readonly #errors: Float64Array;

  constructor({ values }: Outcomes) {
    this.#errors = values.slice();
  }

  sumDerivatives(rows: Int32Array): Derivatives {
    const errors = this.#errors;
    let sum = 0;
    for (let index = 0; index < rows.length; index++) sum += errors[rows[index]];
    return { gradients: Float64Array.of(sum), hessians: Float64Array.of(rows.length) };
  }

  shiftScores(rows: Int32Array, shift: Float64Array): void {
    const errors = this.#errors;
    for (let index = 0; index < rows.length; index++) errors[rows[index]] -= shift[0];
  }

  projectDerivatives({ residuals, weights }: Required<SearchData>): void {
    residuals.set(this.#errors);
    weights.fill(1);
  }

  computeShiftGains({ rows, residuals }: SearchData, [shift]: Float64Array): void {
    const errors = this.#errors;
    for (let index = 0; index < rows.length; index++)
      residuals[rows[index]] = shift * (errors[rows[index]] - shift / 2);
  }

  computeDispersion(rows: Int32Array): number {
    const errors = this.#errors;
    let sum = 0;
    for (let index = 0; index < rows.length; index++) sum += errors[rows[index]] ** 2;
    return Math.max(MIN_DISPERSION, sum / rows.length);
  }
}

/** Returns the loss of a model whose scores are all 0. */
export function createLoss(outcomes: Outcomes): Loss {
  return outcomes.scoreCount > 1 ? new SoftmaxLoss(outcomes) : new SquaredLoss(outcomes);
}
