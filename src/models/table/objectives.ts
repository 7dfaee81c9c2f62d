import type { RowSums } from '../../mining/subgroups/histogram.js';
import type { Objective } from '../../mining/subgroups/refinements.js';

// The objectives are classes, not closures, so that the engine inlines `getGain` in the search's inner loop.

/** What a selector costs, in units of log-likelihood. */
export interface SelectorCost {
  /** For each unit of the selector's `logChoiceCount`. */
  perChoice: number;
  min: number;
}

/** Just below 1, so that of two complementary rules the one with fewer rows gains more. */
const CENTRING = 0.98;

/** The sum of residuals that are exact falls in the loss. */
export class ExactGain implements Objective {
  readonly #cost: SelectorCost;
  readonly #dispersion: number;

  constructor(cost: SelectorCost, dispersion: number) {
    this.#cost = cost;
    this.#dispersion = dispersion;
  }

  getGain(sum: number): number {
    return sum / this.#dispersion;
  }

  getCost(logChoiceCount: number): number {
    return Math.max(this.#cost.min, this.#cost.perChoice * logChoiceCount);
  }
}

/** G² / 2(H + λ) for a new rule. Its indicator is centred, because the intercept moves with its weight. */
export class NewtonGain implements Objective {
  readonly isSymmetric = true;
  readonly #cost: SelectorCost;
  readonly #terms: { mean: number; centring: number; ridge: number; scale: number };

  /** `total` is over all rows. */
  constructor(cost: SelectorCost, dispersion: number, total: RowSums, ridge: number) {
    this.#cost = cost;
    this.#terms = { mean: total.sum / total.weight, centring: CENTRING / total.weight, ridge, scale: 0.5 / dispersion };
  }

  getGain(sum: number, weight: number): number {
    const { mean, centring, ridge, scale } = this.#terms;
    const gradient = sum - mean * weight;
    return (scale * gradient * gradient) / (weight * (1 - centring * weight) + ridge);
  }

  getCost(logChoiceCount: number): number {
    return Math.max(this.#cost.min, this.#cost.perChoice * logChoiceCount);
  }
}
