// Repeats the listing of `analyze` in each fold, within a work budget, to find the measure that holds up.

import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { RulescopeError } from '../core/errors.js';
import { formatPercent } from '../core/text.js';
import { gatherValues } from '../core/typed-arrays.js';
import { type Dataset, takeSample } from '../data/dataset.js';
import { countCells, getTotalWeight } from '../data/weights.js';
import type { Measure } from '../measures/measure.js';
import type { RuleSet } from '../rules/rule-set.js';
import { countBestRules, recommendMeasure } from '../summary/measure-validation.js';
import type { MeasureRecommendation } from '../summary/recommendations.js';
import { crossValidate } from '../validation/cross-validation.js';
import { dropUnlabelledRows } from '../validation/holdout-split.js';
import { computeRowKeys, drawSample } from '../validation/row-keys.js';
import { findRules, type SearchSettings } from './find-rules.js';
import type { StageSettings } from './settings.js';
import { getTrainingData } from './summary.js';

/** The folds read a sample of about this many cells or item occurrences, but at least `MIN_SAMPLE_ROWS` rows. */
const SAMPLE_CELLS = 60_000;
const MIN_SAMPLE_ROWS = 5000;
/** Above this many association rules, the folds raise the support to that of this many. */
const MAX_FOLD_RULES = 10_000;
/** A lower minimum count is not scaled down with the sample, so that the folds' rarest rules are as unreliable. */
const MAX_UNSCALED_COUNT = 30;
/** The work budget of all folds together, in cells. */
const FOLD_BUDGET = 200_000;
const CELLS_PER_RULE = 5;
/** The interval miner spends this many times as long on a cell. */
const INTERVAL_CELL_COST = 30;
/** The minimum count of `MAX_FOLD_RULES` rules is exact up to this value. */
const MAX_HISTOGRAM_COUNT = 2 ** 24;

/** Returns the lowest count that at most `MAX_FOLD_RULES` of the rules reach, or 0 if that is all of them. */
function findAffordableCount({ nab, n, size }: RuleSet): number {
  if (size <= MAX_FOLD_RULES) return 0;
  const step = Math.ceil((n + 1) / MAX_HISTOGRAM_COUNT);
  const histogram = new Int32Array(Math.floor(n / step) + 1);
  for (let rule = 0; rule < size; rule++) histogram[(nab[rule] / step) | 0]++;
  let bin = histogram.findLastIndex((count) => count > 0);
  for (let ruleCount = histogram[bin]; bin > 0 && ruleCount + histogram[bin - 1] <= MAX_FOLD_RULES;) {
    ruleCount += histogram[--bin];
  }
  return bin * step;
}

/** Returns the minimum count, on the scale of the whole data, at which association rules are mined in a sample. */
function resolveFoldMinCount(listing: RuleSet, sampleFraction: number): number {
  const listedCount = Number(listing.info.thresholds?.minCount);
  const unscaledCount = Math.min(listedCount, MAX_UNSCALED_COUNT) / sampleFraction;
  return Math.max(listedCount, unscaledCount, findAffordableCount(listing));
}

/** Returns `search` for `fraction` of the rows. `minCount`, if given, replaces its support. */
function scaleSearch(search: SearchSettings, fraction: number, minCount?: number): SearchSettings {
  const scaleCount = (count: number | undefined, min: number) =>
    count === undefined ? undefined : Math.max(min, Math.round(count * fraction));
  return {
    ...search,
    holdout: undefined,
    countClosed: undefined,
    minSupport: minCount === undefined ? search.minSupport : undefined,
    minCount: scaleCount(minCount ?? search.minCount, 1),
    maxFpCount: scaleCount(search.maxFpCount, 0),
  };
}

/** Returns the class of each of `rows`, if `listing` has class rules. */
function listStrata(data: Dataset, { info }: RuleSet, rows: Int32Array): ArrayLike<number> | undefined {
  const column = data.kind === 'table' ? data.columns.find(({ name }) => name === info.target) : undefined;
  if (!column || info.numericTarget) return undefined;
  return column.kind === 'categorical' ? gatherValues(column.codes, rows) : gatherValues(column.values, rows);
}

/** Returns the held-out figures of `measures`. `listing` is the result of `findRules` on `allData` with these settings. */
export async function validateMeasures(
  allData: Dataset,
  listing: RuleSet,
  measures: readonly Measure[],
  search: SearchSettings,
  stages: StageSettings,
): Promise<MeasureRecommendation & { notes: Note[] }> {
  const { kind, target, numericTarget, thresholds } = listing.info;
  const trainingData = getTrainingData(allData, search, stages);
  const { data } = dropUnlabelledRows(trainingData, numericTarget ? undefined : target);
  const [rowCount, cellCount] = [getTotalWeight(data), countCells(data)];
  const rate = Math.max(SAMPLE_CELLS / cellCount, MIN_SAMPLE_ROWS / rowCount);
  const sample = drawSample(computeRowKeys(data, stages.validation.seed), () => rate);
  const sampleFraction = sample.rows.length / rowCount;

  const { pruning, cover, ranking } = stages.selection;
  const reusesSupport = kind === 'association' && thresholds?.minCount !== undefined && ranking?.top === undefined;
  const minCount = reusesSupport ? resolveFoldMinCount(listing, sampleFraction) : undefined;
  // A selection hides how many rules were mined.
  const minedCount = pruning || cover || ranking?.top ? MAX_FOLD_RULES : Math.min(listing.size, MAX_FOLD_RULES);
  const foldCost =
    cellCount * sampleFraction * (kind === 'interval' ? INTERVAL_CELL_COST : 1) + CELLS_PER_RULE * minedCount;
  const plan = { sample, strata: listStrata(data, listing, sample.rows), affordableFoldCount: FOLD_BUDGET / foldCost };
  const foldStages = {
    ...stages,
    holdout: undefined,
    selection: { ...stages.selection, holdoutTests: undefined, why: undefined },
  };
  const folds = await crossValidate(plan, stages.validation, stages.run, async ({ trainingRows, heldOutRows }) => {
    const [training, heldOut] = [trainingRows, heldOutRows].map((rows) =>
      takeSample(data, gatherValues(sample.rows, rows)),
    );
    const foldSearch = scaleSearch(search, training.size / rowCount, minCount);
    if (numericTarget) foldSearch.targetType = 'numeric';
    const rules = await findRules(training, foldSearch, foldStages).catch((error) => {
      // A fold may lack a class or an item that the options name, or exceed a limit that the whole data just met.
      if (!(error instanceof RulescopeError)) throw error;
    });
    return rules?.size ? [await countBestRules(rules, measures, heldOut, stages.run)] : [];
  });

  const notes: Note[] = [];
  if (folds.flat().length === 0) {
    notes.push(
      createDiagnostic('measures-not-validated', 'No fold gave any rules, so the measures were not validated.'),
    );
  } else if (minCount !== undefined && minCount > Number(thresholds?.minCount)) {
    const template = 'The measures were validated on {sampleSize|row}, at a support raised to {support}.';
    const support = { literal: formatPercent(minCount / rowCount) };
    notes.push(createDiagnostic('measure-validation-support', template, { sampleSize: sample.rows.length, support }));
  } else if (sampleFraction < 1) {
    const template = 'The measures were validated on a seeded sample of {sampleSize|row}.';
    notes.push(createDiagnostic('measure-validation-sampled', template, { sampleSize: sample.rows.length }));
  }
  return { ...recommendMeasure(measures, folds.flat()), notes };
}
