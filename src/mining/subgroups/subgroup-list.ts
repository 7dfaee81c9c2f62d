import { computeLogFisherP } from '../../measures/exact-tests.js';
import { createCells } from '../../measures/measure.js';
import { type BeamSettings, refitSubgroup, type ShapeLimits, searchSubgroup } from './beam-search.js';
import type { BinnedTable } from './binned-table.js';
import { type SearchData, sumRows } from './histogram.js';
import type { Objective } from './refinements.js';
import { filterRows, findCoveredRows, type Selector } from './selector.js';

/** A search for the rows with a high outcome. */
export interface SubgroupProblem extends ShapeLimits {
  table: BinnedTable;
  /** By row of `table`: 1 for the class and 0 for the others, or a number. */
  outcomes: Float64Array;
  /** A threshold of the user's, on a subgroup's fraction of the rows and its mean outcome. */
  isFeasible?: (coverage: number, mean: number) => boolean;
}

// These maximise held-out quality on the development tables of bench/quality; the optimum is flat.
const BEAM_WIDTH = 5;
/** The cost of a selector per unit of `logChoiceCount`, in standard deviations of the outcome, at an effect size of 1. */
const SELECTOR_COST = 0.45;
/** The minimum of that cost, as a fraction of the best single condition's gain: it excludes significant but tiny gains. */
const READING_COST = 0.004;
/** How much flatter than the likelihood the weights of a bound's candidate cuts are. */
const BOUND_TEMPERING = 4;

/** Under a threshold, beams are ranked by sum / weight^exponent. Higher exponents lead to smaller, purer subgroups. */
const GUIDE_EXPONENTS = [0, 0.5, 0.85];
const GUIDED_BEAM_WIDTH = 12;
const GUIDE_PRIOR_WEIGHT = 10;
const EVIDENCE_BEAM_WIDTH = 3;
const EVIDENCE_PRIOR_FRACTION = 0.02;
/** Below 1, since the choices overlap. */
const EVIDENCE_COST = 0.7;
/** A later subgroup must raise the list's TPR - FPR, or its counterpart for a number, by this much. */
const MIN_ADDED_QUALITY = 0.03;

/** Returns the rows with their standardised outcomes, and the transform. */
function standardize({ table, outcomes }: SubgroupProblem, rows: Int32Array) {
  const mean = sumRows({ table, rows, residuals: outcomes }, rows).sum / rows.length;
  const deviation = Math.sqrt(rows.reduce((sum, row) => sum + (outcomes[row] - mean) ** 2, 0) / rows.length);
  const residuals = outcomes.map((outcome) => (outcome - mean) / deviation);
  return { data: { table, rows, residuals } satisfies SearchData, mean, deviation };
}

/** Compares `coveredRows` with the rest of `parentRows`: the difference of their means, and the variance within them. */
function compareRows(data: SearchData, parentRows: Int32Array, coveredRows: Int32Array) {
  const [parent, covered] = [sumRows(data, parentRows), sumRows(data, coveredRows)];
  const restCount = parent.weight - covered.weight;
  const difference = covered.sum / covered.weight - (parent.sum - covered.sum) / restCount;
  const totalSquares = parentRows.reduce(
    (sum, row) => sum + (data.residuals[row] - parent.sum / parent.weight) ** 2,
    0,
  );
  const explainedSquares = (difference ** 2 * covered.weight * restCount) / parent.weight;
  return {
    difference,
    variance: Math.max(0, totalSquares - explainedSquares) / parent.weight,
    /** The square of the score test's z. */
    chiSquared: (parent.weight * explainedSquares) / totalSquares,
  };
}

/** Drops, weakest first, each selector whose excluded rows do not have a significantly lower outcome. */
function dropInsignificantSelectors(
  data: SearchData,
  selectors: readonly Selector[],
  settings: BeamSettings,
): Selector[] {
  const margins = selectors.map((selector) => {
    const parentRows = findCoveredRows(
      data.table,
      data.rows,
      selectors.filter((other) => other !== selector),
    );
    const { sum, weight } = sumRows(data, parentRows);
    const isRequired = settings.requiredFeatures.includes(selector.feature);
    if (selectors.length === 1 || isRequired || settings.objective.getGain(sum, weight) === -Infinity) return Infinity;
    const { difference, chiSquared } = compareRows(data, parentRows, filterRows(data.table, parentRows, selector));
    return difference > 0 ? chiSquared - (2 + selector.logChoiceCount) : -Infinity;
  });
  const weakest = margins.indexOf(Math.min(...margins));
  return margins[weakest] > 0
    ? [...selectors]
    : dropInsignificantSelectors(data, selectors.toSpliced(weakest, 1), settings);
}

/** Returns the subgroup of `data.rows` with the highest sum of residuals, less its cost, for which `getGain` is finite. */
function searchRegularized(data: SearchData, limits: ShapeLimits, getGain?: Objective['getGain']) {
  const getSum = (sum: number): number => sum;
  const pilot = searchSubgroup(data, {
    ...limits,
    objective: { getGain: getSum, getCost: (logChoiceCount) => SELECTOR_COST * logChoiceCount },
    beamWidth: 1,
    maxSelectorCount: 2,
    maxConditionCount: 1,
    requiredFeatures: [],
  });
  if (!pilot) return undefined;
  // Where the effect is weak, chance alone gives a needless selector a larger gain.
  const { difference } = compareRows(data, data.rows, findCoveredRows(data.table, data.rows, pilot.selectors));
  const noiseCost = SELECTOR_COST / Math.sqrt(Math.max(difference, 0.01));
  const unitCost = Math.max(noiseCost, getGain ? 0 : READING_COST * pilot.sum);
  const objective: Objective = { getGain: getGain ?? getSum, getCost: (logChoiceCount) => unitCost * logChoiceCount };
  const settings = { ...limits, objective, beamWidth: getGain ? GUIDED_BEAM_WIDTH : BEAM_WIDTH };
  const guides = GUIDE_EXPONENTS.map((exponent): Objective => {
    const scale = (data.rows.length / 4) ** exponent;
    return { ...objective, getGain: (sum, weight) => (scale * sum) / (weight + GUIDE_PRIOR_WEIGHT) ** exponent };
  });
  const [best] = (getGain ? guides : [undefined])
    .flatMap((guide) => searchSubgroup(data, { ...settings, guide }) ?? [])
    .sort((a, b) => b.score - a.score);
  return best && { best, settings };
}

