import { type RuleSet, RuleSetBuilder } from './rule-set.js';
import { getConditions } from './sides.js';

/** Concatenates disjoint sets of association rules that were counted on the same rows. Extras are not copied. */
export function concatRuleSets(ruleSets: readonly RuleSet[], info = ruleSets[0].info): RuleSet {
  const builder = new RuleSetBuilder();
  for (const rules of ruleSets) {
    const copySide = (side: number) =>
      builder.sides.addConditions(getConditions(rules.sides, side), rules.sides.count[side]);
    for (let rule = 0; rule < rules.size; rule++) {
      builder.add(copySide(rules.antecedent[rule]), copySide(rules.consequent[rule]), rules.nab[rule]);
    }
  }
  return builder.build(ruleSets[0].n, info);
}
