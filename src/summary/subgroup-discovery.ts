import { type RunOptions, reportProgress } from '../core/run.js';
import { listIndexes } from '../core/typed-arrays.js';
import type { Condition } from '../data/condition.js';
import type { Column } from '../data/dataset.js';
import type { ShapeLimits } from '../mining/subgroups/beam-search.js';
import { type BinnedTable, type CategoryFilter, createBinnedTable } from '../mining/subgroups/binned-table.js';
import { createConditions } from '../mining/subgroups/conditions.js';
import { findCoveredRows, type Selector } from '../mining/subgroups/selector.js';
import { computeLogAdjustedP, findSubgroupList, type SubgroupProblem } from '../mining/subgroups/subgroup-list.js';
import { crossValidate, type ValidationSettings } from '../validation/cross-validation.js';
import { beatsPermutations } from '../validation/permutation-test.js';
import { countDrawableRows, drawSample, type RowKeys, type Sample } from '../validation/row-keys.js';
import { chooseSamplingRates } from '../validation/sampling-rates.js';
import { fitPriorWeight, type Observation } from '../validation/shrinkage.js';
import { permutationJob } from './subgroup-test.js';

/** One class against the rest, or one direction of a number. */
export interface Outcome {
  /** By row: 1 or 0 for a class. For a number, its value, negated if low values are sought. */
  getValue(row: number): number;
  /** The number of drawable rows of the class. Undefined for a number. */
  positiveCount?: number;
  /** The user's thresholds, on the number of covered rows and the sum of their values. */
  accepts?: (rowCount: number, sum: number) => boolean;
}

export interface DiscoveryRequest extends Omit<ShapeLimits, 'maxSelectorCount' | 'requiredFeatures'> {
  attributes: readonly Column[];
  rowKeys: RowKeys;
  outcomes: readonly Outcome[];
  requiredColumns: readonly string[];
  isSelectable: CategoryFilter;
  /** The user's limit on the number of bins of a numeric column. */
  maxBinCount?: number;
  maxSubgroupCount: number;
  /** Multiplies the levels of the tests. */
  levelFactor: number;
  /** False keeps the first subgroup of each outcome without a test against chance. */
  isTested: boolean;
  /** Asked before each outcome. Once it is true, the remaining outcomes get no `Discovery`. */
  isPastDeadline(): boolean;
}

/** The subgroups of one outcome, best first. */
export interface Discovery {
  subgroups: Condition[][];
  /** See `fitPriorWeight`. */
  priorWeight: number;
  sampleSize: number;
}

const MAX_SELECTOR_COUNT = 5;
/** The search reads a sample of about this many cells, but at least `MIN_SAMPLE_ROWS` rows. */
const SAMPLE_CELLS = 800_000;
const MIN_SAMPLE_ROWS = 5000;
/** The work budget overrides both, down to `MIN_AFFORDABLE_ROWS`: the cells of one sample, and of those of all outcomes. */
const MAX_SAMPLE_CELLS = 4e6;
const MAX_TOTAL_CELLS = 2e7;
const MIN_AFFORDABLE_ROWS = 1000;
/** Each outcome also reads all rows, each of which costs as much as this fraction of a sampled cell. */
const CELLS_PER_ROW = 0.1;
/** A search scans the bins of every column, however small its sample. This bounds outcomes × columns, above a minimum. */
const MAX_TOTAL_COLUMNS = 6000;
const MIN_SCANNED_OUTCOMES = 50;
/** The work budget of the folds of all outcomes together, in cells. */
const FOLD_BUDGET = 3_000_000;
// On independent data, a run reports a subgroup with a probability of at most the sum of these two.
const BONFERRONI_ALPHA = 0.01;
const PERMUTATION_ALPHA = 0.02;
/** Sampled counts must meet a threshold by this many standard errors, so that the full counts meet it too. */
const SAMPLING_MARGIN = 3;

interface Search {
  problem: SubgroupProblem;
  sample: Sample;
  /** Every index into `sample.rows`. */
  rows: Int32Array;
  subgroups: Selector[][];
}

function getMaxSampleSize(attributeCount: number, outcomeCount: number): number {
  const affordableRowCount = Math.min(MAX_SAMPLE_CELLS, MAX_TOTAL_CELLS / outcomeCount) / attributeCount;
  const preferredRowCount = Math.max(MIN_SAMPLE_ROWS, SAMPLE_CELLS / attributeCount);
  return Math.min(preferredRowCount, Math.max(MIN_AFFORDABLE_ROWS, affordableRowCount));
}

/** Returns the number of outcomes that the work budget covers, in a table with `outcomeCount`. It is at least 2. */
export function countAffordableOutcomes(rowCount: number, attributeCount: number, outcomeCount: number): number {
  const sampleCells = Math.min(rowCount, getMaxSampleSize(attributeCount, outcomeCount)) * attributeCount;
  const limits = [
    Math.round(MAX_TOTAL_CELLS / sampleCells),
    MAX_TOTAL_CELLS / (CELLS_PER_ROW * rowCount),
    Math.max(MIN_SCANNED_OUTCOMES, MAX_TOTAL_COLUMNS / attributeCount),
  ];
  return Math.max(2, Math.min(...limits));
}

/** Returns the sampling rates of the rows with the values 0 and 1. A rare class keeps more of its rows. */
function chooseOutcomeRates({ positiveCount }: Outcome, rowCount: number, maxRowCount: number): number[] {
  if (positiveCount !== undefined) return chooseSamplingRates([rowCount - positiveCount, positiveCount], maxRowCount);
  const [rate] = chooseSamplingRates([rowCount], maxRowCount);
  return [rate, rate];
}

