import type { BinnedTable } from '../../mining/subgroups/binned-table.js';
import { findCoveredRows, type Selector } from '../../mining/subgroups/selector.js';

/** A rule, with its weight in each score. */
export interface Term {
  selectors: readonly Selector[];
  weights: Float64Array;
}

/** A model on a binned table. It has a score for every class, even for two. */
export interface Ensemble {
  intercepts: Float64Array;
  terms: readonly Term[];
}

/** Returns the number of conditions in `terms`. A two-sided interval counts as two. */
export function countSelectors(terms: readonly Term[]): number {
  return terms.reduce((count, { selectors }) => count + selectors.length, 0);
}

/** Returns `ensemble` with the distance of every score from that of `baseline`, which has no terms, times `scale`. */
export function scaleEnsemble({ intercepts, terms }: Ensemble, baseline: Ensemble, scale: number): Ensemble {
  return {
    intercepts: baseline.intercepts.map((base, score) => base + scale * (intercepts[score] - base)),
    terms: terms.map(({ selectors, weights }) => ({ selectors, weights: weights.map((weight) => scale * weight) })),
  };
}

/** Scores ensembles on fixed rows. The ensembles of a boosting path share most rules, whose rows are found once. */
export class EnsembleScorer {
  readonly #table: BinnedTable;
  readonly #rows: Int32Array;
  readonly #indexByRow: Int32Array;
  readonly #indexesBySelectors = new WeakMap<Term['selectors'], Int32Array>();

  constructor(table: BinnedTable, rows: Int32Array) {
    this.#table = table;
    this.#rows = rows;
    this.#indexByRow = new Int32Array(table.rowCount);
    for (let index = 0; index < rows.length; index++) this.#indexByRow[rows[index]] = index;
  }

  /** Returns the scores of the rows, one row after another. */
  computeScores({ intercepts, terms }: Ensemble): Float64Array {
    const scoreCount = intercepts.length;
    const scores = new Float64Array(this.#rows.length * scoreCount);
    for (let index = 0; index < scores.length; index++) scores[index] = intercepts[index % scoreCount];
    for (const { selectors, weights } of terms) {
      const indexes = this.#indexesBySelectors.getOrInsertComputed(selectors, () =>
        findCoveredRows(this.#table, this.#rows, selectors).map((row) => this.#indexByRow[row]),
      );
      for (let score = 0; score < scoreCount; score++) {
        const weight = weights[score];
        if (weight === 0) continue;
        for (let index = 0; index < indexes.length; index++) scores[indexes[index] * scoreCount + score] += weight;
      }
    }
    return scores;
  }
}
