import { type Condition, getConditionColumn } from '../../data/condition.js';
import { isBound } from './header-checks.js';
import { formatListLabel, parseCondition } from './labels.js';

/**
 * A box's constraint on one attribute: none, a category, closed bounds where null is unbounded, or the label of any
 * other condition.
 */
type BoxEntry = null | string | [lower: number | null, upper: number | null] | { condition: string };

const indexByColumn = (conditions: readonly Condition[]) =>
  new Map(conditions.map((condition) => [getConditionColumn(condition), condition]));

/**
 * Returns the `conditions` of a box as one entry per attribute. A strict bound is replaced by the bound of `closedBox`,
 * which selects the same rows.
 */
export function toBoxEntries(
  conditions: readonly Condition[],
  attributes: readonly string[],
  closedBox: readonly Condition[] = [],
): BoxEntry[] {
  const byColumn = indexByColumn(conditions);
  return attributes.map((attribute) => {
    const condition = byColumn.get(attribute);
    if (!condition) return null;
    if (condition.kind === 'equals') return condition.value;
    if (condition.kind === 'interval') {
      const { lower, upper, lowerOpen, upperOpen } = condition;
      if (!lowerOpen && !upperOpen) return [lower, upper];
      const hull = indexByColumn(closedBox).get(attribute);
      if (hull?.kind === 'interval' && !hull.lowerOpen && !hull.upperOpen)
        return [lowerOpen ? hull.lower : lower, upperOpen ? hull.upper : upper];
    }
    return { condition: formatListLabel(condition, 'extended') };
  });
}

function parseBoxEntry(entry: unknown, column: string): Condition | undefined {
  if (typeof entry === 'string') return { kind: 'equals', column, value: entry };
  if (Array.isArray(entry) && entry.length === 2 && entry.every(isBound)) {
    const [lower, upper] = entry.map((bound) => bound && Number(bound));
    return { kind: 'interval', column, lower, upper };
  }
  const label = (entry as { condition?: unknown }).condition;
  const condition = typeof label === 'string' ? parseCondition(label, 'extended') : undefined;
  return condition && getConditionColumn(condition) === column ? condition : undefined;
}

/** The inverse of `toBoxEntries`. Returns undefined if `entries` is not a box over `attributes`. */
export function parseBoxEntries(entries: unknown[], attributes: readonly string[]): Condition[] | undefined {
  if (entries.length !== attributes.length) return undefined;
  const conditions = attributes.flatMap((column, index) =>
    entries[index] === null ? [] : [parseBoxEntry(entries[index], column)],
  );
  return conditions.every((condition) => condition !== undefined) ? conditions : undefined;
}
