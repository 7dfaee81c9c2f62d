import { createDiagnostic } from '../../core/diagnostics.js';
import { LimitError } from '../../core/errors.js';
import { TopKTracker } from '../../core/top-k-tracker.js';
import { findMeasure } from '../../measures/catalogue.js';
import { createCells, type Measure } from '../../measures/measure.js';
import type { MeasureRef } from '../../measures/options.js';
import { computeRankKey } from '../../measures/score.js';
import { addExtras } from '../../rules/extras.js';
import { findTopRules } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { DEFAULT_RANKING_MEASURE } from '../../selection/options.js';
import { runSelection } from '../../selection/pipeline.js';
import { type Boxes, filterBoxes } from './boxes.js';
import { resolveCountLimits } from './count-limits.js';
import { mineAllRules } from './mine-all-rules.js';
import { type BoxSpace, createBoxSpace } from './problem.js';
import { createCountScorer, createPruningPredicate, isCorrectionGlobal } from './pruning-predicate.js';
import { createTimeLimitNote, IntervalRuleSetBuilder } from './rule-set-builder.js';
import { hasRuleFilters, iterateClasses, type SearchRequest } from './search-request.js';
import { findTopBoxes } from './top-boxes.js';
import { WORK_PER_SECOND } from './work-budget.js';

interface Attempt {
  modalities: number;
  maxWork: number;
}

/** Without `modalities` or `timeLimit`, these run in order until one finishes within its `maxWork`. */
const AUTO_ATTEMPTS: Attempt[] = [
  { modalities: Infinity, maxWork: 10 * WORK_PER_SECOND },
  { modalities: 32, maxWork: 10 * WORK_PER_SECOND },
  { modalities: 10, maxWork: 10 * WORK_PER_SECOND },
  { modalities: 5, maxWork: 20 * WORK_PER_SECOND },
  { modalities: 3, maxWork: Infinity },
];
const DEFAULT_MIN_SUPPORT = '5%';
/** By these measures, a rule outranks every rule that it makes redundant. */
const GENERALITY_FAVOURING_MEASURES = ['leverage', 'wracc'];

/** Whether a rule on a single row can outrank one that covers half of its class with one counter-example. */
function favoursRareRules(measure: Measure): boolean {
  const rareKey = computeRankKey(measure, createCells(1000, 1, 400, 1));
  return !(rareKey < computeRankKey(measure, createCells(1000, 201, 400, 200)));
}

/** Returns the boxes whose rules pass the per-rule filters of `request`. */
async function applyRuleFilters(request: SearchRequest, space: BoxSpace, boxes: Boxes): Promise<Boxes> {
  const { itemFilters, pruning, runOptions } = request;
  if (boxes.size === 0 || !(hasRuleFilters(request) || pruning.alpha !== undefined)) return boxes;
  const builder = new IntervalRuleSetBuilder(request);
  const { sortedBoxes, ruleIndexes } = await builder.addClass(space, boxes);
  const rules = addExtras(builder.build(), { ruleIndex: Float64Array.from(ruleIndexes.keys()) });
  const selectedIndexes = new Set((await runSelection(rules, { itemFilters, pruning }, runOptions)).extras.ruleIndex);
  return filterBoxes(space.problem.layout, sortedBoxes, (_tp, _fp, box) => selectedIndexes.has(ruleIndexes[box]));
}

