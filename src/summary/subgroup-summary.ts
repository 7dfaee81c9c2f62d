import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import { LimitError, UsageError } from '../core/errors.js';
import type { RunOptions } from '../core/run.js';
import { computeClosedBox } from '../coverage/closed-box.js';
import { listCoveredRows } from '../coverage/covered-rows.js';
import { type Condition, getConditionColumn } from '../data/condition.js';
import type { Column, Table } from '../data/dataset.js';
import { excludeAmbiguousDates } from '../data/dates.js';
import type { NumericOutcome } from '../data/numeric-target.js';
import { countCode, sumWeights } from '../data/weights.js';
import type { Counts } from '../measures/measure.js';
import { limitClasses } from '../mining/intervals/class-budget.js';
import { resolveCountLimits } from '../mining/intervals/count-limits.js';
import type { SearchRequest } from '../mining/intervals/search-request.js';
import { matchConditions } from '../rules/match-conditions.js';
import { type RuleSet, RuleSetBuilder } from '../rules/rule-set.js';
import { computeRowKeys, countDrawableRows, keepOneRowPerId } from '../validation/row-keys.js';
import { addConfidenceEstimates, addMeanEstimates } from './estimates.js';
import { createValidationNotes, getLevelFactor, MAX_SUMMARY_SIZE, type SummarySettings } from './settings.js';
import {
  countAffordableOutcomes,
  type DiscoveryRequest,
  discoverSubgroups,
  type Outcome,
} from './subgroup-discovery.js';

export interface SubgroupSettings extends SummarySettings {
  oneSided: boolean;
  /**
   * `list` gives each class's subgroups in turn, untested where the rows are too few or `validate` is false. `summary`
   * gives at most ten tested ones: the first of each class, best first, then the second, and so on.
   */
  purpose: 'list' | 'summary';
  /** The table's `ids`, by labelled row. */
  ids?: readonly Column[];
  /** For a numeric target. The request's one class is then the rows beyond the overall mean. */
  numericOutcome?: NumericOutcome;
}

const MAX_CLASS_COUNT = 1000;
const MAX_SUBGROUPS_PER_CLASS = 5;
/** With many classes each gets fewer subgroups, down to two, so that all fit in about this many lines. */
const MAX_LIST_SIZE = 20;
/** In a smaller table hardly any subgroup can reach significance. */
const MIN_TESTED_ROWS = 20;

/** Converts the item and length filters of `request` to limits that act inside the search. */
function resolveShapeLimits({ attributes, itemFilters, namedConditions }: SearchRequest, searched: readonly Column[]) {
  const { antecedentHas = [], antecedentLacks = [], maxLength = Infinity, maxAntecedent = Infinity } = itemFilters;
  const columnNames = attributes.map(({ name }) => name);
  const findNamed = (names: readonly string[]): Condition[] => {
    const isNamed = matchConditions(
      namedConditions,
      names.filter((name) => !columnNames.includes(name)),
      columnNames,
    );
    return namedConditions.filter((_, index) => isNamed[index]);
  };
  const [required, excluded] = [antecedentHas, antecedentLacks].map(findNamed);
  const isCategory = (condition: Condition, column: string, category: string): boolean =>
    condition.kind === 'equals' && condition.column === column && condition.value === category;
  const column = antecedentHas.find(
    (name) => columnNames.includes(name) && !searched.some((other) => other.name === name),
  );
  if (column !== undefined) {
    const template = '{@antecedentHas} names {column}, whose order of day and month is ambiguous. Set {@dateFormat}.';
    throw new UsageError('ambiguous-required-dates', template, { column });
  }
  return {
    maxConditionCount: Math.min(maxAntecedent, maxLength - 1),
    requiredColumns: searched
      .map(({ name }) => name)
      .filter(
        (name) => antecedentHas.includes(name) || required.some((condition) => getConditionColumn(condition) === name),
      )
      .sort(),
    isSelectable: (column: string, category: string): boolean =>
      !excluded.some((condition) => isCategory(condition, column, category)) &&
      required.every(
        (condition) => getConditionColumn(condition) !== column || isCategory(condition, column, category),
      ),
  };
}

