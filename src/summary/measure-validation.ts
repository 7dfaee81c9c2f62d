// Compares measures by how their best rules do on rows that did not choose them.

import type { RunOptions } from '../core/run.js';
import { countRules } from '../coverage/count-rules.js';
import type { Dataset } from '../data/dataset.js';
import { computeHypergeometricVariance } from '../measures/exact-tests.js';
import type { Counts, Measure } from '../measures/measure.js';
import { findTopRules } from '../rules/ranking.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { MeasureRecommendation, MeasureValidation } from './recommendations.js';

const RULES_PER_MEASURE = 10;
/** A recommended measure's held-out gain is at least this many standard errors. */
const MIN_GAIN_Z = 2;

/** The best rules of one measure in one fold. */
export interface FoldRules {
  training: Counts[];
  heldOut: Counts[];
}

/** Returns, for each of `measures`, the counts of its best `rules` and their counts on `heldOutData`. */
export async function countBestRules(
  rules: RuleSet,
  measures: readonly Measure[],
  heldOutData: Dataset,
  runOptions: RunOptions,
): Promise<FoldRules[]> {
  const bestIndexes = measures.map((measure) => [...findTopRules(rules, measure, RULES_PER_MEASURE)]);
  const union = [...new Set(bestIndexes.flat())];
  const recounted = (await countRules(rules.take(union), heldOutData, runOptions)).rules;
  return bestIndexes.map((indexes) => ({
    training: indexes.map((index) => rules.counts(index)),
    heldOut: indexes.map((index) => recounted.counts(union.indexOf(index))),
  }));
}

const sumBy = <Entry>(entries: readonly Entry[], getValue: (entry: Entry) => number): number =>
  entries.reduce((sum, entry) => sum + getValue(entry), 0);

/** Sums the counts of `rules`. `chanceCount` is the number of examples that independence predicts. */
function poolCounts(rules: readonly Counts[]) {
  return {
    n: sumBy(rules, ({ n }) => n),
    na: sumBy(rules, ({ na }) => na),
    nab: sumBy(rules, ({ nab }) => nab),
    chanceCount: sumBy(rules, ({ n, na, nb }) => (na * nb) / n),
  };
}

function assessMeasure(measure: string, folds: readonly FoldRules[]): [MeasureValidation, beatsChance: boolean] {
  const training = poolCounts(folds.flatMap((fold) => fold.training));
  const heldOut = poolCounts(folds.flatMap((fold) => fold.heldOut));
  const gain = heldOut.nab - heldOut.chanceCount;
  // The rules of one fold may all cover the same rows, so their deviations add up.
  const variance = sumBy(
    folds,
    (fold) => sumBy(fold.heldOut, (counts) => Math.sqrt(computeHypergeometricVariance(counts))) ** 2,
  );
  const validation = {
    measure,
    trainingConfidence: training.nab / training.na,
    heldOutConfidence: heldOut.nab / heldOut.na,
    trainingLift: training.nab / training.chanceCount,
    heldOutLift: heldOut.nab / heldOut.chanceCount,
    heldOutCoverage: heldOut.na / heldOut.n,
    heldOutLeverage: gain / heldOut.n,
  };
  return [validation, variance > 0 && gain > MIN_GAIN_Z * Math.sqrt(variance)];
}

/**
 * Ranks `measures` by the mean held-out leverage of their best rules, and recommends the first that beats chance. A
 * rule's leverage is at most its support, so a tiny rule cannot win. `folds` holds the results of `countBestRules`.
 */
export function recommendMeasure(measures: readonly Measure[], folds: readonly FoldRules[][]): MeasureRecommendation {
  if (folds.length === 0) return { validation: [], recommendedMeasure: null };
  const assessments = measures
    .map(({ id }, index) =>
      assessMeasure(
        id,
        folds.map((fold) => fold[index]),
      ),
    )
    .sort(([a], [b]) => b.heldOutLeverage - a.heldOutLeverage);
  return {
    validation: assessments.map(([validation]) => validation),
    recommendedMeasure: assessments.find(([, beatsChance]) => beatsChance)?.[0].measure ?? null,
  };
}
