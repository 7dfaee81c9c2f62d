import { type BeamSettings, refitSubgroup, searchSubgroup } from '../../mining/subgroups/beam-search.js';
import type { BinnedTable } from '../../mining/subgroups/binned-table.js';
import { type SearchData, sumRows } from '../../mining/subgroups/histogram.js';
import type { Objective } from '../../mining/subgroups/refinements.js';
import { findCoveredRows, type Selector } from '../../mining/subgroups/selector.js';
import type { Ensemble, Term } from './ensemble.js';
import { createLoss, type Loss, type Outcomes } from './losses.js';
import { ExactGain, NewtonGain, type SelectorCost } from './objectives.js';

interface CoveredTerm extends Term {
  rows: Int32Array;
}

/** The penalties on a weight, and the cost of a selector for each unit of its `logChoiceCount`. */
interface Penalties {
  ridge: number;
  lasso: number;
  choiceCost: number;
}

// The constants were tuned on bench/quality/tables.csv and development-tables.csv.
const NUMERIC_PENALTIES: Penalties = { ridge: 3, lasso: 0, choiceCost: 0.3 };
const BINARY_PENALTIES: Penalties = { ridge: 8, lasso: 0, choiceCost: 0.15 };
/** The lasso leaves a rule with weights for few classes. */
const MULTICLASS_PENALTIES: Penalties = { ridge: 0.25, lasso: 0.5, choiceCost: 0.3 };
/** It keeps the intercept of a class with no training row finite. */
const INTERCEPT_PENALTIES = { ridge: 1e-3, lasso: 0 };
/** Without validation, only the cost of a selector ends boosting. */
const UNVALIDATED_CHOICE_COST = 0.7;
export const MAX_RULE_LENGTH = 4;
const BEAM_WIDTH = 3;
/** In a longer rule, each selector must gain this fraction of what the best rule of one selector gains. */
const MIN_RELATIVE_GAIN = 0.4;
/** Shrinks a class's component of a new rule when the rule's rows say little about that class. */
const DIRECTION_RIDGE = 2;
/** The number of earlier rules whose selectors are chosen again in each round. */
const REFITS_PER_ROUND = 2;
/** See `RefinementScanner.scan`. In units of log-likelihood. */
const BOUND_TEMPERATURE = 4;
const INTERCEPT_STEP_COUNT = 20;
/** A new rule alternates with the intercept at least this often, and then until a step gains less than `MIN_STEP_GAIN`. */
const MIN_NEW_RULE_STEPS = 3;
const MAX_NEW_RULE_STEPS = 30;
/** In units of log-likelihood. */
const MIN_STEP_GAIN = 0.5;

function createBeamSettings(objective: Objective, maxSelectorCount: number): BeamSettings {
  const limits = { maxSelectorCount, maxConditionCount: maxSelectorCount, isOneSided: false, requiredFeatures: [] };
  return { ...limits, objective, beamWidth: BEAM_WIDTH };
}

const haveSameRows = (a: CoveredTerm, b: CoveredTerm): boolean =>
  a.rows.length === b.rows.length && a.rows.every((row, index) => row === b.rows[index]);

/** Rule boosting (Boley et al. 2021), with corrective refits of the weights and of the selectors. */
export class Booster {
  readonly #data: Required<SearchData>;
  readonly #loss: Loss;
  readonly #scoreCount: number;
  readonly #penalties: Penalties;
  readonly #cost: SelectorCost;
  readonly #intercept: CoveredTerm;
  readonly #terms: CoveredTerm[] = [];
  /** For each class, the score of the last rule that was sought for it. */
  readonly #classScores: Float64Array;
  #refitCount = 0;

  /** `minGain` is the fall in the mean negative log-likelihood that every selector must bring. */
  constructor(table: BinnedTable, rows: Int32Array, outcomes: Outcomes, minGain: number, isValidated: boolean) {
    const { scoreCount } = outcomes;
    const [residuals, weights] = [new Float64Array(table.rowCount), new Float64Array(table.rowCount)];
    this.#data = { table, rows, residuals, weights };
    this.#loss = createLoss(outcomes);
    this.#scoreCount = scoreCount;
    this.#penalties = [NUMERIC_PENALTIES, BINARY_PENALTIES][scoreCount - 1] ?? MULTICLASS_PENALTIES;
    const perChoice = isValidated ? this.#penalties.choiceCost : UNVALIDATED_CHOICE_COST;
    this.#cost = { perChoice, min: minGain * rows.length };
    this.#intercept = { selectors: [], rows, weights: new Float64Array(scoreCount) };
    this.#classScores = new Float64Array(scoreCount).fill(Number.MAX_VALUE);
    for (let step = 0; step < INTERCEPT_STEP_COUNT; step++) this.#refitWeights([]);
  }