/** Converts `outcome.accepts` to a test of a subgroup of a sample. WRAcc needs no such conversion. */
function createFeasibilityTest(outcome: Outcome, rates: number[], sampleSize: number): SubgroupProblem['isFeasible'] {
  const { accepts, positiveCount } = outcome;
  if (!accepts) return undefined;
  const scale = (count: number, rate: number, margin: number): number =>
    Math.max(0, Math.round((count + margin * Math.sqrt(count * (1 - rate))) / rate));
  return (coverage, mean) => {
    const count = coverage * sampleSize;
    if (positiveCount === undefined)
      return accepts(scale(count, rates[0], -SAMPLING_MARGIN), (count * mean) / rates[0]);
    const sampledTp = Math.max(0, count * mean);
    const tp = scale(sampledTp, rates[1], -SAMPLING_MARGIN);
    return accepts(tp + scale(Math.max(0, count - sampledTp), rates[0], SAMPLING_MARGIN), tp);
  };
}

function observeSubgroup({ table, outcomes }: SubgroupProblem, rows: Int32Array, selectors: Selector[]): Observation {
  const sumOutcomes = (subset: Int32Array) => subset.reduce((sum, row) => sum + outcomes[row], 0);
  const covered = findCoveredRows(table, rows, selectors);
  return { rowCount: covered.length, sum: sumOutcomes(covered), baseMean: sumOutcomes(rows) / rows.length };
}

/** Yields the search of each outcome on its sample. The two classes of a binary target, and all those of a small table, share it. */
async function* searchOutcomes(
  request: DiscoveryRequest,
  alpha: number,
  runOptions: RunOptions,
): AsyncGenerator<Search> {
  const { attributes, rowKeys, maxConditionCount, isOneSided } = request;
  const rowCount = countDrawableRows(rowKeys);
  const maxRowCount = getMaxSampleSize(attributes.length, request.outcomes.length);
  const [first, second] = request.outcomes.map(({ positiveCount = 0 }) => positiveCount);
  const sharesSample = rowCount <= maxRowCount || first + second === rowCount;
  let binned: { sample: Sample; table: BinnedTable } | undefined;
  for (const outcome of request.outcomes) {
    if (request.isPastDeadline()) return;
    const rates = chooseOutcomeRates(outcome, rowCount, maxRowCount);
    if (!binned || !sharesSample) {
      const sample = drawSample(rowKeys, (row) => rates[Number(outcome.getValue(row) > 0)]);
      binned = { sample, table: await createBinnedTable(attributes, sample.rows, request, runOptions) };
    }
    const { sample, table } = binned;
    const problem = {
      table,
      outcomes: Float64Array.from(sample.rows, outcome.getValue),
      isFeasible: createFeasibilityTest(outcome, rates, table.rowCount),
      maxSelectorCount: Math.max(MAX_SELECTOR_COUNT, request.requiredColumns.length),
      maxConditionCount,
      isOneSided,
      requiredFeatures: request.requiredColumns.map((name) =>
        table.features.findIndex((feature) => feature.name === name),
      ),
    };
    const rows = listIndexes(sample.rows.length);
    yield { problem, sample, rows, subgroups: findSubgroupList(problem, rows, request.maxSubgroupCount, alpha) };
  }
}

/**
 * Finds the subgroups of each of `request.outcomes`. An outcome has none unless its first beats chance, by a Bonferroni
 * bound or else by a permutation test of the whole search. Folds then measure how far the subgroups fall on new rows.
 */
export async function discoverSubgroups(
  request: DiscoveryRequest,
  settings: ValidationSettings,
  runOptions: RunOptions,
): Promise<Discovery[]> {
  const outcomeCount = request.outcomes.length;
  const alpha = (request.levelFactor * BONFERRONI_ALPHA) / outcomeCount;
  const discoveries: Discovery[] = [];
  const outcomeRun: RunOptions = {
    ...runOptions,
    onProgress: () =>
      runOptions.onProgress?.({ stage: 'Finding subgroups', done: discoveries.length, total: outcomeCount }),
  };
  for await (const { problem, sample, rows, subgroups } of searchOutcomes(request, alpha, outcomeRun)) {
    const { table } = problem;
    let isKept = subgroups.length > 0;
    if (isKept && request.isTested && computeLogAdjustedP(problem, rows, subgroups[0]) > Math.log(alpha)) {
      // Once one outcome has beaten chance, the data are not noise, and the others need not share the level.
      const testCount = discoveries.some((discovery) => discovery.subgroups.length > 0) ? 1 : outcomeCount;
      const { isFeasible: _, ...testedProblem } = problem;
      const level = { alpha: (request.levelFactor * PERMUTATION_ALPHA) / testCount, seed: settings.seed };
      isKept = settings.validate && (await beatsPermutations(permutationJob, testedProblem, level, outcomeRun));
    }
    const strata = request.outcomes[0].positiveCount === undefined ? undefined : problem.outcomes;
    const plan = { sample, strata, affordableFoldCount: FOLD_BUDGET / (outcomeCount * table.bins.length) };
    const folds = isKept
      ? await crossValidate(plan, settings, outcomeRun, ({ trainingRows, heldOutRows }) =>
          findSubgroupList(problem, trainingRows, subgroups.length, alpha).map((selectors) => ({
            training: observeSubgroup(problem, trainingRows, selectors),
            heldOut: observeSubgroup(problem, heldOutRows, selectors),
          })),
        )
      : [];
    const priorWeight = fitPriorWeight(folds.flat());
    const kept = isKept && priorWeight < Infinity ? subgroups : [];
    discoveries.push({
      subgroups: kept.map((selectors) => createConditions(table, selectors)),
      priorWeight,
      sampleSize: table.rowCount,
    });
    await reportProgress(runOptions, 'Finding subgroups', discoveries.length, outcomeCount);
  }
  return discoveries;
}
