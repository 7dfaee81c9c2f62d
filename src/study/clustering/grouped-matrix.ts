// The grouped matrix of Hahsler and Karpienko (2017): antecedents, clustered by their lifts, against consequents.

import { sortIntoBuckets } from '../../core/counting-sort.js';
import { listIndexes } from '../../core/typed-arrays.js';
import { conditionText } from '../../data/condition.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { EMPTY_SIDE, formatSide, groupSides, type Sides } from '../../rules/sides.js';
import { clusterVectors, type SparseVectors } from './k-means.js';

const MAX_ROWS = 16;
const MAX_COLUMNS = 16;
const MAX_LABEL_CONDITIONS = 2;
/** A lift of 0 has no logarithm. */
const MIN_LIFT = 1e-3;

/** A group of antecedents, or of consequents. */
export interface MatrixGroup {
  label: string;
  /** The number of distinct antecedents or consequents. */
  sideCount: number;
  ruleCount: number;
}

export interface MatrixCell {
  row: number;
  column: number;
  ruleCount: number;
  meanLift: number;
  meanSupport: number;
  /** The index of the rule, if the cell has only one. */
  rule?: number;
}

export interface GroupedMatrix {
  ruleCount: number;
  /** By descending mean lift. */
  rows: MatrixGroup[];
  /** The consequents with the most rules. If there are too many, the last column holds the rest. */
  columns: MatrixGroup[];
  /** The cells that have rules. */
  cells: MatrixCell[];
}

/** A matrix, with the row and column of each of the rules at `indexes`. */
export interface RuleGrouping {
  matrix: GroupedMatrix;
  indexes: Int32Array;
  rowByRule: Int32Array;
  columnByRule: Int32Array;
}

/** Selects the rules of a row, a column or, with both, a cell. */
export interface MatrixSelection {
  row?: number;
  column?: number;
}

/** The distinct sides among `members`: the group of each member, and the members of each group. */
function indexSides(sides: Sides, members: Int32Array) {
  const { groupByMember, groupCount } = groupSides(sides, members);
  const { order, starts } = sortIntoBuckets(groupByMember, groupCount);
  return {
    groupByMember,
    order,
    starts,
    size: groupCount,
    getSide: (group: number) => members[order[starts[group]]],
    countRules: (group: number) => starts[group + 1] - starts[group],
  };
}

type SideIndex = ReturnType<typeof indexSides>;

function assignColumns(sides: Sides, consequents: SideIndex): { columns: MatrixGroup[]; columnByRule: Int32Array } {
  const { size, countRules, getSide, groupByMember } = consequents;
  const ranking = listIndexes(size).sort((a, b) => countRules(b) - countRules(a) || a - b);
  const named = ranking.subarray(0, size > MAX_COLUMNS ? MAX_COLUMNS - 1 : size);
  const columnByGroup = new Int32Array(size).fill(named.length);
  const columns = Array.from(named, (group, column) => {
    columnByGroup[group] = column;
    return { label: formatSide(sides, getSide(group)), sideCount: 1, ruleCount: countRules(group) };
  });
  if (named.length < size) {
    const ruleCount = columns.reduce((rest, column) => rest - column.ruleCount, groupByMember.length);
    columns.push({ label: `${size - named.length} other outcomes`, sideCount: size - named.length, ruleCount });
  }
  return { columns, columnByRule: groupByMember.map((group) => columnByGroup[group]) };
}

/** Returns each antecedent's mean log lift in each column. A column without a rule has 0, that of independence. */
function createLiftVectors({ size, order, starts }: SideIndex, columnByRule: Int32Array, lifts: Float64Array) {
  const vectors: SparseVectors = {
    dimensionCount: MAX_COLUMNS,
    starts: new Int32Array(size + 1),
    dimensions: new Uint8Array(order.length),
    values: new Float32Array(order.length),
  };
  const [sums, counts] = [new Float64Array(MAX_COLUMNS), new Int32Array(MAX_COLUMNS)];
  let end = 0;
  for (let group = 0; group < size; group++) {
    for (let position = starts[group]; position < starts[group + 1]; position++) {
      const column = columnByRule[order[position]];
      if (counts[column]++ === 0) vectors.dimensions[end++] = column;
      sums[column] += Math.log(Math.max(MIN_LIFT, lifts[order[position]]));
    }
    for (let entry = vectors.starts[group]; entry < end; entry++) {
      const column = vectors.dimensions[entry];
      vectors.values[entry] = sums[column] / counts[column];
      sums[column] = counts[column] = 0;
    }
    vectors.starts[group + 1] = end;
  }
  return vectors;
}