/** Returns a superset of the top `k` rules, or undefined when the search exceeds `maxWork`. */
async function runAttempt(
  request: SearchRequest,
  measure: Measure,
  k: number,
  { modalities, maxWork }: Attempt,
): Promise<RuleSet | undefined> {
  const { maxRules, runOptions } = request;
  const tracker = new TopKTracker(k);
  const builder = new IntervalRuleSetBuilder(request);
  let complete = true;
  for (const { split, budget } of iterateClasses(request, request.budget.createChild(maxWork))) {
    const limits = resolveCountLimits(split, request.thresholds);
    const space = createBoxSpace(split, modalities, limits.minTp);
    const objective = {
      tracker,
      limits,
      computeKey: createCountScorer(split, (cells) => computeRankKey(measure, cells)),
      predicate: createPruningPredicate(split, request.pruning),
      applyFilters: (boxes: Boxes) => applyRuleFilters(request, space, boxes),
    };
    const { boxes, isComplete } = await findTopBoxes(space, objective, maxRules, budget, runOptions);
    if (boxes.size > maxRules) {
      throw new LimitError(
        'too-many-tied-rules',
        'The best rules and their ties are more than {maxRules|rule}, which is the limit ({@maxRules}). Lower {@top} or set {@modalities}.',
        { maxRules },
      );
    }
    if (!isComplete && maxWork < Infinity) return undefined;
    complete &&= isComplete;
    await builder.addClass(space, boxes);
  }
  const notes = complete ? [] : [createTimeLimitNote(request)];
  if (builder.isReduced && request.modalities === undefined) {
    notes.push(
      createDiagnostic(
        'top-modalities-reduced',
        'Reduced each attribute to {modalities} modalities, since a search of all values exceeds the work budget. The ranking is exact for these. {@modalities=all} searches every value.',
        { modalities },
      ),
    );
  }
  return builder.build({ complete, notes, thresholds: { modalities } });
}

/** Returns a superset of the top `k` rules, with the highest number of modalities that is within the work budget. */
async function searchTopRules(request: SearchRequest, measure: Measure, k: number): Promise<RuleSet> {
  const { modalities, timeLimit } = request;
  const attempts =
    (modalities ?? timeLimit) === undefined
      ? AUTO_ATTEMPTS
      : [{ modalities: modalities ?? Infinity, maxWork: Infinity }];
  for (let index = 0; ; index++) {
    const rules = await runAttempt(request, measure, k, attempts[index]);
    if (rules) return rules;
  }
}

/** Returns a prefix of the unpruned ranking that is long enough for `top` of its rules to pass the selection. */
async function searchSufficientRankingPrefix(request: SearchRequest, measure: Measure, top: number): Promise<RuleSet> {
  const { itemFilters, pruning, runOptions } = request;
  for (let k = 4 * top; ; k *= 8) {
    const rules = await searchTopRules({ ...request, pruning: {} }, measure, k);
    const prefix = rules.take(findTopRules(rules, measure, k));
    const selectedRules = await runSelection(prefix, { itemFilters, pruning }, runOptions);
    if (selectedRules.size >= top || prefix.size < k || !rules.info.complete) return prefix;
  }
}

/** Returns a superset of the `top` best rules, by the measure `by`, that pass the selection. */
export async function mineTopIntervalRules(
  request: SearchRequest,
  top: number,
  by: MeasureRef = DEFAULT_RANKING_MEASURE,
): Promise<RuleSet> {
  const { thresholds, pruning } = request;
  const measure = findMeasure(by);
  const canPrune =
    measure.monotone &&
    !isCorrectionGlobal(pruning) &&
    !(pruning.nonRedundant && !GENERALITY_FAVOURING_MEASURES.includes(measure.id));
  const needsMinSupport =
    (thresholds.minSupport ?? thresholds.minCount) === undefined && (!canPrune || favoursRareRules(measure));
  const boundedRequest: SearchRequest = needsMinSupport
    ? { ...request, thresholds: { ...thresholds, minSupport: DEFAULT_MIN_SUPPORT } }
    : request;
  const searchRules = pruning.nonRedundant ? searchSufficientRankingPrefix : searchTopRules;
  const rules = await (canPrune ? searchRules(boundedRequest, measure, top) : mineAllRules(boundedRequest));
  if (!needsMinSupport) return rules;
  const note = createDiagnostic(
    'top-default-support',
    canPrune
      ? 'Ranked the rules that cover at least {support} of their class, since the best by {measure} could cover a single row. {@minSupport} changes this.'
      : 'Ranked the rules that cover at least {support} of their class, since this selection needs every rule. {@minSupport} changes this.',
    { support: { literal: DEFAULT_MIN_SUPPORT }, measure: { literal: measure.id } },
  );
  return rules.mergeInfo({ notes: [note] });
}
