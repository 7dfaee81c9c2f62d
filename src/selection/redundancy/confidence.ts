import { gatherValues } from '../../core/typed-arrays.js';
import type { RuleSet } from '../../rules/rule-set.js';

/** Returns the exact sign of `nabA / naA - nabB / naB`. A ratio with a zero denominator counts as 0. */
export function compareConfidence(nabA: number, naA: number, nabB: number, naB: number): number {
  const left = nabA * (naB || 1);
  const right = nabB * (naA || 1);
  if (left !== right || left <= Number.MAX_SAFE_INTEGER) return Math.sign(left - right);
  return Math.sign(Number(BigInt(nabA) * BigInt(naB) - BigInt(nabB) * BigInt(naA)));
}

/** Sorts `members` by `compare`, and writes their dense ranks to `ranks`. */
export function assignDenseRanks(
  ranks: Int32Array,
  members: number[],
  compare: (a: number, b: number) => number,
): void {
  members.sort(compare).forEach((member, index) => {
    const previous = members[index - 1];
    ranks[member] = index === 0 ? 0 : ranks[previous] + (compare(previous, member) < 0 ? 1 : 0);
  });
}

/** Returns the dense rank of each rule's confidence, with 0 for the lowest. */
export function computeConfidenceRanks(rules: RuleSet): Int32Array {
  const { size, na, nab, tableByRule } = rules.getTables();
  const ranks = new Int32Array(size);
  assignDenseRanks(ranks, Array.from(ranks.keys()), (a, b) => compareConfidence(nab[a], na[a], nab[b], na[b]));
  return gatherValues(ranks, tableByRule);
}

/** Up to this row count, distinct confidences are distinct doubles. */
const MAX_EXACT_ROW_COUNT = 2 ** 26;

/** Returns one sort key per rule that orders confidences exactly. */
export function computeConfidenceKeys(rules: RuleSet): Float64Array {
  if (rules.n > MAX_EXACT_ROW_COUNT) return new Float64Array(computeConfidenceRanks(rules));
  const { antecedent, nab, sides } = rules;
  const keys = new Float64Array(rules.size);
  for (let rule = 0; rule < keys.length; rule++) keys[rule] = nab[rule] / (sides.count[antecedent[rule]] || 1);
  return keys;
}
