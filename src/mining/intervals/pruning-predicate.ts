import { findMeasure } from '../../measures/catalogue.js';
import { type Cells, createCells, setCells } from '../../measures/measure.js';
import { parseThresholds } from '../../selection/thresholds.js';
import type { OneVsRestSplit } from './axes.js';
import type { CountPredicate } from './count-limits.js';
import type { PruningSettings } from './search-request.js';

/** Thresholds are relaxed by this relative amount, so that rounding never prunes a rule that equals one. */
const RELATIVE_TOLERANCE = 1e-9;
const NON_MEASURE_SUBJECTS = ['na', 'nb', 'nab', 'p', 'pAdjusted'];

/** Converts `compute`, a function of a contingency table, to a function of `tp` and `fp`. */
export function createCountScorer(
  { positiveCount, negativeCount }: OneVsRestSplit,
  compute: (cells: Cells) => number,
): (tp: number, fp: number) => number {
  const cells = createCells(positiveCount + negativeCount, 0, 0, 0);
  return (tp, fp) => {
    setCells(cells, tp + fp, positiveCount, tp);
    return compute(cells);
  };
}

/** Whether the multiple-testing correction depends on the whole set of rules found. */
export function isCorrectionGlobal({ alpha, correction = 'search-space' }: PruningSettings): boolean {
  return alpha !== undefined && correction !== 'search-space' && correction !== 'none';
}

/** Returns a (tp, fp) pruning predicate for the monotone thresholds in `settings.where`, if any. */
export function createPruningPredicate(split: OneVsRestSplit, settings: PruningSettings): CountPredicate | undefined {
  // These stages also depend on the rules that fail the thresholds.
  if (settings.nonRedundant || isCorrectionGlobal(settings)) return undefined;
  const predicates = parseThresholds(settings.where).flatMap(({ subject, relation, bound }): CountPredicate[] => {
    if (subject === 'nab' && relation.includes('>')) return [(tp) => tp >= bound];
    if (typeof subject === 'string' && NON_MEASURE_SUBJECTS.includes(subject)) return [];
    const measure = findMeasure(subject);
    const [sign, oppositeRelation] = measure.better === 'lower' ? [-1, '>'] : [1, '<'];
    if (!measure.monotone || relation.includes(oppositeRelation) || !Number.isFinite(bound)) return [];
    const computeValue = createCountScorer(split, (cells) => measure.compute(cells));
    return [(tp, fp) => !(sign * computeValue(tp, fp) < sign * bound - RELATIVE_TOLERANCE * Math.abs(bound))];
  });
  return predicates.length === 0 ? undefined : (tp, fp) => predicates.every((predicate) => predicate(tp, fp));
}
