import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { LimitError } from '../../core/errors.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { BoxSearch, listAllBoxes, listBoxesAtLowestSupport } from './box-search.js';
import { filterBoxes } from './boxes.js';
import { computeMinTpByFp, resolveCountLimits } from './count-limits.js';
import { createBoxSpace } from './problem.js';
import { createTimeLimitNote, IntervalRuleSetBuilder } from './rule-set-builder.js';
import { iterateClasses, type SearchRequest } from './search-request.js';
import { WORK_PER_SECOND } from './work-budget.js';

/** The work spent, over all classes, to find a support that a limit error can suggest. */
const SUGGESTION_WORK = WORK_PER_SECOND;

const NO_RULES_NOTE = createDiagnostic(
  'no-interval-rules',
  'No rule meets the thresholds. Lower the support or allow more false positives, or omit both to get the best rules.',
);
const COUNT_TIMEOUT_NOTE = createDiagnostic(
  'closed-count-incomplete',
  'Partial result: the time limit stopped the count of closed rules, so it is too low.',
);

/** Creates the error for thresholds that yield more than `maxRules` rules. It suggests a support that fits. */
async function createRuleLimitError(request: SearchRequest, modalities: number): Promise<LimitError> {
  const { maxRules, thresholds, runOptions } = request;
  const classCount = request.classCodes.length;
  let supportPercent = 0;
  for (const { split, budget } of iterateClasses(request, request.budget)) {
    const limits = resolveCountLimits(split, thresholds);
    const space = createBoxSpace(split, modalities, limits.minTp);
    const probeBudget = budget.createChild(SUGGESTION_WORK / classCount);
    const listing = await listBoxesAtLowestSupport(space, limits, maxRules / classCount, probeBudget, runOptions);
    supportPercent = Math.max(supportPercent, listing.supportPercent);
  }
  let advice = createDiagnostic('top-advice', '{@top=20}');
  if ((thresholds.maxFpRate ?? thresholds.maxFpCount) === undefined) {
    advice = createDiagnostic('fp-rate-advice', '{advice}, or set {@maxFpRate=10%}', { advice });
  }
  if (modalities > 5) advice = createDiagnostic('modalities-advice', '{advice}, or lower {@modalities}', { advice });
  return new LimitError(
    'max-interval-rules-exceeded',
    maxRules >= classCount
      ? 'These thresholds give more than {maxRules|relevant rule}, which is the limit ({@maxRules}). {@minSupport=$support} would fit. Or request the best with {advice}.'
      : 'These thresholds give more than {maxRules|relevant rule}, which is the limit ({@maxRules}). Request the best with {advice}.',
    { maxRules, support: { literal: `${supportPercent}%` }, advice },
  );
}

/** Mines every relevant rule within the thresholds. `countClosed` also counts the closed and the accurate rules. */
export async function mineAllRules(request: SearchRequest, { countClosed = false } = {}): Promise<RuleSet> {
  const { modalities = Infinity, maxRules, timeLimit, pruning, runOptions } = request;
  const builder = new IntervalRuleSetBuilder(request);
  const ruleCounts = { closed: 0, accurate: 0, relevant: 0 };
  const timeLimitNote = createTimeLimitNote(request);
  const ruleLimitNote = createDiagnostic(
    'max-rules-reached',
    'Partial result: the search stopped at the limit of {maxRules|rule} ({@maxRules}).',
    { maxRules },
  );
  const partialNotes = new Set<Diagnostic>();
  let remainingClassCount = request.classCodes.length;
  for (const { split, budget } of iterateClasses(request, request.budget)) {
    const limits = resolveCountLimits(split, request.thresholds);
    const space = createBoxSpace(split, modalities, limits.minTp);
    const predicate =
      pruning.where === undefined || countClosed
        ? undefined
        : (await import('./pruning-predicate.js')).createPruningPredicate(split, pruning);
    const query = { problem: space.problem, minTpByFp: computeMinTpByFp(split, limits, predicate) };
    // With a time limit the result may be partial, so `maxRules` is divided to give every class some rules.
    const maxBoxCount = Math.floor((maxRules - builder.size) / (timeLimit === undefined ? 1 : remainingClassCount--));
    const listing = await (timeLimit === undefined
      ? listAllBoxes(query, maxBoxCount, budget, runOptions)
      : new BoxSearch(query, runOptions).listBoxes(budget, maxBoxCount));
    if (!listing) throw await createRuleLimitError(request, modalities);
    let { boxes } = listing;
    if (boxes.size > maxBoxCount) {
      boxes = filterBoxes(space.problem.layout, boxes, (_tp, _fp, index) => index < maxBoxCount);
      partialNotes.add(ruleLimitNote);
    } else if (!listing.isComplete) partialNotes.add(timeLimitNote);
    if (countClosed) {
      const search = new BoxSearch({ ...query, countsClosed: true }, runOptions);
      while (search.canContinue(budget)) await search.runRound(budget);
      ruleCounts.closed += search.closedCount;
      ruleCounts.accurate += search.accurateCount;
      ruleCounts.relevant += boxes.size;
      if (!search.isFinished) partialNotes.add(COUNT_TIMEOUT_NOTE);
    }
    await builder.addClass(space, boxes);
  }
  const complete = partialNotes.size === 0;
  const notes = [...partialNotes];
  if (countClosed) {
    const template = 'Closed rules: {closed}. Accurate: {accurate}. Relevant: {relevant}.';
    notes.push(createDiagnostic('closed-rule-counts', template, ruleCounts));
  }
  if (complete && builder.size === 0) notes.push(NO_RULES_NOTE);
  return builder.build({ complete, notes, thresholds: { modalities }, ...(countClosed && { ruleCounts }) });
}
