import { findFirstIndex } from '../../core/binary-search.js';
import { ceilCount, floorCount } from '../../core/fraction.js';
import type { OneVsRestSplit } from './axes.js';
import type { IntervalOptions } from './options.js';

export type IntervalThresholds = Pick<IntervalOptions, 'minSupport' | 'minCount' | 'maxFpRate' | 'maxFpCount'>;

/** The thresholds for one class, as row counts. */
export interface CountLimits {
  minTp: number;
  maxFp: number;
}

/** A monotone test of a rule's counts: if it is true, it stays true for a higher `tp` and for a lower `fp`. */
export type CountPredicate = (tp: number, fp: number) => boolean;

/** A predicate is evaluated for at most this many values of `fp`, since a measure can be slow. The kernel's table has this size. */
const MAX_FP_STEPS = 1024;

/** Converts `thresholds` to counts. When one is set both as a fraction and as a count, the stricter applies. */
export function resolveCountLimits(
  split: Pick<OneVsRestSplit, 'positiveCount' | 'negativeCount'>,
  thresholds: IntervalThresholds,
): CountLimits {
  const { positiveCount, negativeCount } = split;
  const { minSupport = 0, minCount = 1, maxFpRate = 1, maxFpCount = negativeCount } = thresholds;
  return {
    minTp: Math.max(minCount, ceilCount(minSupport, positiveCount)),
    maxFp: Math.min(maxFpCount, floorCount(maxFpRate, negativeCount)),
  };
}

/** A non-decreasing lower bound on the `tp` of a result: `minTps[Math.floor(fp / step)]`, up to `maxFp`. */
export interface MinTpByFp {
  minTps: number[];
  step: number;
  maxFp: number;
}

/** Returns, for each `fp`, a lower bound on the `tp` of a rule that satisfies the limits and `predicate`. */
export function computeMinTpByFp(
  { positiveCount }: OneVsRestSplit,
  { minTp, maxFp }: CountLimits,
  predicate?: CountPredicate,
): MinTpByFp {
  const minTps: number[] = [];
  const step = predicate ? Math.ceil((maxFp + 1) / MAX_FP_STEPS) : maxFp + 1;
  let requiredTp = minTp;
  for (let fp = 0; fp <= maxFp; fp += step) {
    // The bound is often that of the previous step, so that value is tested first.
    if (predicate && requiredTp <= positiveCount && !predicate(requiredTp, fp)) {
      requiredTp = findFirstIndex(requiredTp + 1, positiveCount + 1, (tp) => predicate(tp, fp));
    }
    if (requiredTp > positiveCount) return { minTps, step, maxFp: fp - 1 };
    minTps.push(requiredTp);
  }
  return { minTps, step, maxFp };
}
