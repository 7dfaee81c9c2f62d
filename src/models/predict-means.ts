import { createDiagnostic, publishNotes } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { parseNumber } from '../core/parse-number.js';
import type { RunOptions } from '../core/run.js';
import { getUncoveredMean } from '../coverage/target-means.js';
import type { Dataset } from '../data/dataset.js';
import type { RuleSet, RuleSetInfo } from '../rules/rule-set.js';
import { findFirstMatches, sortByPrecedence } from './first-matches.js';
import type { PredictionOptions } from './options.js';
import { createLazyRows, getCell, memoizeRules, type NumberPredictions, resolveKeepColumns } from './predictions.js';

function getExpectedMeans({ extras }: RuleSet): Float64Array {
  const means = extras.expectedMean ?? extras.mean;
  if (means) return means;
  throw new UsageError('missing-rule-means', 'Rules for a numeric target need the column expectedMean or mean.');
}

/**
 * Predicts, for each row, the expected mean of the best matching rule, or else the mean of the rows that no rule
 * covers. Without `by`, the best rule is the one whose expected mean is furthest in `direction`.
 */
export async function predictMeans(
  inputRules: RuleSet,
  data: Dataset,
  target: string,
  { direction, mean }: NonNullable<RuleSetInfo['numericTarget']>,
  options: PredictionOptions & RunOptions,
): Promise<NumberPredictions> {
  const uncoveredMean = getUncoveredMean(inputRules);
  const otherwise = options.otherwise === undefined ? (uncoveredMean ?? mean) : parseNumber(options.otherwise, '.');
  if (otherwise === undefined) {
    const template = '{@otherwise} must be a number for a numeric target; got {value}.';
    throw new UsageError('invalid-default-prediction', template, { value: options.otherwise ?? '' });
  }
  const keepColumns = resolveKeepColumns(data, options);
  const scores = getExpectedMeans(inputRules).map((value) => (direction === 'high' ? value : -value));
  // A rule that covered no row has no mean.
  const indexes = [...scores.keys()].filter((rule) => !Number.isNaN(scores[rule]));
  const sorted = inputRules.take(indexes.sort((a, b) => scores[b] - scores[a]));
  const rules = options.by === undefined ? sorted : await sortByPrecedence(sorted, options);
  const means = getExpectedMeans(rules);
  const { rule: ruleByRow, notes } = await findFirstMatches(rules, data, undefined, options);
  const undecided = ruleByRow.reduce((sum, rule) => sum + Number(rule < 0), 0);
  if (undecided > 0) {
    const template = 'No rule matches {undecided} of {rowCount|row}. The prediction there is {otherwise}.';
    notes.push(createDiagnostic('unmatched-rows', template, { undecided, rowCount: data.size, otherwise }));
    if ((options.otherwise ?? uncoveredMean) === undefined) {
      const template =
        'That is the overall mean, since these rules do not record the mean of the rows that they do not cover. The rules that evaluate writes do.';
      notes.push(createDiagnostic('uncovered-mean-unknown', template));
    }
  }
  const getRule = memoizeRules(rules);
  return {
    kind: 'numbers',
    target,
    keptColumns: keepColumns.map(({ name }) => name),
    otherwise,
    undecided,
    ...publishNotes(notes),
    ...createLazyRows(data.size, (row) => ({
      row: row + 1,
      kept: keepColumns.map((column) => getCell(column, row)),
      prediction: ruleByRow[row] < 0 ? otherwise : means[ruleByRow[row]],
      rule: ruleByRow[row] < 0 ? null : getRule(ruleByRow[row]),
    })),
  };
}
