// Chooses, among the rules that differ only in the level of an item, the one that explains the effect.

import { countCommonRows, mapItemsToIds, type RowFinder } from '../coverage/item-bitsets.js';
import type { Transactions } from '../data/dataset.js';
import { listAncestorIds } from '../data/steps/ancestors.js';
import { computeLogFisherP } from '../measures/exact-tests.js';
import { createCells } from '../measures/measure.js';
import { getLogProductivityLevel } from '../selection/short-list.js';
import { holdsOutside } from './row-overlap.js';
import type { Candidate } from './rule-selection.js';

/** A descendant with this fraction of a category's examples is that category in all but name. */
const DOMINANT_FRACTION = 0.9;

/** The rows with an item, and those of them with the rest of a rule. */
interface ItemCounts {
  rowCount: number;
  exampleCount: number;
}

/**
 * Returns a test of whether each item of a candidate is at the right level, or undefined if there is no hierarchy. An
 * item gives way to an ancestor that is as closely associated with the rest of the rule. A category gives way to a
 * descendant with at least `minCount` examples, if the rule does not hold in the rows without that descendant.
 */
export function createLevelTest(
  transactions: Transactions,
  items: Int32Array,
  findRows: RowFinder,
  minCount: number,
): ((candidate: Candidate) => boolean) | undefined {
  const ancestorItems = listAncestorIds(transactions);
  if (!ancestorItems) return undefined;
  const idByItem = mapItemsToIds(transactions, items);
  const ancestorIds = Array.from(items, (item) =>
    ancestorItems[item].map((ancestor) => idByItem[ancestor]).filter((id) => id < items.length),
  );
  const categoryIds = new Set(ancestorIds.flat());
  const logLevel = getLogProductivityLevel(items.length);

  const isPreferred = (specific: ItemCounts, general: ItemCounts): boolean => {
    if (specific.exampleCount >= DOMINANT_FRACTION * general.exampleCount) return true;
    const cells = createCells(general.rowCount, specific.rowCount, general.exampleCount, specific.exampleCount);
    return computeLogFisherP(cells) <= logLevel;
  };

  /** Counts the rows with item `id`, among those with `sameSide`, and their intersection with `otherSideRows`. */
  const countItem = (id: number, sameSide: number[], otherSideRows: Int32Array): ItemCounts => {
    const rows = findRows([id, ...sameSide]);
    return { rowCount: countCommonRows(rows, rows), exampleCount: countCommonRows(rows, otherSideRows) };
  };

  /** Returns the conditions that are in enough of the examples of `candidate` to account for half of its excess. */
  const listFrequentIds = ({ antecedent, consequent, n, na, nb, nab }: Candidate): number[] => {
    const examples = findRows([...antecedent, ...consequent]);
    const requiredCount = Math.max(minCount, Math.ceil((nab - (na * nb) / n) / 2));
    const counts = new Int32Array(items.length + 1);
    const ids: number[] = [];
    for (let row = 0; row < n; row++) {
      if (((examples[row >> 5] >>> row) & 1) === 0) continue;
      for (let index = transactions.offsets[row]; index < transactions.offsets[row + 1]; index++) {
        const id = idByItem[transactions.items[index]];
        if (++counts[id] === requiredCount && id < items.length) ids.push(id);
      }
    }
    return ids;
  };

  return (candidate) => {
    const { antecedent, consequent, nab } = candidate;
    const ruleItems = [
      { side: antecedent, otherSide: consequent, rowCount: candidate.na },
      { side: consequent, otherSide: antecedent, rowCount: candidate.nb },
    ].flatMap(({ side, otherSide, rowCount }) => {
      const otherSideRows = findRows(otherSide);
      return side.map((id) => ({
        id,
        otherSide,
        counts: { rowCount, exampleCount: nab },
        countReplacement: (other: number) =>
          countItem(
            other,
            side.filter((member) => member !== id),
            otherSideRows,
          ),
      }));
    });
    const hasBetterAncestor = ruleItems.some(({ id, otherSide, counts, countReplacement }) =>
      ancestorIds[id]
        .filter((ancestor) => !otherSide.some((other) => ancestorIds[other].includes(ancestor)))
        .some((ancestor) => !isPreferred(counts, countReplacement(ancestor))),
    );
    if (hasBetterAncestor) return false;
    if (!ruleItems.some(({ id }) => categoryIds.has(id))) return true;
    const frequentIds = listFrequentIds(candidate);
    return !ruleItems.some(({ id, counts, countReplacement }) =>
      frequentIds
        .filter((other) => ancestorIds[other].includes(id) && isPreferred(countReplacement(other), counts))
        .some((descendant) => !holdsOutside(candidate, findRows([descendant]), findRows)),
    );
  };
}
