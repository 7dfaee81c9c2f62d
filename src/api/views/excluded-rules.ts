// The rules that a report excludes. It knows their counts, so every result that depends only on counts stays exact.
import { gatherValues } from '../../core/typed-arrays.js';
import { createUnavailableError, getFullTables, isPartial, type StudiedSet } from '../../io/report/studied-set.js';
import { createTableLookup } from '../../rules/contingency-tables.js';
import { RuleSet } from '../../rules/rule-set.js';
import { computeSideLengths, EMPTY_SIDE } from '../../rules/sides.js';
import { type DisplayedRule, toDisplayedRule } from '../../study/ranking/displayed-rule.js';
import { memoizeAsync } from './memoize.js';

/** The placeholders of more rules would exhaust the memory of a page. */
const MAX_RESTORED_RULES = 20_000_000;

/** Returns the tables of the full set, the table of each rule of `set`, and the number of excluded rules by table. */
export function indexFullTables(set: StudiedSet) {
  return memoizeAsync(set, 'full tables', () => {
    const tables = getFullTables(set);
    const heldTables = set.rules.getTables();
    if (tables === heldTables)
      return { tables, tableByRule: heldTables.tableByRule, excludedCounts: new Float64Array(0) };
    const findTable = createTableLookup(tables);
    const fullTableByHeld = heldTables.na.map((na, table) =>
      findTable({ n: heldTables.n, na, nb: heldTables.nb[table], nab: heldTables.nab[table] }),
    );
    const excludedCounts = tables.weight.slice();
    for (const [table, fullTable] of fullTableByHeld.entries()) excludedCounts[fullTable] -= heldTables.weight[table];
    return { tables, tableByRule: gatherValues(fullTableByHeld, heldTables.tableByRule), excludedCounts };
  });
}

export const canRestoreRules = (set: StudiedSet): boolean =>
  !isPartial(set) || (set.tables !== undefined && set.study.rules <= MAX_RESTORED_RULES);

function extendArray(values: Int32Array, length: number): Int32Array {
  const extended = new Int32Array(length);
  extended.set(values);
  return extended;
}

/** Returns the rules of `set`, followed by a placeholder with the counts of each excluded rule. */
export async function restoreRules(set: StudiedSet): Promise<RuleSet> {
  if (!isPartial(set)) return set.rules;
  if (!canRestoreRules(set)) throw createUnavailableError(set, 'rank all the rules');
  const { tables, excludedCounts } = await indexFullTables(set);
  return memoizeAsync(set, 'restored rules', () => {
    const { rules } = set;
    // A placeholder is longer than any rule, so that it loses ties, as the excluded rules did.
    const chainLength = 2 * computeSideLengths(rules.sides).reduce((max, length) => Math.max(max, length), 0);
    let sideCount = rules.sides.parent.length;
    const [parent, condition, count] = [rules.sides.parent, rules.sides.condition, rules.sides.count].map((values) =>
      extendArray(values, sideCount + chainLength + 2 * tables.size),
    );
    const addSide = (parentSide: number, rowCount: number): number => {
      parent[sideCount] = parentSide;
      count[sideCount] = rowCount;
      return sideCount++;
    };
    let chain = EMPTY_SIDE;
    for (let length = 0; length < chainLength; length++) chain = addSide(chain, 0);
    const [antecedent, consequent, nab] = [rules.antecedent, rules.consequent, rules.nab].map((values) =>
      extendArray(values, set.study.rules),
    );
    for (let table = 0, start = rules.size; table < tables.size; start += excludedCounts[table++]) {
      const end = start + excludedCounts[table];
      antecedent.fill(addSide(chain, tables.na[table]), start, end);
      consequent.fill(addSide(EMPTY_SIDE, tables.nb[table]), start, end);
      nab.fill(tables.nab[table], start, end);
    }
    const sides = { conditions: rules.sides.conditions, parent, condition, count };
    return new RuleSet({ n: rules.n, info: rules.info, sides, antecedent, consequent, nab });
  });
}

/** Removes the placeholders from a list that was computed on `restoreRules(set)`, and counts them. */
export function dropPlaceholders<Entry extends DisplayedRule>(set: StudiedSet, entries: readonly Entry[]) {
  const rules = entries
    .filter(({ index }) => index < set.rules.size)
    .map((entry): Entry => ({ ...toDisplayedRule(set.rules, entry.index), ...entry }));
  return { rules, excludedCount: entries.length - rules.length };
}
