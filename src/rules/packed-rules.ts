import { IntList } from '../core/typed-arrays.js';
import type { Condition } from '../data/condition.js';
import { type RuleSet, RuleSetBuilder, type RuleSetInfo } from './rule-set.js';
import { getConditionIds } from './sides.js';

/** The part of a rule set that `packRules` omits. */
export interface RuleSetHeader {
  n: number;
  conditions: readonly Condition[];
  info: RuleSetInfo;
}

/** Encodes the rules at `indexes`. Each is na, nb, nab, the lengths of its two sides, then their condition ids. */
export function packRules(rules: RuleSet, indexes: readonly number[]): Int32Array {
  const packed = new IntList();
  for (const rule of indexes) {
    const antecedent = getConditionIds(rules.sides, rules.antecedent[rule]);
    const consequent = getConditionIds(rules.sides, rules.consequent[rule]);
    const fields = [rules.na(rule), rules.nb(rule), rules.nab[rule], antecedent.length, consequent.length];
    for (const value of [...fields, ...antecedent, ...consequent]) packed.push(value);
  }
  return packed.view();
}

/** Decodes results of `packRules` into one rule set. Their condition ids must index `conditions`. */
export function unpackRules(parts: readonly Int32Array[], { n, conditions, info }: RuleSetHeader): RuleSet {
  const builder = new RuleSetBuilder();
  const { sides } = builder;
  for (const condition of conditions) sides.internCondition(condition);
  for (const packed of parts) {
    for (let offset = 0; offset < packed.length;) {
      const [na, nb, nab, antecedentLength, consequentLength] = packed.subarray(offset, offset + 5);
      const consequentStart = offset + 5 + antecedentLength;
      const antecedent = sides.addSide(packed.subarray(offset + 5, consequentStart), na);
      offset = consequentStart + consequentLength;
      builder.add(antecedent, sides.addSide(packed.subarray(consequentStart, offset), nb), nab);
    }
  }
  return builder.build(n, info);
}