/** Returns the test of a rule's counts that the user's thresholds make for a class of `nb` rows, if there are any. */
function createCountTest({ n, thresholds }: SearchRequest, { accepts }: SubgroupSettings, nb: number) {
  const { minTp, maxFp } = resolveCountLimits({ positiveCount: nb, negativeCount: n - nb }, thresholds);
  if (!accepts && minTp === 1 && maxFp === n - nb) return undefined;
  return (na: number, nab: number): boolean =>
    nab >= minTp && na - nab <= maxFp && (accepts?.({ n, na, nb, nab } satisfies Counts) ?? true);
}

/** Converts `outcome.accepts` to counts of ids. */
function scaleOutcome({ accepts, ...outcome }: Outcome, rowsPerId: number): Outcome {
  return {
    ...outcome,
    accepts: accepts && ((count, sum) => accepts(Math.round(count * rowsPerId), Math.round(sum * rowsPerId))),
  };
}

function createTimeLimitNotes(
  { target, classCodes, timeLimit = 0 }: SearchRequest,
  searchedCount: number,
): Diagnostic[] {
  const classes = classCodes.slice(searchedCount).map((code) => target.categories[code]);
  const template = 'Partial result: the time limit of {timeLimit} s passed before the search for {classes}.';
  return classes.length > 0 ? [createDiagnostic('subgroup-time-limit', template, { timeLimit, classes })] : [];
}

function createEmptyClassNotes(
  request: SearchRequest,
  settings: SubgroupSettings,
  emptyClasses: string[],
): Diagnostic[] {
  const { target, classCodes } = request;
  if (emptyClasses.length === 0) return [];
  if (settings.numericOutcome) {
    const template = 'No subgroup beats chance in its mean of {target}, so none is recommended.';
    return [createDiagnostic('no-significant-rule', template, { target: target.name })];
  }
  return [
    emptyClasses.length === classCodes.length
      ? createDiagnostic('no-significant-rule', 'No rule beats chance, so none is recommended.')
      : createDiagnostic('no-significant-class-rule', 'No rule beats chance for {classes}.', { classes: emptyClasses }),
  ];
}

