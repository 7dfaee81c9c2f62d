import { logAddExp } from '../measures/log-math.js';

/** Returns ln C(`n`, `k`). */
function computeLogBinomial(n: number, k: number): number {
  let log = k > n ? -Infinity : 0;
  for (let index = 0; index < Math.min(k, n); index++) log += Math.log((n - index) / (index + 1));
  return log;
}

/** Returns the logarithm of the number of rules with one consequent and `antecedentLength` other conditions of `conditionCount`. */
export function computeLogRuleCount(conditionCount: number, antecedentLength: number): number {
  return Math.log(conditionCount) + computeLogBinomial(conditionCount - 1, antecedentLength);
}

/**
 * Returns, for each antecedent length from 0 to `maxAntecedentLength`, the natural logarithm of the number of possible
 * rules. `inAntecedent` and `inConsequent` mark the items that each side may contain.
 */
export function computeLogSearchSpace(
  { inAntecedent, inConsequent }: { inAntecedent: Uint8Array; inConsequent: Uint8Array },
  maxAntecedentLength: number,
  maxConsequentLength: number,
): number[] {
  let [antecedentItemCount, consequentItemCount, sharedItemCount] = [0, 0, 0];
  for (let item = 0; item < inAntecedent.length; item++) {
    antecedentItemCount += inAntecedent[item];
    consequentItemCount += inConsequent[item];
    sharedItemCount += inAntecedent[item] & inConsequent[item];
  }
  const consequentLengths = Array.from(
    { length: Math.max(1, Math.min(maxConsequentLength, consequentItemCount)) },
    (_, index) => index + 1,
  );
  return Array.from({ length: maxAntecedentLength + 1 }, (_, antecedentLength) => {
    const logCounts = consequentLengths.map((length) => {
      // The antecedent cannot reuse consequent items, so subtract those that both sides allow.
      const availableCount = antecedentItemCount - Math.max(0, length - (consequentItemCount - sharedItemCount));
      return computeLogBinomial(consequentItemCount, length) + computeLogBinomial(availableCount, antecedentLength);
    });
    return Math.max(0, logCounts.reduce(logAddExp));
  });
}
