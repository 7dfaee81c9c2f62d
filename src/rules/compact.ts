import type { Condition } from '../data/condition.js';
import { RuleSet } from './rule-set.js';
import { EMPTY_SIDE } from './sides.js';

/** Returns `rules`, in the same order, without unused sides and conditions. */
export function compactRules(rules: RuleSet): RuleSet {
  const { parent, condition, count, conditions } = rules.sides;
  const isUsed = new Uint8Array(parent.length);
  const isConditionUsed = new Uint8Array(conditions.length);
  isUsed[EMPTY_SIDE] = 1;
  let sideCount = 1;
  for (const sides of [rules.antecedent, rules.consequent, rules.box ?? []]) {
    for (let rule = 0; rule < sides.length; rule++) {
      for (let side = sides[rule]; !isUsed[side]; side = parent[side]) {
        isUsed[side] = 1;
        isConditionUsed[condition[side]] = 1;
        sideCount++;
      }
    }
  }
  if (sideCount === parent.length && !isConditionUsed.includes(0)) return rules;

  const usedConditions: Condition[] = [];
  const newConditionIds = Int32Array.from(isConditionUsed, (used, id) =>
    used ? usedConditions.push(conditions[id]) - 1 : -1,
  );
  const sides = {
    conditions: usedConditions,
    parent: new Int32Array(sideCount),
    condition: new Int32Array(sideCount).fill(-1, 0, 1),
    count: new Int32Array(sideCount).fill(count[EMPTY_SIDE], 0, 1),
  };
  const newSideIds = new Int32Array(parent.length);
  for (let side = 1, nextSide = 1; side < parent.length; side++) {
    if (!isUsed[side]) continue;
    sides.parent[nextSide] = newSideIds[parent[side]];
    sides.condition[nextSide] = newConditionIds[condition[side]];
    sides.count[nextSide] = count[side];
    newSideIds[side] = nextSide++;
  }
  const remapSides = (column: Int32Array) => column.map((side) => newSideIds[side]);
  return new RuleSet({
    ...rules,
    sides,
    antecedent: remapSides(rules.antecedent),
    consequent: remapSides(rules.consequent),
    box: rules.box && remapSides(rules.box),
  });
}

/** Returns `rules` with only the sides and conditions of their antecedents. Every consequent becomes the empty side. */
export const compactAntecedents = (rules: RuleSet): RuleSet =>
  compactRules(new RuleSet({ ...rules, consequent: new Int32Array(rules.size), box: undefined }));

/** Like `compactRules`, without the closed boxes of interval rules, whose short forms cover the same rows. */
export const compactWithoutBoxes = (rules: RuleSet): RuleSet => compactRules(new RuleSet({ ...rules, box: undefined }));