/** Returns a few validated subgroups for each class of `request`, counted on all rows and with their estimates. */
export async function summarizeSubgroups(
  fullRequest: SearchRequest,
  settings: SubgroupSettings,
  runOptions: RunOptions,
): Promise<RuleSet> {
  const { target, weights, n } = fullRequest;
  const classCount = fullRequest.classCodes.length;
  const maxClassCount = countAffordableOutcomes(n, fullRequest.attributes.length, classCount);
  const request = limitClasses(fullRequest, maxClassCount, 'subgroups');
  const { classCodes } = request;
  const { columns: attributes, notes: dateNotes } = excludeAmbiguousDates(request.attributes);
  const { numericOutcome, purpose } = settings;
  const table: Table = {
    kind: 'table',
    size: target.codes.length,
    weights,
    columns: [...attributes, numericOutcome?.column ?? target],
    ids: settings.ids,
  };
  if (classCount > MAX_CLASS_COUNT) {
    const template =
      'The target {target} has {count} classes, and subgroups are limited to {max}. Name one in {@positive}.';
    throw new LimitError('too-many-classes', template, {
      target: target.name,
      count: classCount,
      max: MAX_CLASS_COUNT,
    });
  }
  const rowKeys = keepOneRowPerId(computeRowKeys(table, settings.seed));
  const rowsPerId = n / countDrawableRows(rowKeys);
  const classes = classCodes.map((code) => {
    const nb = countCode(target.codes, code, weights);
    return { code, nb, accepts: createCountTest(request, settings, nb) };
  });
  const outcomes = classes.map(({ code, accepts }): Outcome => {
    const positiveCount = countCode(target.codes, code, rowKeys.weights);
    if (!numericOutcome) return { getValue: (row) => Number(target.codes[row] === code), positiveCount, accepts };
    const { minTp } = resolveCountLimits({ positiveCount: n, negativeCount: 0 }, request.thresholds);
    const sign = numericOutcome.direction === 'high' ? 1 : -1;
    const getValue = (row: number): number => sign * numericOutcome.column.values[row];
    return { getValue, accepts: minTp > 1 ? (rowCount) => rowCount >= minTp : undefined };
  });
  const hasTooFewRows = purpose === 'list' && n < MIN_TESTED_ROWS;
  const validation = { ...settings, validate: settings.validate && !hasTooFewRows };
  const discoveryRequest: DiscoveryRequest = {
    ...resolveShapeLimits(request, attributes),
    attributes,
    rowKeys,
    outcomes: rowsPerId === 1 ? outcomes : outcomes.map((outcome) => scaleOutcome(outcome, rowsPerId)),
    isOneSided: settings.oneSided,
    isPastDeadline: () => request.budget.isPastDeadline,
    maxBinCount: request.modalities,
    levelFactor: getLevelFactor(settings),
    maxSubgroupCount: Math.max(2, Math.min(MAX_SUBGROUPS_PER_CLASS, Math.floor(MAX_LIST_SIZE / classes.length))),
    isTested: purpose === 'summary' || validation.validate,
  };
  const discoveries = await discoverSubgroups(discoveryRequest, validation, runOptions);

  const { minLength = 0, minAntecedent = 0 } = request.itemFilters;
  const searchedClasses = classes.slice(0, discoveries.length);
  const subgroups = searchedClasses.flatMap(({ code, nb }, index) =>
    discoveries[index].subgroups
      .map((conditions, rank) => {
        const rows = listCoveredRows(conditions, table);
        const na = sumWeights(weights, rows);
        const nab = sumWeights(
          weights,
          rows.filter((row) => target.codes[row] === code),
        );
        const quality = nab / nb - (na - nab) / (n - nb);
        return { code, nb, conditions, rank, rows, na, nab, quality, priorWeight: discoveries[index].priorWeight };
      })
      .filter(({ conditions }) => conditions.length >= Math.max(minAntecedent, minLength - 1))
      .filter(({ na, nab }) => outcomes[index].accepts?.(na, nab) ?? true),
  );
  const emptyClasses = searchedClasses.filter(({ code }) => !subgroups.some((subgroup) => subgroup.code === code));
  if (purpose === 'summary')
    subgroups.sort((a, b) => a.rank - b.rank || b.quality - a.quality).splice(MAX_SUMMARY_SIZE);

  const builder = new RuleSetBuilder();
  for (const { code, nb, conditions, rows, na, nab } of subgroups) {
    const consequent: Condition = {
      kind: 'equals',
      column: target.name,
      value: target.categories[code],
    };
    const box =
      purpose === 'list' ? builder.sides.addConditions(computeClosedBox(conditions, attributes, rows), na) : undefined;
    builder.add(builder.sides.addConditions(conditions, na), builder.sides.addConditions([consequent], nb), nab, box);
  }
  const sampleSize = Math.max(...discoveries.map((discovery) => discovery.sampleSize), discoveries.length > 0 ? 0 : n);
  const untested = createDiagnostic(
    'too-few-rows-to-validate',
    '{count|row} are too few to test against chance: the rules describe these rows only.',
    { count: n },
  );
  const rules = builder.build(n, request.info).mergeInfo({
    complete: discoveries.length === classCount,
    notes: [
      ...createTimeLimitNotes(request, discoveries.length),
      ...dateNotes,
      ...createEmptyClassNotes(
        request,
        settings,
        emptyClasses.map(({ code }) => target.categories[code]),
      ),
      ...(hasTooFewRows ? [untested] : createValidationNotes(settings, sampleSize < n ? sampleSize : undefined)),
    ],
  });
  return numericOutcome
    ? addMeanEstimates(rules, numericOutcome.column.values, weights, subgroups, rowsPerId)
    : addConfidenceEstimates(rules, (index) => subgroups[index].priorWeight, rowsPerId);
}
