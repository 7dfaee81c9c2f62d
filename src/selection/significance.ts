import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { gatherValues, sumValues } from '../core/typed-arrays.js';
import { computeLogFisherP } from '../measures/exact-tests.js';
import { type ContingencyTables, createCells } from '../measures/measure.js';
import { formatPValue } from '../measures/score.js';
import { compactRules } from '../rules/compact.js';
import { createTableLookup } from '../rules/contingency-tables.js';
import type { RuleSet } from '../rules/rule-set.js';
import { computeSideLengths } from '../rules/sides.js';
import type { RuleFilter } from './item-filters.js';
import type { Correction, SelectionOptions } from './options.js';
import { computeLogSearchSpace } from './search-space.js';

/** A tolerance, so that a p-value equal to alpha passes despite rounding in its logarithm. */
const LOG_TOLERANCE = 1e-10;

const findMaxLength = (sides: Int32Array, lengths: Int32Array): number =>
  sides.reduce((max, side) => Math.max(max, lengths[side]), 0);

/** Returns the log search space of a miner that allowed any of `itemCount` items on either side. */
function computeItemSearchSpace(rules: RuleSet, itemCount: number): number[] {
  const usedCount = compactRules(rules).sides.conditions.length;
  if (itemCount < usedCount) {
    throw new UsageError(
      'search-items-too-small',
      '{@searchItems} must be at least {usedCount}, the number of items in the rules; got {itemCount}.',
      { usedCount, itemCount },
    );
  }
  const lengths = computeSideLengths(rules.sides);
  const allItems = new Uint8Array(itemCount).fill(1);
  const appearance = { inAntecedent: allItems, inConsequent: allItems };
  return computeLogSearchSpace(
    appearance,
    findMaxLength(rules.antecedent, lengths),
    findMaxLength(rules.consequent, lengths),
  );
}

function resolveSearchSpace(rules: RuleSet, searchItems: number | undefined): readonly number[] {
  const { logSearchSpace: recordedSpace, kind } = rules.info;
  if (searchItems !== undefined) {
    if (!recordedSpace && kind === 'association') return computeItemSearchSpace(rules, searchItems);
    throw new UsageError(
      'search-items-not-applicable',
      '{@searchItems} applies only to association rules that do not record their search space. Remove it.',
    );
  }
  if (recordedSpace) return recordedSpace;
  const remedy =
    kind === 'association'
      ? createDiagnostic('set-search-items', 'Set {@searchItems} to the number of items in the mined data, or test')
      : { literal: 'Test' };
  throw new UsageError(
    'unknown-search-space',
    '{@alpha} requires the size of the search space, which these rules do not record. {remedy} them on new data with "rulescope evaluate" and {@correction=holm}.',
    { remedy },
  );
}

/** Returns adjusted log p-values. Layer L gets α/2^L, divided among all possible rules with L antecedent conditions. */
function adjustInLayers(rules: RuleSet, logP: Float64Array, logSpace: readonly number[]): Float64Array {
  const lengths = computeSideLengths(rules.sides);
  const adjusted = new Float64Array(logP.length);
  for (let rule = 0; rule < logP.length; rule++) {
    const length = lengths[rules.antecedent[rule]];
    adjusted[rule] = logP[rule] + length * Math.LN2 + Math.max(0, logSpace[length] ?? Infinity);
  }
  return adjusted;
}

/** Returns log p-values adjusted for the given rules. Each table counts as `weight` tests with the same p-value. */
function adjustTables(tables: ContingencyTables, logP: Float64Array, correction: Correction): Float64Array {
  const { weight } = tables;
  const testCount = sumValues(weight);
  if (correction === 'none') return logP;
  if (correction === 'bonferroni') return logP.map((value) => value + Math.log(testCount));
  const ascending = Int32Array.from(logP.keys()).sort((a, b) => logP[a] - logP[b]);
  const adjusted = new Float64Array(logP.length);
  let remainingCount = testCount;
  let bound = correction === 'holm' ? -Infinity : Infinity;
  for (const table of correction === 'holm' ? ascending : ascending.reverse()) {
    if (correction === 'holm') bound = Math.max(bound, logP[table] + Math.log(remainingCount));
    else bound = Math.min(bound, logP[table] + Math.log(testCount / remainingCount));
    adjusted[table] = bound;
    remainingCount -= weight[table];
  }
  return adjusted;
}

function toProbabilities(logs: Float64Array): Float64Array {
  const values = new Float64Array(logs.length);
  for (let index = 0; index < logs.length; index++) values[index] = logs[index] < 0 ? Math.exp(logs[index]) : 1;
  return values;
}

function describeCorrection(correction: Correction, testCount: number): Diagnostic {
  if (correction === 'none') return createDiagnostic('no-correction', 'with no correction');
  if (correction === 'search-space') {
    return createDiagnostic('search-space-correction', 'corrected for every rule that could have been found');
  }
  const method = { literal: { bonferroni: "Bonferroni's", holm: "Holm's", bh: 'the Benjamini-Hochberg' }[correction] };
  return createDiagnostic('multiple-test-correction', 'with {method} correction for {testCount|test}', {
    method,
    testCount,
  });
}

export interface SignificanceFilter extends RuleFilter {
  description: Diagnostic;
  extras: { p: Float64Array; pAdjusted: Float64Array };
}

/**
 * Returns a filter that applies Fisher's one-sided exact test at level `alpha`, after `options.correction`. If `rules`
 * are only some of the tested rules, `allTables` are the tables of all of them.
 */
export function createSignificanceFilter(
  rules: RuleSet,
  alpha: number,
  options: Pick<SelectionOptions, 'correction' | 'searchItems'>,
  allTables?: ContingencyTables,
): SignificanceFilter {
  const { correction = 'search-space', searchItems } = options;
  const tables = allTables ?? rules.getTables();
  const { n, na, nb, nab } = tables;
  const findTable = allTables && createTableLookup(allTables);
  const tableByRule = findTable
    ? rules.nab.map((_, rule) => findTable(rules.counts(rule)))
    : rules.getTables().tableByRule;
  const expandToRules = (valueByTable: Float64Array) => gatherValues(valueByTable, tableByRule);
  const tableLogP = new Float64Array(tables.size).map((_, index) =>
    computeLogFisherP(createCells(n, na[index], nb[index], nab[index])),
  );
  const logAdjusted =
    correction === 'search-space'
      ? adjustInLayers(rules, expandToRules(tableLogP), resolveSearchSpace(rules, searchItems))
      : expandToRules(adjustTables(tables, tableLogP, correction));
  const extras = { p: expandToRules(toProbabilities(tableLogP)), pAdjusted: toProbabilities(logAdjusted) };
  const maxLogP = Math.log(alpha) + LOG_TOLERANCE;
  const params = {
    alpha: { literal: String(alpha) },
    correction: describeCorrection(correction, sumValues(tables.weight)),
  };
  return {
    option: 'alpha',
    extras,
    description: createDiagnostic('significance-test', "Fisher's exact test at {alpha}, {correction}", params),
    passes: (rule) => Math.min(0, logAdjusted[rule]) <= maxLogP,
    describeFailure: (rule) =>
      createDiagnostic('not-significant', 'its p-value of {p} is {pAdjusted} {correction}, above {alpha}', {
        ...params,
        p: { literal: formatPValue(extras.p[rule]) },
        pAdjusted: { literal: formatPValue(extras.pAdjusted[rule]) },
      }),
  };
}
