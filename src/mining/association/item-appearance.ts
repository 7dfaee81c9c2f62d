import { UsageError } from '../../core/errors.js';
import { type Condition, getConditionColumn } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { findNameIndex } from '../../data/names.js';
import { matchConditions } from '../../rules/match-conditions.js';
import { computeSideLengths, type Sides } from '../../rules/sides.js';
import type { ItemFilterOptions } from '../../selection/options.js';
import type { ClassOptions } from '../class-options.js';

/** Masks, by item id, of the rule sides in which each item may appear. */
export interface ItemAppearance {
  inAntecedent: Uint8Array;
  inConsequent: Uint8Array;
  /** An antecedent must contain an item of each of these masks. */
  required: Uint8Array[];
}

type AppearanceSettings = ClassOptions &
  Pick<ItemFilterOptions, 'antecedentHas' | 'antecedentLacks' | 'consequentIn' | 'consequentLacks'>;

/** Marks the conditions `target = value`: for every value, or only for `positive`. */
function createClassMask(conditions: readonly Condition[], { target, positive }: ClassOptions): Uint8Array {
  const values = conditions.map((condition) =>
    condition.kind === 'equals' && condition.column === target ? condition.value : undefined,
  );
  const classes = values.filter((value) => value !== undefined);
  const positiveClass =
    positive === undefined ? undefined : classes[findNameIndex(classes, String(positive), 'positive', 'value')];
  return Uint8Array.from(values, (value) => Number(value !== undefined && value === (positiveClass ?? value)));
}

/** Converts the item constraints and the target in `settings` to masks over `conditions`. */
export function resolveItemAppearance(conditions: readonly Condition[], settings: AppearanceSettings): ItemAppearance {
  const { target, antecedentHas = [], antecedentLacks, consequentIn, consequentLacks } = settings;
  const inAntecedent = new Uint8Array(conditions.length).fill(1);
  const inConsequent = target === undefined ? inAntecedent.slice() : createClassMask(conditions, settings);
  for (const [mask, names, allowedMatch] of [
    [inAntecedent, antecedentLacks, 0],
    [inConsequent, consequentLacks, 0],
    [inConsequent, consequentIn, 1],
  ] as const) {
    if (names === undefined) continue;
    const matches = matchConditions(conditions, names);
    for (let item = 0; item < mask.length; item++) if (matches[item] !== allowedMatch) mask[item] = 0;
  }
  for (let item = 0; target !== undefined && item < conditions.length; item++) {
    if (getConditionColumn(conditions[item]) === target) inAntecedent[item] = 0;
  }
  const required = antecedentHas.map((name) => matchConditions(conditions, [name]));
  return { inAntecedent, inConsequent, required };
}

/** Throws UsageError if the item constraints exclude every rule for a class of `target`. */
export function validateClassAppearance(appearance: ItemAppearance, target: string): void {
  const { inAntecedent, inConsequent, required } = appearance;
  if (!inConsequent.includes(1)) {
    throw new UsageError(
      'no-class-allowed',
      '{@positive}, {@consequentIn} and {@consequentLacks} leave no value of the target {target}. Allow at least one.',
      { target },
    );
  }
  if (required.some((mask) => !mask.some((isMember, item) => isMember && inAntecedent[item]))) {
    throw new UsageError(
      'required-item-excluded',
      '{@antecedentHas} names the target {target} or an item in {@antecedentLacks}. Remove that name.',
      { target },
    );
  }
}

/**
 * Marks the candidate rows: the baskets with an allowed consequent item and every required item. An itemset that is
 * infrequent among them is part of no rule, so the search prunes it. Returns undefined when there is no constraint.
 */
export function createCandidateRowMask(
  { size, offsets, items }: Transactions,
  { inConsequent, required }: ItemAppearance,
): Uint8Array | undefined {
  const itemMasks = inConsequent.includes(0) ? [inConsequent, ...required] : required;
  if (itemMasks.length === 0) return undefined;
  const rowMask = new Uint8Array(size).fill(1);
  for (const itemMask of itemMasks) {
    for (let basket = 0; basket < size; basket++) {
      let hasMatch = 0;
      for (let index = offsets[basket]; index < offsets[basket + 1]; index++) hasMatch |= itemMask[items[index]];
      rowMask[basket] &= hasMatch;
    }
  }
  return rowMask;
}

/** Marks the nodes of an itemset tree that are valid antecedents. */
export function createAntecedentMask(
  tree: Sides,
  itemByRank: Int32Array,
  { inAntecedent, required }: ItemAppearance,
  { minAntecedent = 0, maxAntecedent = Infinity }: Pick<ItemFilterOptions, 'minAntecedent' | 'maxAntecedent'>,
): Uint8Array {
  const { parent, condition } = tree;
  const isUnconstrained = minAntecedent <= 1 && maxAntecedent === Infinity && required.length === 0;
  const nodeMask = new Uint8Array(parent.length);
  if (isUnconstrained && !inAntecedent.includes(0)) return nodeMask.fill(1);
  const lengths = computeSideLengths(tree);
  for (let node = 0; node < nodeMask.length; node++) {
    nodeMask[node] = Number(lengths[node] >= minAntecedent && lengths[node] <= maxAntecedent);
  }
  const hasMatch = new Uint8Array(lengths.length);
  const requireMatch = (itemMask: Uint8Array, expectedMatch: 0 | 1): void => {
    for (let node = 1; node < nodeMask.length; node++) {
      hasMatch[node] = hasMatch[parent[node]] | itemMask[itemByRank[condition[node]]];
      if (hasMatch[node] !== expectedMatch) nodeMask[node] = 0;
    }
  };
  const excludedItems = inAntecedent.map((isAllowed) => 1 - isAllowed);
  requireMatch(excludedItems, 0);
  for (const itemMask of required) requireMatch(itemMask, 1);
  return nodeMask;
}
