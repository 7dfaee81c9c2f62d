import { IntList } from '../core/typed-arrays.js';
import { type Condition, conditionText, getConditionKey } from '../data/condition.js';
import { PrefixTree, SetTrie } from './prefix-tree.js';

/**
 * The condition sets of rules, as a columnar prefix tree. Side 0 is the empty set. Any other side is its parent, which
 * has a lower index, plus one condition. Rules share sides, so a rule takes three integers.
 */
export interface Sides {
  conditions: readonly Condition[];
  parent: Int32Array;
  /** Indexes into `conditions`. */
  condition: Int32Array;
  /** The number of transactions that match each side. Defined only for the sides that a rule references. */
  count: Int32Array;
}

export const EMPTY_SIDE = 0;

/** Returns the condition ids of `side` in display order. */
export function getConditionIds({ parent, condition }: Sides, side: number): number[] {
  const ids: number[] = [];
  for (let node = side; node !== EMPTY_SIDE; node = parent[node]) ids.push(condition[node]);
  return ids.reverse();
}

export function getConditions(sides: Sides, side: number): Condition[] {
  return getConditionIds(sides, side).map((id) => sides.conditions[id]);
}

/** Replaces the contents of `ids` with the condition ids of `side`, in reverse display order. Returns `ids`. */
export function readSideIds({ parent, condition }: Sides, side: number, ids: IntList): IntList {
  ids.length = 0;
  for (let node = side; node !== EMPTY_SIDE; node = parent[node]) ids.push(condition[node]);
  return ids;
}

/** Returns the condition ids of `members` in display order. Those of member `i` are in [`offsets[i]`, `offsets[i + 1]`). */
export function flattenSides(sides: Sides, members: Int32Array): { offsets: Int32Array; ids: Int32Array } {
  const offsets = new Int32Array(members.length + 1);
  for (let index = 0; index < members.length; index++) {
    offsets[index + 1] = offsets[index] + getSideLength(sides, members[index]);
  }
  const { parent, condition } = sides;
  const ids = new Int32Array(offsets[members.length]);
  for (let index = 0; index < members.length; index++) {
    let position = offsets[index + 1];
    for (let node = members[index]; node !== EMPTY_SIDE; node = parent[node]) ids[--position] = condition[node];
  }
  return { offsets, ids };
}

/** Formats `side` as `butter and eggs`. */
export function formatSide(sides: Sides, side: number): string {
  return getConditions(sides, side).map(conditionText).join(' and ');
}

/** Formats a rule from the labels of its conditions, as `butter and eggs → milk`. */
export function formatRuleText(antecedent: readonly string[], consequent: readonly string[]): string {
  return `${antecedent.join(' and ') || '(always)'} → ${consequent.join(' and ')}`;
}

export function getSideLength({ parent }: Sides, side: number): number {
  let length = 0;
  for (let node = side; node !== EMPTY_SIDE; node = parent[node]) length++;
  return length;
}

/** Returns the number of conditions in each side. */
export function computeSideLengths({ parent }: Sides): Int32Array {
  const lengths = new Int32Array(parent.length);
  for (let side = 1; side < parent.length; side++) lengths[side] = lengths[parent[side]] + 1;
  return lengths;
}

/** Returns a mask of the sides that contain a condition set in `conditionMask`. */
export function markSidesContaining({ parent, condition }: Sides, conditionMask: Uint8Array): Uint8Array {
  const sideMask = new Uint8Array(parent.length);
  for (let side = 1; side < parent.length; side++) {
    sideMask[side] = sideMask[parent[side]] | conditionMask[condition[side]];
  }
  return sideMask;
}

/** Assigns one group to the entries of `members` that are equal as sets. Groups are numbered in order of first use. */
export function groupSides(sides: Sides, members: Int32Array): { groupByMember: Int32Array; groupCount: number } {
  const trie = new SetTrie();
  const ids = new IntList();
  const groupByNode = new Map<number, number>();
  const groupBySide = new Int32Array(sides.parent.length).fill(-1);
  const groupByMember = new Int32Array(members.length);
  for (let index = 0; index < members.length; index++) {
    const side = members[index];
    if (groupBySide[side] < 0) {
      groupBySide[side] = groupByNode.getOrInsert(trie.addSet(readSideIds(sides, side, ids)), groupByNode.size);
    }
    groupByMember[index] = groupBySide[side];
  }
  return { groupByMember, groupCount: groupByNode.size };
}

export const UNCOUNTED = -1;

/** Builds `Sides` from lists of conditions, sharing their prefixes. */
export class SidesBuilder {
  private readonly conditions: Condition[] = [];
  private readonly conditionIds = new Map<string, number>();
  private readonly tree = new PrefixTree();
  private readonly count = new IntList();

  constructor() {
    this.count.push(UNCOUNTED);
  }

  /** Returns the id of `condition`, and assigns the next id if it is new. */
  internCondition(condition: Condition): number {
    const id = this.conditionIds.getOrInsert(getConditionKey(condition), this.conditions.length);
    if (id === this.conditions.length) this.conditions.push(condition);
    return id;
  }

  /** Returns the side that extends `parent` by `conditionId`. */
  extend(parent: number, conditionId: number): number {
    const side = this.tree.extend(parent, conditionId);
    if (side === this.count.length) this.count.push(UNCOUNTED);
    return side;
  }

  /** Sets the count of `side` and returns it, or returns a duplicate of `side` if it already has another count. */
  assignCount(side: number, count: number): number {
    const currentCount = this.count.values[side];
    if (currentCount === UNCOUNTED) this.count.values[side] = count;
    if (currentCount === UNCOUNTED || currentCount === count) return side;
    if (side === EMPTY_SIDE) throw new RangeError(`count of the empty side must be ${currentCount}; got ${count}.`);
    this.count.push(count);
    return this.tree.duplicateNode(side);
  }

  /** Returns the side with `conditionIds`, in that order, and `count`. */
  addSide(conditionIds: Iterable<number>, count: number): number {
    let side = EMPTY_SIDE;
    for (const id of conditionIds) side = this.extend(side, id);
    return this.assignCount(side, count);
  }

  /** Returns the side with `conditions`, in that order, and `count`. */
  addConditions(conditions: readonly Condition[], count: number): number {
    return this.addSide(
      conditions.map((condition) => this.internCondition(condition)),
      count,
    );
  }

  build(): Sides {
    const { conditions, tree, count } = this;
    return { conditions, parent: tree.parent.view(), condition: tree.id.view(), count: count.view() };
  }
}
