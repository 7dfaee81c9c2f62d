import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { LimitError } from '../../core/errors.js';
import { reportProgress } from '../../core/run.js';
import { compareText } from '../../core/text.js';
import { TopKTracker } from '../../core/top-k-tracker.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { joinClassClauses } from '../class-notes.js';
import type { OneVsRestSplit } from './axes.js';
import { listBoxesAtLowestSupport } from './box-search.js';
import { type Boxes, reorderBoxes } from './boxes.js';
import { limitClasses } from './class-budget.js';
import { resolveCountLimits } from './count-limits.js';
import { type BoxSpace, createBoxSpace } from './problem.js';
import { createPruningPredicate } from './pruning-predicate.js';
import { createTimeLimitNote, IntervalRuleSetBuilder } from './rule-set-builder.js';
import { iterateClasses, type SearchRequest } from './search-request.js';
import { findTopBoxes } from './top-boxes.js';
import { WORK_PER_SECOND, type WorkBudget } from './work-budget.js';

interface ClassListing {
  space: BoxSpace;
  modalities: number;
  boxes: Boxes;
  /** Undefined for the best boxes by WRAcc, which are not a complete listing. */
  supportPercent?: number;
}

/** The work budget for each number of modalities, over all classes. */
const WORK_PER_ATTEMPT = 0.6 * WORK_PER_SECOND;
/** Every class encodes the table anew. Up to this many are always listed, and more within a budget of cells. */
const MIN_LISTED_CLASS_COUNT = 10;
const CLASS_BUDGET_CELLS = 1e7;
/** With more attributes, no attempt completes a listing. */
const MAX_ATTRIBUTE_COUNT = 1000;
const MAX_RULE_COUNT = 40_000;
/** A listing with this many rules, or a support this low, is accepted without trying fewer modalities. */
const SUFFICIENT_RULE_COUNT = 300;
const SUFFICIENT_SUPPORT_PERCENT = 10;
const MAX_ROWS_FOR_ALL_VALUES = 500;
const MAX_FP_RATE = '10%';
const MIN_SUPPORT = '1%';
/** The search for a class that has no listing. */
const FALLBACK_RULE_COUNT = 5;
const FALLBACK_MODALITIES = 32;

/** Returns the best boxes with a positive WRAcc that a short search finds, at any false-positive rate. */
async function findFallbackBoxes(
  request: SearchRequest,
  split: OneVsRestSplit,
  budget: WorkBudget,
): Promise<ClassListing> {
  const { modalities = FALLBACK_MODALITIES, classCodes, pruning, maxRules, runOptions } = request;
  const limits = resolveCountLimits(split, { minSupport: MIN_SUPPORT });
  const space = createBoxSpace(split, modalities, limits.minTp);
  const computeKey = (tp: number, fp: number) => tp * split.negativeCount - fp * split.positiveCount;
  const meetsThresholds = createPruningPredicate(split, pruning);
  const objective = {
    tracker: new TopKTracker(FALLBACK_RULE_COUNT),
    limits,
    computeKey,
    predicate: (tp: number, fp: number) => computeKey(tp, fp) > 0 && meetsThresholds?.(tp, fp) !== false,
    applyFilters: async (boxes: Boxes) => boxes,
  };
  const attemptBudget = budget.createChild((2 * WORK_PER_ATTEMPT) / classCodes.length);
  const { boxes } = await findTopBoxes(space, objective, maxRules, attemptBudget, runOptions);
  return { space, modalities, boxes };
}

