import { InputError } from '../core/errors.js';
import { type RunOptions, reportProgress } from '../core/run.js';
import { IntList } from '../core/typed-arrays.js';
import { conditionText } from '../data/condition.js';
import type { Column, Dataset, NumericColumn, Table } from '../data/dataset.js';
import { isInRange, toNumericRange } from '../data/numeric-range.js';
import { computeWeightedMean } from '../data/weights.js';
import { compactWithoutBoxes } from '../rules/compact.js';
import { addExtras } from '../rules/extras.js';
import type { RuleSet } from '../rules/rule-set.js';
import { readSideIds } from '../rules/sides.js';
import { findTableColumn } from './bind-conditions.js';
import { createConditionBitsets } from './condition-bitsets.js';
import { createFullRowMask, type RowBlock } from './row-block.js';

/** Returns the column `target` of `data`. Throws InputError unless it is there and holds numbers. */
export function getNumericTargetColumn(data: Dataset, target = ''): NumericColumn {
  const column = data.kind === 'table' ? findTableColumn(data, target) : undefined;
  if (column?.kind === 'numeric') return column;
  const template =
    'The rules give the mean of {target}, so the data must have a column of that name with only numbers.';
  throw new InputError('numeric-target-missing', template, { target });
}

/** Sums `values` over the rows of `block` that match all of `ids`. Kahan summation makes the row order immaterial. */
function sumMatchingRows(
  { start, wordCount, bits }: RowBlock,
  allRows: Int32Array,
  ids: IntList,
  values: Float64Array,
): number {
  let [sum, error] = [0, 0];
  for (let word = 0; word < wordCount; word++) {
    let rows = allRows[word];
    for (let index = 0; index < ids.length && rows !== 0; index++) rows &= bits[ids.values[index] * wordCount + word];
    for (; rows !== 0; rows &= rows - 1) {
      const term = values[start + 32 * word + 31 - Math.clz32(rows & -rows)] - error;
      const total = sum + term;
      error = total - sum - term;
      sum = total;
    }
  }
  return sum;
}

/**
 * Sets the extra `mean`, and the overall mean in `info`, of rules for a numeric target. Other rules are returned as they
 * are. `rules` must have been counted on `data`, in which no target value is missing.
 */
export async function addTargetMeans(rules: RuleSet, data: Dataset, runOptions: RunOptions): Promise<RuleSet> {
  const { target, numericTarget } = rules.info;
  if (!numericTarget) return rules;
  const { values } = getNumericTargetColumn(data, target);
  const { sides, antecedent, size } = compactWithoutBoxes(rules);
  const { weights } = data;
  const terms = weights ? values.map((value, row) => value * weights[row]) : values;
  const sums = new Float64Array(size);
  const ids = new IntList();
  for (const block of createConditionBitsets(sides.conditions, data).iterateBlocks()) {
    const allRows = createFullRowMask(block);
    for (let rule = 0; rule < size; rule++) {
      sums[rule] += sumMatchingRows(block, allRows, readSideIds(sides, antecedent[rule], ids), terms);
      if (rule % 256 === 0)
        await reportProgress(runOptions, 'Averaging', block.start + (block.size * rule) / size, data.size);
    }
  }
  return addExtras(rules, { mean: sums.map((sum, rule) => sum / rules.na(rule)) }).mergeInfo({
    numericTarget: { ...numericTarget, mean: computeWeightedMean(values, weights) },
  });
}

function sumAntecedentCounts(rules: RuleSet): number {
  let sum = 0;
  for (let rule = 0; rule < rules.size; rule++) sum += rules.na(rule);
  return sum;
}

/** Records the mean of the numeric target over the rows of `data` that match none of `rules`, if there are any. */
export function addUncoveredMean(rules: RuleSet, data: Dataset): RuleSet {
  const { values } = getNumericTargetColumn(data, rules.info.target);
  const { sides, antecedent, size } = compactWithoutBoxes(rules);
  const weights = new Int32Array(data.size);
  const ids = new IntList();
  for (const block of createConditionBitsets(sides.conditions, data).iterateBlocks()) {
    const { start, wordCount, bits } = block;
    const uncoveredRows = createFullRowMask(block).slice();
    for (let rule = 0; rule < size; rule++) {
      readSideIds(sides, antecedent[rule], ids);
      for (let word = 0; word < wordCount; word++) {
        let rows = uncoveredRows[word];
        for (let index = 0; index < ids.length && rows !== 0; index++)
          rows &= bits[ids.values[index] * wordCount + word];
        uncoveredRows[word] &= ~rows;
      }
    }
    for (let row = 0; row < block.size; row++)
      if (uncoveredRows[row >>> 5] & (1 << row)) weights[start + row] = data.weights?.[start + row] ?? 1;
  }
  if (!weights.some(Boolean)) return rules;
  const mean = computeWeightedMean(values, weights);
  return rules.mergeInfo({ uncovered: { mean, ruleCount: size, naSum: sumAntecedentCounts(rules) } });
}

/** Returns the mean of the rows that match none of `rules`, if it is recorded or follows from a single rule. */
export function getUncoveredMean(rules: RuleSet): number | undefined {
  const { uncovered, numericTarget } = rules.info;
  const naSum = sumAntecedentCounts(rules);
  // The JSON reader returns integers of 16 or more digits as strings.
  const recordedMean = Number(uncovered?.mean);
  if (uncovered?.ruleCount === rules.size && uncovered.naSum === naSum && Number.isFinite(recordedMean))
    return recordedMean;
  if (rules.size !== 1 || !numericTarget || !rules.extras.mean) return undefined;
  const mean = (rules.n * numericTarget.mean - naSum * rules.extras.mean[0]) / (rules.n - naSum);
  return Number.isFinite(mean) ? mean : undefined;
}

/** Returns `table` with the numeric target of `rules` as two classes: the consequent's text, and its negation. */
export function classifyNumericTarget(table: Table, rules: RuleSet): Table {
  const { target, numericTarget } = rules.info;
  if (!numericTarget) return table;
  const column = getNumericTargetColumn(table, target);
  const [consequent] = rules.size > 0 ? rules.rule(0).consequent : [];
  const range = consequent?.kind === 'interval' ? toNumericRange(consequent) : undefined;
  const text = consequent ? conditionText(consequent) : column.name;
  const codes = new Int32Array(table.size).map((_, row) => {
    const value = column.values[row];
    return Number.isNaN(value) ? -1 : Number(range !== undefined && !isInRange(value, range));
  });
  const classes: Column = { kind: 'categorical', name: column.name, categories: [text, `not ${text}`], codes };
  return { ...table, columns: table.columns.map((other) => (other === column ? classes : other)) };
}