  getEnsemble(): Ensemble {
    const terms = this.#terms.map(({ selectors, weights }) => ({ selectors, weights: weights.slice() }));
    return { intercepts: this.#intercept.weights.slice(), terms };
  }

  /** Adds the best rule of at most `maxSelectorCount` selectors, and refits. Returns false if none pays its cost. */
  addRule(maxSelectorCount: number): boolean {
    const { table, rows } = this.#data;
    const terms = this.#terms;
    const dispersion = this.#loss.computeDispersion(rows);
    const selectors = this.#findRule(Math.min(MAX_RULE_LENGTH, maxSelectorCount), dispersion);
    if (!selectors) return false;
    const term = {
      selectors,
      rows: findCoveredRows(table, rows, selectors),
      weights: new Float64Array(this.#scoreCount),
    };
    terms.push(term);
    for (let step = 1; step <= MAX_NEW_RULE_STEPS; step++) {
      if (this.#refitWeights([term]) < MIN_STEP_GAIN * dispersion && step >= MIN_NEW_RULE_STEPS) break;
    }
    this.#refitSelectors(term, dispersion);
    for (let step = 0; step < Math.min(REFITS_PER_ROUND, terms.length - 1); step++) {
      this.#refitSelectors(terms[this.#refitCount++ % terms.length], dispersion);
    }
    this.#refitWeights(terms);
    return true;
  }

  /** One sweep of coordinate descent over `terms` and the intercept. Returns the estimated fall in the loss. */
  #refitWeights(terms: readonly CoveredTerm[]): number {
    const gain = terms.reduce((sum, term) => sum + this.#updateWeights(term, this.#penalties), 0);
    return gain + this.#updateWeights(this.#intercept, INTERCEPT_PENALTIES);
  }

  /** Takes one proximal Newton step in the weights of a term. Returns the estimated fall in the loss. */
  #updateWeights({ rows, weights }: CoveredTerm, { ridge, lasso }: Omit<Penalties, 'choiceCost'>): number {
    const { stepSize, maxStep } = this.#loss;
    const { gradients, hessians } = this.#loss.sumDerivatives(rows);
    const shift = weights.map((weight, score) => {
      const curvature = hessians[score] / stepSize;
      const linearTerm = gradients[score] + curvature * weight;
      const optimum = (Math.sign(linearTerm) * Math.max(0, Math.abs(linearTerm) - lasso)) / (curvature + ridge);
      return Math.max(-maxStep, Math.min(maxStep, optimum - weight));
    });
    this.#loss.shiftScores(rows, shift);
    for (let score = 0; score < shift.length; score++) weights[score] += shift[score];
    return shift.reduce((sum, change, score) => sum + (hessians[score] * change * change) / (2 * stepSize), 0);
  }

  /** Returns the best rule whose weights are a multiple of `direction`. */
  #searchAlong(direction: Float64Array, maxSelectorCount: number, dispersion: number) {
    const data = this.#data;
    this.#loss.projectDerivatives(data, direction);
    const total = sumRows(data, data.rows);
    const ridge = (this.#penalties.ridge / 2) * direction.reduce((sum, value) => sum + value * value, 0);
    const objective = new NewtonGain(this.#cost, dispersion, total, ridge);
    const single = searchSubgroup(data, createBeamSettings(objective, 1));
    if (!single || maxSelectorCount === 1) return single;
    const min = Math.max(this.#cost.min, MIN_RELATIVE_GAIN * objective.getGain(single.sum, single.weight));
    const strictObjective = new NewtonGain({ ...this.#cost, min }, dispersion, total, ridge);
    return searchSubgroup(data, createBeamSettings(strictObjective, maxSelectorCount));
  }

  /** Returns the Newton step in all scores for a rule with `selectors`, scaled to a range of 1. */
  #computeDirection(selectors: readonly Selector[]): Float64Array {
    const { table, rows } = this.#data;
    const { gradients, hessians } = this.#loss.sumDerivatives(findCoveredRows(table, rows, selectors));
    const direction = gradients.map((gradient, score) => gradient / (hessians[score] + DIRECTION_RIDGE));
    const range = Math.max(...direction) - Math.min(...direction) || 1;
    return direction.map((value) => value / range);
  }

  /**
   * With many classes, the best selector for one class gives the direction in which the search then looks, so that a
   * rule serves all the classes that it separates. The class with the best last result is tried first.
   */
  #findRule(maxSelectorCount: number, dispersion: number): Selector[] | undefined {
    if (this.#scoreCount <= 2) {
      const direction = this.#scoreCount === 1 ? Float64Array.of(1) : Float64Array.of(-0.5, 0.5);
      const subgroup = this.#searchAlong(direction, maxSelectorCount, dispersion);
      return subgroup && subgroup.score > 0 ? subgroup.selectors : undefined;
    }
    const scores = this.#classScores;
    for (const label of [...scores.keys()].sort((a, b) => scores[b] - scores[a])) {
      const seed = this.#searchAlong(new Float64Array(this.#scoreCount).fill(1, label, label + 1), 1, dispersion);
      const subgroup = seed && this.#searchAlong(this.#computeDirection(seed.selectors), maxSelectorCount, dispersion);
      scores[label] = subgroup?.score ?? -Number.MAX_VALUE;
      if (subgroup && subgroup.score > 0) return subgroup.selectors;
    }
    return undefined;
  }

  /**
   * Chooses the selectors of `term` again at its current weights. Removes it if it no longer pays its cost, unless it
   * is the newest, and merges it into a term that has the same rows.
   */
  #refitSelectors(term: CoveredTerm, dispersion: number): void {
    const { table, rows, residuals } = this.#data;
    const terms = this.#terms;
    const data = { table, rows, residuals };
    this.#loss.shiftScores(
      term.rows,
      term.weights.map((weight) => -weight),
    );
    this.#loss.computeShiftGains(data, term.weights);
    const settings = createBeamSettings(new ExactGain(this.#cost, dispersion), MAX_RULE_LENGTH);
    const { selectors, score } = refitSubgroup(data, term.selectors, settings, () => BOUND_TEMPERATURE);
    if (score <= 0 && term !== terms.at(-1)) {
      terms.splice(terms.indexOf(term), 1);
      return;
    }
    term.selectors = selectors;
    term.rows = findCoveredRows(table, rows, selectors);
    this.#loss.shiftScores(term.rows, term.weights);
    const duplicate = terms.find((other) => other !== term && haveSameRows(other, term));
    if (!duplicate) return;
    terms.splice(terms.indexOf(term), 1);
    for (const [index, weight] of term.weights.entries()) duplicate.weights[index] += weight;
  }
}