/** Names each cluster by its antecedent if it has one, and otherwise by the conditions that are most typical of it. */
function describeClusters(sides: Sides, antecedents: SideIndex, clusters: Int32Array, k: number): MatrixGroup[] {
  const { conditions, parent, condition } = sides;
  const totals = new Int32Array(conditions.length);
  const groups = Array.from({ length: k }, () => {
    return { counts: new Int32Array(conditions.length), side: EMPTY_SIDE, sideCount: 0, ruleCount: 0 };
  });
  for (let antecedent = 0; antecedent < antecedents.size; antecedent++) {
    const group = groups[clusters[antecedent]];
    group.side = antecedents.getSide(antecedent);
    group.sideCount++;
    group.ruleCount += antecedents.countRules(antecedent);
    for (let node = group.side; node !== EMPTY_SIDE; node = parent[node]) {
      group.counts[condition[node]]++;
      totals[condition[node]]++;
    }
  }
  return groups.map(({ counts, side, sideCount, ruleCount }) => {
    if (sideCount === 1) return { label: formatSide(sides, side) || '(always)', sideCount, ruleCount };
    const getExcess = (id: number) => counts[id] / sideCount - totals[id] / antecedents.size;
    const ids = [...counts.keys()].filter((id) => counts[id] > 0).sort((a, b) => getExcess(b) - getExcess(a));
    const labels = ids.slice(0, MAX_LABEL_CONDITIONS).map((id) => conditionText(conditions[id]));
    if (ids.length > labels.length) labels.push(`+${ids.length - labels.length} more`);
    return { label: labels.join(', '), sideCount, ruleCount };
  });
}

/** Groups the rules at `indexes`, of which there must be at least one. */
export function groupRules(rules: RuleSet, indexes = listIndexes(rules.size)): RuleGrouping {
  const { n, nab, sides } = rules;
  const [antecedents, consequents] = [rules.antecedent, rules.consequent].map((sideByRule) =>
    indexSides(
      sides,
      indexes.map((rule) => sideByRule[rule]),
    ),
  );
  const lifts = new Float64Array(indexes.length);
  for (let position = 0; position < indexes.length; position++) {
    const rule = indexes[position];
    // A side that no row meets gives no evidence of dependence.
    lifts[position] = rules.na(rule) * rules.nb(rule) === 0 ? 1 : (n * nab[rule]) / (rules.na(rule) * rules.nb(rule));
  }
  const { columns, columnByRule } = assignColumns(sides, consequents);
  const k = Math.min(MAX_ROWS, antecedents.size);
  const clusters = clusterVectors(createLiftVectors(antecedents, columnByRule, lifts), k);
  const groups = describeClusters(sides, antecedents, clusters, k);
  const sums = groups.map(() => columns.map(() => ({ ruleCount: 0, lift: 0, count: 0, rule: 0 })));
  for (let position = 0; position < indexes.length; position++) {
    const sum = sums[clusters[antecedents.groupByMember[position]]][columnByRule[position]];
    sum.ruleCount++;
    sum.lift += lifts[position];
    sum.rule = indexes[position];
    sum.count += nab[sum.rule];
  }
  const meanLifts = sums.map(
    (row, cluster) => row.reduce((sum, { lift }) => sum + lift, 0) / groups[cluster].ruleCount,
  );
  const clusterByRow = [...groups.keys()].sort((a, b) => meanLifts[b] - meanLifts[a]);
  const rowByCluster = groups.map((_, cluster) => clusterByRow.indexOf(cluster));
  const cells = clusterByRow.flatMap((cluster, row) =>
    sums[cluster].flatMap(({ ruleCount, lift, count, rule }, column): MatrixCell[] => {
      const means = { meanLift: lift / ruleCount, meanSupport: count / ruleCount / n };
      return ruleCount === 0 ? [] : [{ row, column, ruleCount, ...means, ...(ruleCount === 1 && { rule }) }];
    }),
  );
  return {
    matrix: { ruleCount: indexes.length, rows: clusterByRow.map((cluster) => groups[cluster]), columns, cells },
    indexes,
    rowByRule: antecedents.groupByMember.map((antecedent) => rowByCluster[clusters[antecedent]]),
    columnByRule,
  };
}

/** Returns the indexes of the rules of `grouping` that are in `row` and `column`. */
export function selectRules({ indexes, rowByRule, columnByRule }: RuleGrouping, { row, column }: MatrixSelection) {
  return indexes.filter(
    (_, position) =>
      (row === undefined || rowByRule[position] === row) && (column === undefined || columnByRule[position] === column),
  );
}
