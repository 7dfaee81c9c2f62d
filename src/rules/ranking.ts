import { compareText } from '../core/text.js';
import { gatherValues, listIndexes } from '../core/typed-arrays.js';
import { conditionText } from '../data/condition.js';
import { computeDenseRanks, type DenseRanks } from '../kernels/dense-ranks.js';
import type { ContingencyTables, Measure } from '../measures/measure.js';
import { computeRankKeys } from '../measures/score.js';
import type { RuleSet } from './rule-set.js';
import { getConditions, getSideLength } from './sides.js';
import { findTopKCandidates } from './top-k-candidates.js';

/** Returns the sum of `weight` for each level, which is a dense rank. */
export function sumWeightsByLevel({ ranks, maxRank }: DenseRanks, weight: Float64Array): Float64Array {
  const weights = new Float64Array(maxRank + 1);
  for (let table = 0; table < ranks.length; table++) weights[ranks[table]] += weight[table];
  return weights;
}

/** Returns the rank of the rules at each level. Tied rules get the lowest or the mean of their ranks. */
export function computeLevelRanks(levels: DenseRanks, weight: Float64Array, ties: 'lowest' | 'mean'): Float64Array {
  const ranks = sumWeightsByLevel(levels, weight);
  let betterCount = 0;
  for (let level = levels.maxRank; level >= 0; level--) {
    const tiedCount = ranks[level];
    ranks[level] = betterCount + (ties === 'mean' ? (tiedCount + 1) / 2 : 1);
    betterCount += tiedCount;
  }
  return ranks;
}

/** Returns the rank of each table's rules among all rules. Rank 1 is best, and NaN scores rank last. */
export function rankTables(
  tables: ContingencyTables,
  measure: Measure,
  ties: 'lowest' | 'mean' = 'lowest',
): Float64Array {
  const levels = computeDenseRanks(computeRankKeys(measure, tables));
  return gatherValues(computeLevelRanks(levels, tables.weight, ties), levels.ranks);
}

/** Returns the rank of each rule. Rank 1 is best, ties get the lowest rank, and NaN scores rank last. */
export function rankRules(rules: RuleSet, measure: Measure): Float64Array {
  const tables = rules.getTables();
  return gatherValues(rankTables(tables, measure), tables.tableByRule);
}

/** Orders two rules with equal `nab` by descending confidence. One that covers no row is last. */
const compareByConfidence = (nab: number, naA: number, naB: number): number =>
  nab > 0 ? naA - naB : Math.sign(naB) - Math.sign(naA);

/** Groups of table indexes, best first. The tables of a group have equal key, `nab` and confidence. */
export type TieGroups = number[][];

/** Returns the tie groups that contain the top `k` tables, ordered by key, then `nab`, then confidence. */
export function findTopTableGroups({ na, nab }: ContingencyTables, keys: Float64Array, k: number): TieGroups {
  const tables = findTopKCandidates(keys, nab, k);
  const { ranks: level } = computeDenseRanks(gatherValues(keys, tables));
  const compareTables = (a: number, b: number): number =>
    level[b] - level[a] ||
    nab[tables[b]] - nab[tables[a]] ||
    compareByConfidence(nab[tables[a]], na[tables[a]], na[tables[b]]);
  const sorted = Array.from(tables.keys()).sort(compareTables);
  const groups: TieGroups = [];
  for (let index = 0; index < sorted.length; index++) {
    if (index === 0 || compareTables(sorted[index - 1], sorted[index]) !== 0) {
      if (index >= k) break;
      groups.push([]);
    }
    groups[groups.length - 1].push(tables[sorted[index]]);
  }
  return groups;
}

/** Returns the rule indexes of each tie group, in ascending order. */
export function listRulesByTieGroup(rules: RuleSet, groups: TieGroups): number[][] {
  const { size, tableByRule } = rules.getTables();
  const groupByTable = new Map<number, number>();
  // A bitset fits in the CPU cache, where an array of group indexes would not.
  const isInGroup = new Int32Array((size + 31) >>> 5);
  for (let group = 0; group < groups.length; group++) {
    for (const table of groups[group]) {
      groupByTable.set(table, group);
      isInGroup[table >>> 5] |= 1 << table;
    }
  }
  const members = groups.map((): number[] => []);
  for (let rule = 0; rule < tableByRule.length; rule++) {
    const table = tableByRule[rule];
    if (isInGroup[table >>> 5] & (1 << table)) members[groupByTable.get(table) as number].push(rule);
  }
  return members;
}

