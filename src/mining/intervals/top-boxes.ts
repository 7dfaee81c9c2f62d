import type { RunOptions } from '../../core/run.js';
import type { TopKThreshold, TopKTracker } from '../../core/top-k-tracker.js';
import { TIE_TOLERANCE } from '../../kernels/dense-ranks.js';
import { type BoxListing, BoxSearch } from './box-search.js';
import { allocateBoxes, type Boxes, concatBoxes, expandToRelevantBox, filterBoxes, hillClimbBox } from './boxes.js';
import { type CountLimits, type CountPredicate, computeMinTpByFp } from './count-limits.js';
import type { BoxSpace } from './problem.js';
import type { WorkBudget } from './work-budget.js';

export interface TopKObjective {
  /** Ranks boxes by key and then by `tp`. All classes share it. */
  tracker: TopKTracker;
  limits: CountLimits;
  /** Returns the rank key, which is non-decreasing in `tp` and non-increasing in `fp`. Higher is better. */
  computeKey(tp: number, fp: number): number;
  predicate?: CountPredicate;
  /** Returns the boxes that pass the filters that depend on more than the counts. */
  applyFilters(boxes: Boxes): Promise<Boxes>;
}

const NO_THRESHOLD: TopKThreshold = { key: -Infinity, count: 0 };
/** How far each pass relaxes the counts of the seed box to set its threshold. A high threshold prunes the most. */
const RELAXATIONS = [0.004, 0.012, 0.03, 0.06, 0.12, 0.25, 0.5, Infinity];
/** The weight of a false positive, relative to its weight in WRAcc, in each hill climb for a seed box. */
const FP_WEIGHT_FACTORS = [1, 4, 32, 2 ** 20];

/** Whether (`key`, `tp`) ranks at or above `threshold`. A NaN key always does, since it gives no bound. */
function meetsThreshold(key: number, tp: number, threshold: TopKThreshold): boolean {
  const isTie =
    key === threshold.key ||
    (Number.isFinite(threshold.key) && Math.abs(key - threshold.key) <= TIE_TOLERANCE * Math.abs(threshold.key));
  return isTie ? tp >= threshold.count : !(key < threshold.key);
}

/** Returns the best box within the limits that hill climbing finds, if any. */
function findSeedBox({ problem }: BoxSpace, { limits, computeKey, predicate }: TopKObjective): Boxes | undefined {
  if (limits.minTp > problem.positiveCount) return undefined;
  let bestBox: Boxes | undefined;
  for (const factor of FP_WEIGHT_FACTORS) {
    const weights = { tpWeight: problem.negativeCount, fpWeight: factor * problem.positiveCount };
    const box = expandToRelevantBox(problem, hillClimbBox(problem, weights, limits.minTp));
    const [tp, fp] = box.counts;
    if (fp > limits.maxFp || predicate?.(tp, fp) === false || Number.isNaN(computeKey(tp, fp))) continue;
    if (!bestBox || computeKey(tp, fp) > computeKey(bestBox.counts[0], bestBox.counts[1])) bestBox = box;
  }
  return bestBox;
}

function includesBox(boxes: Boxes, { levels }: Boxes): boolean {
  for (let offset = 0; offset < boxes.levels.length; offset += levels.length) {
    if (levels.every((level, lane) => level === boxes.levels[offset + lane])) return true;
  }
  return false;
}

/** Finds the top-k relevant boxes of one class, with ties. Sets `isComplete` to false past `maxBoxCount` or `budget`. */
export async function findTopBoxes(
  space: BoxSpace,
  objective: TopKObjective,
  maxBoxCount: number,
  budget: WorkBudget,
  runOptions: RunOptions,
): Promise<BoxListing> {
  const { split, problem } = space;
  const { tracker, limits, computeKey, predicate, applyFilters } = objective;
  const { layout, positiveCount, negativeCount } = problem;
  const seedBox = findSeedBox(space, objective);
  const [seedTp, seedFp] = seedBox?.counts ?? [positiveCount, 0];

  let boxes = allocateBoxes(layout, 0);
  let topKThreshold = tracker.threshold ?? NO_THRESHOLD;
  let previousThreshold: TopKThreshold | undefined;
  for (const relaxation of RELAXATIONS) {
    const relaxedTp = Math.floor(seedTp * (1 - relaxation));
    const relaxedFp = Math.min(negativeCount, seedFp + Math.floor((relaxation * negativeCount) / 4));
    const relaxedKey = relaxedTp >= 1 ? computeKey(relaxedTp, relaxedFp) : Number.NaN;
    const passThreshold = Number.isNaN(relaxedKey) ? NO_THRESHOLD : { key: relaxedKey, count: relaxedTp };
    if (previousThreshold && meetsThreshold(passThreshold.key, passThreshold.count, previousThreshold)) continue;
    const isCandidate: CountPredicate = (tp, fp) => {
      const key = computeKey(tp, fp);
      return (
        meetsThreshold(key, tp, passThreshold) &&
        meetsThreshold(key, tp, topKThreshold) &&
        (predicate?.(tp, fp) ?? true)
      );
    };
    // A pass adds only the boxes that earlier passes did not. Boxes with a NaN key are deferred to the last pass.
    const isNewCandidate = (tp: number, fp: number): boolean => {
      if (!isCandidate(tp, fp)) return false;
      const key = computeKey(tp, fp);
      if (Number.isNaN(key)) return passThreshold === NO_THRESHOLD;
      return !previousThreshold || !meetsThreshold(key, tp, previousThreshold);
    };
    let minTpByFp = computeMinTpByFp(split, limits, isCandidate);
    const search = new BoxSearch({ problem, minTpByFp }, runOptions);
    while (boxes.size <= maxBoxCount && search.canContinue(budget)) {
      const roundBoxes = concatBoxes(layout, await search.runRound(budget, minTpByFp));
      const newBoxes = await applyFilters(filterBoxes(layout, roundBoxes, isNewCandidate));
      if (newBoxes.size === 0) continue;
      for (let box = 0, { size, counts } = newBoxes; box < size; box++) {
        tracker.add(computeKey(counts[2 * box], counts[2 * box + 1]), counts[2 * box]);
      }
      boxes = concatBoxes(layout, [boxes, newBoxes]);
      const threshold = tracker.threshold ?? NO_THRESHOLD;
      if (threshold.key === topKThreshold.key && threshold.count === topKThreshold.count) continue;
      topKThreshold = threshold;
      boxes = filterBoxes(layout, boxes, isCandidate);
      minTpByFp = computeMinTpByFp(split, limits, isCandidate);
    }
    if (!search.isFinished || boxes.size > maxBoxCount) {
      // The seed ignores a length limit, so under one it only guides the thresholds.
      const isSeedRelevant = seedBox && problem.maxConditionCount === undefined;
      if (isSeedRelevant && !includesBox(boxes, seedBox))
        boxes = concatBoxes(layout, [boxes, await applyFilters(seedBox)]);
      return { boxes, isComplete: false };
    }
    if (meetsThreshold(topKThreshold.key, topKThreshold.count, passThreshold)) break;
    previousThreshold = passThreshold;
  }
  return { boxes, isComplete: true };
}
