import type { ContingencyTables, Measure } from '../../measures/measure.js';
import { scoreTables } from '../../measures/score.js';
import { createBins } from './bins.js';
import type { Distribution } from './distribution.js';

/** The two-dimensional histogram of all rules on two measures. */
export interface Joint {
  x: string;
  y: string;
  xEdges: number[];
  yEdges: number[];
  /** The bins of that axis have equal width on a logarithmic scale. */
  xLog: boolean;
  yLog: boolean;
  /** The number of rules in each cell, at `yBin * xBins + xBin`. */
  counts: Float64Array;
  /** The number of rules on which either measure is infinite or undefined, or zero on a logarithmic axis. */
  omitted: number;
}

const NO_BIN = -1;

/** Tests for non-negative values, few near zero, whose upper quartile is in the first quarter of their range. */
export const hasLongTail = ({ min, max, quartiles: [lower, , upper] }: Distribution): boolean =>
  min >= 0 && lower > max / 1e6 && max > 5 * min && upper - min < (max - min) / 4;

function binMeasure(
  tables: ContingencyTables,
  measure: Measure,
  binCount: number,
  distributions: readonly Distribution[],
) {
  const isLog = distributions.some((distribution) => distribution.measure === measure.id && hasLongTail(distribution));
  const scores = scoreTables(measure, tables);
  const values = isLog ? scores.map(Math.log) : scores;
  const bins = createBins(values, binCount);
  const binIndexes = new Int16Array(values.length);
  for (let table = 0; table < values.length; table++) {
    binIndexes[table] = Number.isFinite(values[table]) ? bins.getBinIndex(values[table]) : NO_BIN;
  }
  return { id: measure.id, bins, binIndexes, isLog, edges: isLog ? bins.getEdges().map(Math.exp) : bins.getEdges() };
}

/**
 * Scores and bins each measure once. Returns a function that computes the joint distribution of two indexes in
 * `measures`. A measure with a long tail in `distributions` is binned logarithmically.
 */
export function createJointBinner(
  tables: ContingencyTables,
  measures: readonly Measure[],
  bins = 64,
  distributions: readonly Distribution[] = [],
): (x: number, y: number) => Joint {
  const axes = measures.map((measure) => binMeasure(tables, measure, bins, distributions));
  return (i, j) => {
    const [x, y] = [axes[i], axes[j]];
    const counts = new Float64Array(x.bins.count * y.bins.count);
    let omitted = 0;
    for (let table = 0; table < tables.size; table++) {
      if (x.binIndexes[table] === NO_BIN || y.binIndexes[table] === NO_BIN) omitted += tables.weight[table];
      else counts[y.binIndexes[table] * x.bins.count + x.binIndexes[table]] += tables.weight[table];
    }
    return { x: x.id, y: y.id, xEdges: x.edges, yEdges: y.edges, xLog: x.isLog, yLog: y.isLog, counts, omitted };
  };
}