/** Returns the first `k` of the rules at `indexes`, ordered by length and then by text. */
export function selectShortestRules(rules: RuleSet, indexes: readonly number[], k: number): number[] {
  if (indexes.length < 2) return indexes.slice(0, k);
  const { sides, antecedent, consequent } = rules;
  const rulesByLength: number[][] = [];
  for (const rule of indexes) {
    const length = getSideLength(sides, antecedent[rule]) + getSideLength(sides, consequent[rule]);
    rulesByLength[length] ??= [];
    rulesByLength[length].push(rule);
  }
  let shortestRules: number[] = [];
  for (const sameLength of rulesByLength) {
    if (sameLength && shortestRules.length < k) shortestRules = shortestRules.concat(sortByText(rules, sameLength));
  }
  return shortestRules.slice(0, k);
}

/** Sorts rules by canonical text. The display order of conditions depends on the search, so it is ignored. */
function sortByText({ sides, antecedent, consequent }: RuleSet, indexes: number[]): number[] {
  if (indexes.length < 2) return indexes;
  const texts = indexes.map((rule) => {
    const [left, right] = [antecedent[rule], consequent[rule]].map((side) =>
      getConditions(sides, side).map(conditionText).sort().join(' and '),
    );
    return `${left} → ${right}`;
  });
  return Array.from(indexes.keys())
    .sort((a, b) => compareText(texts[a], texts[b]))
    .map((index) => indexes[index]);
}

/** Returns the tie groups that contain the top `k` rules. */
export function findTopRuleGroups(tables: ContingencyTables, keys: Float64Array, k: number): TieGroups {
  let precedingCount = 0;
  return findTopTableGroups(tables, keys, k).filter((group) => {
    const isNeeded = precedingCount < k;
    for (const table of group) precedingCount += tables.weight[table];
    return isNeeded;
  });
}

/** Like `findTopRules`, but ranks by `keys`: one per table of `rules.getTables()`, higher is better. */
export function findTopRulesByKeys(rules: RuleSet, keys: Float64Array, k: number): Int32Array {
  const topRules = new Int32Array(Math.min(k, rules.size));
  if (topRules.length === 0) return topRules;
  let count = 0;
  for (const tiedRules of listRulesByTieGroup(rules, findTopRuleGroups(rules.getTables(), keys, k))) {
    for (const rule of selectShortestRules(rules, tiedRules, topRules.length - count)) topRules[count++] = rule;
  }
  return topRules;
}

/** Returns the indexes of the top `k` rules, ordered by score, `nab`, confidence, length and text. */
export function findTopRules(rules: RuleSet, measure: Measure, k: number): Int32Array {
  return findTopRulesByKeys(rules, computeRankKeys(measure, rules.getTables()), k);
}

/** Like `findTopRules`, but ranks by `values`: one per rule, higher is better. */
export function findTopRulesByValues(rules: RuleSet, values: Float64Array, k: number): Int32Array {
  const { nab } = rules;
  const keys = values.map((value) => (Number.isNaN(value) ? -Infinity : value));
  const minKey = keys.toSorted().at(-k) ?? -Infinity;
  const compareRules = (a: number, b: number): number =>
    keys[b] - keys[a] || nab[b] - nab[a] || compareByConfidence(nab[a], rules.na(a), rules.na(b));
  const sorted = listIndexes(rules.size)
    .filter((rule) => keys[rule] >= minKey)
    .sort(compareRules);
  for (let start = 0, end = 1; start < Math.min(k, sorted.length); start = end++) {
    while (end < sorted.length && compareRules(sorted[start], sorted[end]) === 0) end++;
    if (end - start > 1) sorted.set(selectShortestRules(rules, [...sorted.subarray(start, end)], k - start), start);
  }
  return sorted.subarray(0, k);
}
