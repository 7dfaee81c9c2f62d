import { type RunOptions, reportProgress } from '../../core/run.js';
import { gatherValues, IntList, listIndexes } from '../../core/typed-arrays.js';
import { computeDenseRanks, type DenseRanks } from '../../kernels/dense-ranks.js';
import type { ContingencyTables, Measure } from '../../measures/measure.js';
import { computeRankKeys, scoreCounts } from '../../measures/score.js';
import { listRulesByTieGroup, selectShortestRules, type TieGroups } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { sortByLevel } from '../correlation/rank-correlation.js';
import { type DisplayedRule, toDisplayedRule } from './displayed-rule.js';

/** The non-dominated rules: no other rule is at least as good on every measure and better on one. */
export interface ParetoFront {
  measures: string[];
  /** The number of rules on the front. */
  size: number;
  /** The shortest rule at each point of the front, from best to worst on the first measure. */
  rules: (DisplayedRule & { values: number[] })[];
}

const PROGRESS_INTERVAL = 1024;

/** Sorts table indexes lexicographically by `rankings`, best first. */
function sortDescending(rankings: DenseRanks[], size: number): Int32Array {
  let order = listIndexes(size);
  for (const { ranks, maxRank } of rankings.toReversed()) {
    order = gatherValues(order, sortByLevel({ ranks: gatherValues(ranks, order), maxRank }).order);
  }
  return order.reverse();
}

/** Returns the tables at each point of the front. In descending order, only an earlier table can dominate. */
async function findFrontTables(
  tables: ContingencyTables,
  measures: readonly Measure[],
  runOptions: RunOptions,
): Promise<TieGroups> {
  const rankings: DenseRanks[] = [];
  for (const measure of measures) {
    await reportProgress(runOptions, 'Ranking', rankings.length, measures.length);
    rankings.push(computeDenseRanks(computeRankKeys(measure, tables)));
  }
  const axisCount = rankings.length;
  const point = new Int32Array(axisCount);
  const front = new IntList();
  const tieGroups: TieGroups = [];
  const dominatesPoint = (member: number): boolean => {
    let axis = 1;
    while (axis < axisCount && front.values[member * axisCount + axis] >= point[axis]) axis++;
    return axis === axisCount;
  };
  let lastDominator = 0;
  const order = sortDescending(rankings, tables.size);
  for (let index = 0; index < order.length; index++) {
    if (index % PROGRESS_INTERVAL === 0)
      await reportProgress(runOptions, 'Finding the Pareto front', index, order.length);
    for (let axis = 0; axis < axisCount; axis++) point[axis] = rankings[axis].ranks[order[index]];
    const lastMember = tieGroups.length - 1;
    if (lastMember >= 0 && point.every((rank, axis) => rank === front.values[lastMember * axisCount + axis])) {
      tieGroups[lastMember].push(order[index]);
      continue;
    }
    if (lastMember >= 0 && dominatesPoint(lastDominator)) continue;
    lastDominator = lastMember;
    while (lastDominator >= 0 && !dominatesPoint(lastDominator)) lastDominator--;
    if (lastDominator >= 0) continue;
    lastDominator = tieGroups.push([order[index]]) - 1;
    for (const rank of point) front.push(rank);
  }
  return tieGroups;
}

/** Computes the Pareto front of `rules` on `measures`. An undefined value is worse than any other. */
export async function computeParetoFront(
  rules: RuleSet,
  measures: readonly Measure[],
  runOptions: RunOptions = {},
): Promise<ParetoFront> {
  const points = listRulesByTieGroup(rules, await findFrontTables(rules.getTables(), measures, runOptions));
  return {
    measures: measures.map(({ id }) => id),
    size: points.reduce((size, tiedRules) => size + tiedRules.length, 0),
    rules: points.map((tiedRules) => {
      const rule = toDisplayedRule(rules, selectShortestRules(rules, tiedRules, 1)[0]);

      return { ...rule, values: measures.map((measure) => scoreCounts(measure, rule)) };
    }),
  };
}
