import { compareText } from '../../core/text.js';
import { gatherValues } from '../../core/typed-arrays.js';
import type { CategoricalColumn, Column, NumericColumn } from '../../data/dataset.js';
import { countCode, gatherWeights, getTotalWeight, RankedValues, type Weights } from '../../data/weights.js';
import type { Levels } from './layout.js';

/** The rows of one class (the positives) and the rows of all other classes (the negatives). */
export interface OneVsRestSplit {
  target: string;
  label: string;
  attributes: readonly Column[];
  /** The maximum number of conditions in a rule, or Infinity. */
  maxConditionCount: number;
  /** Row indexes: the positives, then the negatives. */
  rows: Int32Array;
  positiveRowCount: number;
  /** By row index. */
  weights: Weights;
  /** The total weights of the positives and the negatives. */
  positiveCount: number;
  negativeCount: number;
}

/** The ranges that partition the positives' values of one attribute. Every bound is an endpoint of a range. */
interface ValueGroups {
  lows: Float64Array;
  highs: Float64Array;
  /** Whether some group has more than one distinct value. */
  isReduced: boolean;
}

/** A numeric attribute has two bounds, lower and upper. Level `lows.length` accepts every row. */
interface NumericAxis extends ValueGroups {
  kind: 'numeric';
  column: NumericColumn;
  firstBound: number;
}

/** A categorical attribute has one bound for each category. Level 0 accepts that category, and level 1 every row. */
interface CategoricalAxis {
  kind: 'categorical';
  column: CategoricalColumn;
  firstBound: number;
  /** The category code of each bound, by name in descending order, so that boxes sort as they do on a lower bound. */
  codes: number[];
}

/** The encoding of an attribute as bounds, for one class. */
export type Axis = NumericAxis | CategoricalAxis;

export function splitOneVsRest(
  attributes: readonly Column[],
  { name, categories, codes }: CategoricalColumn,
  classCode: number,
  maxConditionCount: number,
  weights?: Weights,
): OneVsRestSplit {
  const positiveRowCount = countCode(codes, classCode, undefined);
  const rows = new Int32Array(codes.length);
  for (let row = 0, positiveIndex = 0, negativeIndex = positiveRowCount; row < codes.length; row++) {
    rows[codes[row] === classCode ? positiveIndex++ : negativeIndex++] = row;
  }
  const positiveCount = weights ? countCode(codes, classCode, weights) : positiveRowCount;
  const negativeCount = getTotalWeight({ size: codes.length, weights }) - positiveCount;
  return {
    target: name,
    label: categories[classCode],
    attributes,
    maxConditionCount,
    rows,
    positiveRowCount,
    weights,
    positiveCount,
    negativeCount,
  };
}

/** Partitions `ranked` into at most `modalities` groups of about equal frequency. Equal values share a group. */
function groupValues(ranked: RankedValues, modalities: number): ValueGroups {
  const { size, sorted } = ranked;
  let distinctCount = 0;
  for (let index = 0; index < sorted.length; index++)
    if (index === 0 || sorted[index] !== sorted[index - 1]) distinctCount++;
  const isReduced = distinctCount > modalities;
  const lows = new Float64Array(Math.min(distinctCount, modalities));
  const highs = new Float64Array(lows.length);
  let groupCount = 0;
  for (let first = 0, quantile = 1; first < size; groupCount++) {
    let last = first;
    if (isReduced) {
      do last = Math.ceil((quantile++ * size) / modalities) - 1;
      while (last < first);
    }
    lows[groupCount] = ranked.getValue(first);
    highs[groupCount] = ranked.getValue(last);
    first = ranked.findTieEnd(last);
  }
  return { lows: lows.subarray(0, groupCount), highs: highs.subarray(0, groupCount), isReduced };
}

function listFrequentCodes(
  { categories, codes }: CategoricalColumn,
  rows: Int32Array,
  weights: Weights,
  minCount: number,
): number[] {
  const counts = new Int32Array(categories.length + 1);
  for (let index = 0; index < rows.length; index++)
    counts[codes[rows[index]] + 1] += weights ? weights[rows[index]] : 1;
  const frequentCodes = Array.from(categories.keys()).filter((code) => counts[code + 1] >= minCount);
  return frequentCodes.sort((a, b) => compareText(categories[b], categories[a]));
}

/** Creates an axis for each attribute that a rule with at least `minTp` true positives can test. */
export function createAxes(split: OneVsRestSplit, modalities: number, minTp: number): Axis[] {
  const positiveRows = split.rows.subarray(0, split.positiveRowCount);
  const axes: Axis[] = [];
  let firstBound = 0;
  for (const column of split.attributes) {
    if (column.kind === 'numeric') {
      const rankedValues = new RankedValues(
        gatherValues(column.values, positiveRows),
        gatherWeights(split.weights, positiveRows),
      );
      if (rankedValues.size < minTp) continue;
      axes.push({ kind: 'numeric', column, firstBound, ...groupValues(rankedValues, modalities) });
      firstBound += 2;
    } else {
      const codes = listFrequentCodes(column, positiveRows, split.weights, minTp);
      if (codes.length > 0) axes.push({ kind: 'categorical', column, firstBound, codes });
      firstBound += codes.length;
    }
  }
  return axes;
}

/** Writes, for both bounds of `axis`, the tightest level that accepts each of `rows`. */
export function writeNumericLevels(axis: NumericAxis, rows: Int32Array, levels: Levels): void {
  const { lows, highs } = axis;
  const { values } = axis.column;
  const maxLevel = lows.length;
  const rowCount = rows.length;
  const offset = axis.firstBound * rowCount;
  for (let row = 0; row < rowCount; row++) {
    const value = values[rows[row]];
    // A branchless binary search for the first group with `high >= value`, or else the last group.
    let group = 0;
    for (let span = maxLevel; span > 1; span -= span >> 1) {
      group += (span >> 1) & -(highs[group + (span >> 1) - 1] < value);
    }
    const isMissing = Number.isNaN(value);
    levels[offset + row] = isMissing ? maxLevel : maxLevel - group - +(value >= lows[group]);
    levels[offset + rowCount + row] = isMissing ? maxLevel : group + +(value > highs[group]);
  }
}

/** Writes, for each bound of `axis`, the tightest level that accepts each of `rows`. */
export function writeCategoryLevels(axis: CategoricalAxis, rows: Int32Array, levels: Levels): void {
  const { codes, categories } = axis.column;
  const offset = axis.firstBound * rows.length;
  const boundByCode = new Int32Array(categories.length + 1).fill(-1);
  for (const [bound, code] of axis.codes.entries()) boundByCode[code + 1] = bound;
  levels.fill(1, offset, offset + axis.codes.length * rows.length);
  for (let row = 0; row < rows.length; row++) {
    const bound = boundByCode[codes[rows[row]] + 1];
    if (bound >= 0) levels[offset + bound * rows.length + row] = 0;
  }
}