/** Tries decreasing numbers of modalities. Returns the first sufficient listing, or else the largest. */
async function chooseListing(request: SearchRequest, split: OneVsRestSplit, budget: WorkBudget): Promise<ClassListing> {
  const autoModalities =
    split.positiveCount + split.negativeCount > MAX_ROWS_FOR_ALL_VALUES ? [10, 5, 3] : [Infinity, 10, 5, 3];
  const limits = {
    ...resolveCountLimits(split, { minSupport: MIN_SUPPORT, maxFpRate: MAX_FP_RATE }),
    predicate: createPruningPredicate(split, request.pruning),
  };
  const classCount = request.classCodes.length;
  const maxBoxCount = Math.min(MAX_RULE_COUNT, request.maxRules) / classCount;
  const listings: ClassListing[] = [];
  for (const modalities of request.modalities === undefined ? autoModalities : [request.modalities]) {
    await reportProgress(request.runOptions, 'Searching', 0, 0);
    const space = createBoxSpace(split, modalities, limits.minTp);
    const attemptBudget = budget.createChild(WORK_PER_ATTEMPT / classCount);
    const result = await listBoxesAtLowestSupport(space, limits, maxBoxCount, attemptBudget, request.runOptions);
    const listing = { space, modalities, ...result };
    if (result.supportPercent <= SUFFICIENT_SUPPORT_PERCENT) return listing;
    if (modalities < Infinity && listing.boxes.size >= SUFFICIENT_RULE_COUNT) return listing;
    listings.push(listing);
  }
  return listings.reduce((largest, listing) => (listing.boxes.size > largest.boxes.size ? listing : largest));
}

/** Returns `request` with the classes that the work budget covers. Throws LimitError if it covers none. */
function fitToBudget(request: SearchRequest): SearchRequest {
  const { attributes, n } = request;
  if (attributes.length > MAX_ATTRIBUTE_COUNT) {
    throw new LimitError(
      'no-support-fits',
      'The automatic thresholds of interval rules take at most {max} columns; got {count}. Exclude some with {@ignoreColumns}.',
      { max: MAX_ATTRIBUTE_COUNT, count: attributes.length },
    );
  }
  const maxClassCount = Math.max(MIN_LISTED_CLASS_COUNT, CLASS_BUDGET_CELLS / (n * attributes.length));
  return limitClasses(request, maxClassCount, 'listed rules');
}

/** Mines a large rule set for a study or a selection: every relevant rule within thresholds chosen for each class. */
export async function mineWithAutoThresholds(fullRequest: SearchRequest): Promise<RuleSet> {
  const request = fitToBudget(fullRequest);
  const builder = new IntervalRuleSetBuilder(request);
  const clauses: Diagnostic[] = [];
  let isTimedOut = false;
  for (const { split, budget } of iterateClasses(request, request.budget)) {
    // The work of a search depends on the order of its attributes, so the thresholds are chosen in name order.
    const sortedSplit = { ...split, attributes: split.attributes.toSorted((a, b) => compareText(a.name, b.name)) };
    let listing = await chooseListing(request, sortedSplit, budget);
    if (listing.boxes.size === 0) listing = await findFallbackBoxes(request, sortedSplit, budget);
    const { modalities, supportPercent } = listing;
    const space = createBoxSpace(split, modalities, resolveCountLimits(split, { minSupport: MIN_SUPPORT }).minTp);
    await builder.addClass(space, reorderBoxes(listing.boxes, listing.space, space));
    const { label } = split;
    if (supportPercent !== undefined) {
      const template = space.isReduced
        ? '{label} from support {supportPercent}% with {modalities|modality|modalities}'
        : '{label} from support {supportPercent}% with all values';
      clauses.push(
        createDiagnostic('class-thresholds', template, {
          label,
          supportPercent,
          ...(space.isReduced && { modalities }),
        }),
      );
    } else {
      const template = '{label} had none within the work budget, so it has the best found by WRAcc';
      clauses.push(createDiagnostic('class-fallback', template, { label }));
    }
    isTimedOut ||= budget.isPastDeadline;
  }
  const note = createDiagnostic(
    'auto-interval-thresholds',
    'Took every relevant rule with at most {maxFpRate} false positives: {classes}.',
    {
      maxFpRate: { literal: MAX_FP_RATE },
      classes: joinClassClauses(clauses),
    },
  );
  const notes = isTimedOut ? [note, createTimeLimitNote(request)] : [note];
  return builder.build({
    complete: request.info.complete && !isTimedOut,
    notes,
    thresholds: { maxFpRate: MAX_FP_RATE },
  });
}