/** Returns the best subgroup of `rows`, a subset of `allData.rows`. Each of its selectors is needed on both. */
function findSubgroup(
  allData: SearchData,
  rows: Int32Array,
  limits: ShapeLimits,
  getGain?: Objective['getGain'],
): Selector[] | undefined {
  const data = { ...allData, rows };
  const result = searchRegularized(data, limits, getGain);
  if (!result) return undefined;
  const { best, settings } = result;
  const refitted = refitSubgroup(data, best.selectors, settings, (parentRows, selector) => {
    const { difference, variance } = compareRows(data, parentRows, filterRows(data.table, parentRows, selector));
    // Without noise the temperature is still positive, so that tied cuts give the one in their middle.
    return Math.max(1e-9, difference > 0 ? (BOUND_TEMPERING * variance) / difference : 0);
  });
  if (!(refitted.sum > 0)) return undefined;
  const selectors = dropInsignificantSelectors(data, refitted.selectors, settings);
  return rows === allData.rows ? selectors : dropInsignificantSelectors(allData, selectors, settings);
}

/**
 * Returns the statistic of the permutation test: the highest z² / 2 of any subgroup of `rows`, less the logarithm of the
 * number of its kind. The prior weight keeps a few extreme rows from dominating it.
 */
export function computeMaxEvidence(problem: SubgroupProblem, rows: Int32Array): number {
  const priorWeight = EVIDENCE_PRIOR_FRACTION * rows.length;
  const objective: Objective = {
    getGain: (sum, weight) => (sum * Math.abs(sum)) / (2 * (weight * (1 - weight / rows.length) + priorWeight)),
    getCost: (logChoiceCount) => EVIDENCE_COST * logChoiceCount,
  };
  const settings = {
    ...problem,
    objective,
    beamWidth: EVIDENCE_BEAM_WIDTH,
    maxSelectorCount: Math.max(3, problem.requiredFeatures.length),
  };
  return searchSubgroup(standardize(problem, rows).data, settings)?.score ?? -Infinity;
}

/**
 * Returns the logarithm of Fisher's one-sided p, for an outcome above its mean in `rows`, after a Bonferroni correction
 * for every subgroup of this shape. Subgroups of k selectors share 1 / 2^k of the level (Webb 2008).
 */
export function computeLogAdjustedP(
  problem: SubgroupProblem,
  rows: Int32Array,
  selectors: readonly Selector[],
): number {
  const { table, outcomes } = problem;
  const mean = sumRows({ table, rows, residuals: outcomes }, rows).sum / rows.length;
  const highRows = rows.filter((row) => outcomes[row] > mean);
  const [na, nab] = [rows, highRows].map((subset) => findCoveredRows(table, subset, selectors).length);
  return selectors.reduce(
    (logP, { logChoiceCount }, index) => logP + logChoiceCount + Math.log(2 / (index + 1)),
    computeLogFisherP(createCells(rows.length, na, highRows.length, nab)),
  );
}

/**
 * Lists up to `maxCount` subgroups of `rows` by sequential covering: each is the best on the rows that those before it
 * leave. A later one must be significant there at `alpha`, and on all of `rows`. The first is not tested.
 */
export function findSubgroupList(
  problem: SubgroupProblem,
  rows: Int32Array,
  maxCount: number,
  alpha: number,
): Selector[][] {
  const { table, isFeasible } = problem;
  const { data, mean, deviation } = standardize(problem, rows);
  if (!(deviation > 0)) return [];
  const getGain =
    isFeasible &&
    ((sum: number, weight: number) =>
      isFeasible(weight / rows.length, mean + (deviation * sum) / weight) ? sum : -Infinity);
  const maxSum = rows.reduce((sum, row) => sum + Math.max(0, data.residuals[row]), 0);
  const subgroups: Selector[][] = [];
  for (let remaining = rows; subgroups.length < maxCount;) {
    const minSum = subgroups.length === 0 || isFeasible ? 0 : MIN_ADDED_QUALITY * maxSum;
    if (!(remaining.reduce((sum, row) => sum + Math.max(0, data.residuals[row]), 0) > minSum)) break;
    const selectors = findSubgroup(data, remaining, problem, getGain);
    if (!selectors) break;
    const newRows = findCoveredRows(table, remaining, selectors);
    const isSignificant = (subset: Int32Array) => computeLogAdjustedP(problem, subset, selectors) <= Math.log(alpha);
    if (subgroups.length > 0 && !(sumRows(data, newRows).sum > minSum && [remaining, rows].every(isSignificant))) break;
    subgroups.push(selectors);
    const isCovered = new Uint8Array(table.rowCount);
    for (const row of newRows) isCovered[row] = 1;
    remaining = remaining.filter((row) => !isCovered[row]);
  }
  return subgroups;
}
