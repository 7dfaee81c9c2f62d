import { listCoveredRows } from '../../coverage/covered-rows.js';
import { getNumericTargetColumn } from '../../coverage/target-means.js';
import type { Column, Dataset } from '../../data/dataset.js';
import type { Summary } from '../../summary/recommendations.js';
import { computeAttributeBins, spreadCells } from './attribute-bins.js';

/** The distribution of a numeric target in the rows of a subgroup, and in all rows. It is plain JSON. */
export interface TargetHistogram {
  edges: number[];
  /** The row count of each bin. A pooled cell is spread evenly over its bins. */
  subgroup: number[];
  all: number[];
  /** The minimum row count of a cell, inside the subgroup and outside it. */
  minCellCount: number;
}

const CLASSES = ['subgroup', 'rest'];

/** Returns a histogram for each rule of `summary`, on the same bins, or undefined without `data` or a numeric target. */
export function computeTargetHistograms(
  data: Dataset | undefined,
  { summary, summaryInfo }: Partial<Summary>,
  minCellCount: number,
): TargetHistogram[] | undefined {
  if (data?.kind !== 'table' || !summaryInfo?.numericTarget) return undefined;
  const target = getNumericTargetColumn(data, summaryInfo.target);
  return summary?.map(({ antecedent }) => {
    const codes = new Int32Array(data.size).fill(1);
    for (const row of listCoveredRows(antecedent, data)) codes[row] = 0;
    const membership: Column = { kind: 'categorical', name: `${target.name} subgroup`, categories: CLASSES, codes };
    const table = { ...data, columns: [target, membership], inputNames: undefined };
    const { axes, cells, classes } = computeAttributeBins(table, membership.name, [target.name], minCellCount);
    const [{ edges }] = axes;
    const allCells = cells[0][0] ?? [];
    const subgroupCells = allCells.filter(([classIndex]) => classes[classIndex] === CLASSES[0]);
    const binCount = edges.length - 1;
    return {
      edges,
      subgroup: spreadCells(subgroupCells, binCount),
      all: spreadCells(allCells, binCount),
      minCellCount,
    };
  });
}
