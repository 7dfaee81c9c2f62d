import { computeTableInformation } from '../../measures/log-math.js';
import type { ContingencyTables } from '../../measures/measure.js';
import { resolveMeasures } from '../../measures/options.js';
import { computeRankKeys } from '../../measures/score.js';
import { findTopTableGroups, selectShortestRules } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { computeSideLengths } from '../../rules/sides.js';
import { DEFAULT_BEST_TABLES, MAX_RULES_PER_TABLE, type WorkerSettings } from '../options.js';

/** The summary chooses among the rules of up to this many conditions. */
const MAX_CANDIDATE_LENGTH = 4;
/** For each length, it gets this multiple of the `bestTables` of a measure. */
const CANDIDATE_TABLE_FACTOR = 5;

/** Returns the shortest of the rules that `isEligible` accepts, for each table in `tableIndexes`. */
function listShortestRules(rules: RuleSet, tableIndexes: number[], isEligible: (rule: number) => boolean): number[] {
  const { size, tableByRule } = rules.getTables();
  const isListed = new Uint8Array(size);
  for (const table of tableIndexes) isListed[table] = 1;
  const rulesByTable = new Map<number, number[]>();
  for (let rule = 0; rule < rules.size; rule++) {
    if (isListed[tableByRule[rule]] && isEligible(rule)) rulesByTable.getOrInsert(tableByRule[rule], []).push(rule);
  }
  return [...rulesByTable.values()].flatMap((tiedRules) => selectShortestRules(rules, tiedRules, MAX_RULES_PER_TABLE));
}

/** Returns the evidence of a positive dependence in `table`: its log-likelihood ratio, or else 0. */
function computeEvidence({ n, na, nb, nab }: ContingencyTables, table: number): number {
  const [a, b, ab] = [na[table], nb[table], nab[table]];
  return ab * n > a * b ? computeTableInformation(ab, a - ab, b - ab, n - a - b + ab) : 0;
}

/** Returns the candidates of the summary: for each length, the rules of the `tableCount` tables with the most evidence. */
function listSummaryCandidates(rules: RuleSet, tableCount: number): number[] {
  const tables = rules.getTables();
  const sideLengths = computeSideLengths(rules.sides);
  const lengths = rules.antecedent.map((side, rule) => sideLengths[side] + sideLengths[rules.consequent[rule]]);
  const candidates: number[][] = [];
  for (let length = 2; length <= MAX_CANDIDATE_LENGTH; length++) {
    const keys = new Float64Array(tables.size).fill(-1);
    for (let rule = 0; rule < rules.size; rule++) {
      if (lengths[rule] === length) keys[tables.tableByRule[rule]] = computeEvidence(tables, tables.tableByRule[rule]);
    }
    const topTables = findTopTableGroups(tables, keys, tableCount).flat();
    candidates.push(listShortestRules(rules, topTables, (rule) => lengths[rule] === length));
  }
  return candidates.flat();
}

/**
 * Returns the shortest rules of each measure's top tables, and the candidates of the summary. Applying it to parts and
 * then to their union loses none.
 */
export function selectBestRules(
  rules: RuleSet,
  { measures, bestTables = DEFAULT_BEST_TABLES }: WorkerSettings,
): number[] {
  const tables = rules.getTables();
  const topTables = resolveMeasures(measures).flatMap((measure) =>
    findTopTableGroups(tables, computeRankKeys(measure, tables), bestTables).flat(),
  );
  return [
    ...new Set([
      ...listShortestRules(rules, topTables, () => true),
      ...listSummaryCandidates(rules, CANDIDATE_TABLE_FACTOR * bestTables),
    ]),
  ];
}
