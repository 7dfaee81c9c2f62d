import { compareText } from '../core/text.js';
import { sumValues } from '../core/typed-arrays.js';
import { conditionText } from '../data/condition.js';
import { computeLogFisherP } from '../measures/exact-tests.js';
import { createCells } from '../measures/measure.js';
import type { DirectedComparison } from './comparisons.js';
import type { ContrastProblem } from './problem.js';

/** The single items get this fraction of the significance level, and the rules get the rest. */
const ALPHA_FRACTION = 1 / 4;
/** A rarer item is not tested, and so does not add to the correction. */
const MIN_ITEM_COUNT = 5;

export interface ItemChange {
  item: number;
  comparison: DirectedComparison;
  logAdjustedP: number;
}

/**
 * Returns the items whose frequency differs by Fisher's test with Bonferroni's correction, the strongest first. Of
 * related items, such as the values of one column, only the strongest is listed.
 */
export function findItemChanges(problem: ContrastProblem, alpha: number): ItemChange[] {
  const { transactions, groupSizes, comparisons, itemCounts, excludedItems } = problem;
  const n = transactions.size;
  const totals = itemCounts.map((counts) => sumValues(counts));
  const items = [...totals.keys()].filter((item) => totals[item] >= MIN_ITEM_COUNT && !excludedItems.has(item));
  const logCorrection = Math.log((2 * items.length * comparisons.length) / ALPHA_FRACTION);
  const changes = items.flatMap((item) =>
    comparisons.flatMap(({ start, end }): ItemChange[] => {
      const [size, count, total] = [
        sumValues(groupSizes, start, end),
        sumValues(itemCounts[item], start, end),
        totals[item],
      ];
      const isHigher = count * n > size * total;
      const cells = isHigher ? createCells(n, size, total, count) : createCells(n, n - size, total, total - count);
      const logAdjustedP = computeLogFisherP(cells) + logCorrection;
      return logAdjustedP <= Math.log(alpha) ? [{ item, comparison: { start, end, isHigher }, logAdjustedP }] : [];
    }),
  );
  const getText = ({ item }: ItemChange) => conditionText(transactions.conditions[item]);
  changes.sort(
    (a, b) =>
      Math.fround(a.logAdjustedP) - Math.fround(b.logAdjustedP) ||
      totals[a.item] - totals[b.item] ||
      compareText(getText(a), getText(b)),
  );
  const strongestByItem = Array.from(Map.groupBy(changes, ({ item }) => item).values(), ([change]) => change);
  const selected: ItemChange[] = [];
  for (const change of strongestByItem) {
    if (!selected.some(({ item }) => problem.areRelated(item, change.item))) selected.push(change);
  }
  return selected;
}
