import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { countCells, getTotalWeight } from '../../data/weights.js';
import { concatRuleSets } from '../../rules/concat.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { joinClassClauses } from '../class-notes.js';
import {
  cacheProbedItemsets,
  chooseAutoThresholds,
  describeThresholds,
  getAutoTargetSize,
  mineWithoutConstantItems,
  reportAutoThresholds,
  type ThresholdChoice,
} from './auto-thresholds.js';
import { createRuleLimitError, getAutoMinCountFloor, getMaxRules, resolveMinCount } from './min-count.js';
import { type AssociationSettings, RuleSearch } from './rule-search.js';

/** Each class is indexed and probed anew. Up to this many always are, and more within a budget of item occurrences. */
const MIN_SEPARATE_CLASS_COUNT = 30;
const CLASS_BUDGET = 3e7;
/** The probes of one class cost at least as much as indexing this many occurrences. */
const MIN_CLASS_COST = 200_000;

/** Returns every rule with `nab >= minCount`. Throws LimitError, and never truncates, past `maxRules`. */
export async function mineRulesAtCount(search: RuleSearch, minCount: number): Promise<RuleSet> {
  const rules = await search.findRules(minCount, getMaxRules(search.settings));
  if (!rules) throw await createRuleLimitError(search, search.probeRuleCounts, minCount, 'rule');
  if (rules.size > 0) return rules;
  const { explainEmptyResult } = await import('./explain-empty-result.js');
  return rules.mergeInfo({ notes: [await explainEmptyResult(search, minCount)] });
}

function filterByMinCount(rules: RuleSet, minCount: number): RuleSet {
  const thresholds = { ...rules.info.thresholds, minCount };
  return rules.filter((rule) => rules.nab[rule] >= minCount).mergeInfo({ thresholds });
}

/** Chooses the thresholds of `search`, and returns them with their rules, if there are any. */
async function chooseRules(search: RuleSearch, partCount = 1): Promise<{ choice: ThresholdChoice; rules?: RuleSet }> {
  const probedRules = new Map<RuleSearch, RuleSet>();
  const createProbe = (probedSearch: RuleSearch) => async (minCount: number, budget: number, workFactor: number) => {
    const rules = await probedSearch.findRules(minCount, budget, workFactor);
    if (rules) probedRules.set(probedSearch, rules);
    return rules?.nab;
  };
  await cacheProbedItemsets(search, partCount);
  const choice = await chooseAutoThresholds(search, createProbe, partCount);
  // The last successful probe returned a superset of the result.
  const rules = probedRules.get(choice.search);
  return { choice, rules: rules && choice.size > 0 ? filterByMinCount(rules, choice.minCount) : undefined };
}

/** Mines each of `classItems` at its own thresholds, so that a frequent class cannot use the budget of a rare one. */
async function mineEachClass(search: RuleSearch, classItems: readonly number[]): Promise<RuleSet | undefined> {
  const { transactions, settings } = search;
  const ruleSets: RuleSet[] = [];
  const clauses: Diagnostic[] = [];
  let minCount = Infinity;
  // The rarest classes come first, so that a truncated note has the lowest thresholds.
  for (const item of classItems.toReversed()) {
    const { choice, rules } = await chooseRules(search.selectConsequent(item), classItems.length);
    const label = conditionText(transactions.conditions[item]);
    if (rules) {
      ruleSets.push(rules);
      minCount = Math.min(minCount, choice.minCount);
    }
    const template = rules ? '{threshold} for {label}' : 'no rule for {label} at {threshold}';
    clauses.push(createDiagnostic('class-thresholds', template, { label, threshold: describeThresholds(choice) }));
  }
  if (ruleSets.length === 0) return undefined;
  const note = createDiagnostic(
    'auto-class-min-counts',
    'No support was given. Chose one for each class, aiming at {size|rule} in all: {classes}.',
    { size: getAutoTargetSize(settings), classes: joinClassClauses(clauses) },
  );
  return concatRuleSets(ruleSets.reverse(), search.createInfo(minCount)).mergeInfo({ notes: [note] });
}

async function mineWithAutoThresholds(
  transactions: Transactions,
  settings: AssociationSettings,
  excludedItems?: readonly number[],
): Promise<RuleSet> {
  const floorCount = getAutoMinCountFloor(getTotalWeight(transactions));
  const search = new RuleSearch(transactions, settings, floorCount, { excludedItems });
  const { choice, rules } = await chooseRules(search);
  const classItems = settings.target === undefined ? [] : search.listConsequentItems().map(({ item }) => item);
  const hasEveryRule = choice.minCount === floorCount && choice.maxLength === undefined;
  const needsClassThresholds = classItems.length > 1 && !hasEveryRule;
  const maxClassCount = Math.max(MIN_SEPARATE_CLASS_COUNT, CLASS_BUDGET / (MIN_CLASS_COST + countCells(transactions)));
  const isAffordable = classItems.length <= maxClassCount;
  const classRules = needsClassThresholds && isAffordable ? await mineEachClass(search, classItems) : undefined;
  if (classRules) return classRules;
  const notes = [reportAutoThresholds(choice, 'rule')];
  if (needsClassThresholds && !isAffordable) {
    const template =
      'All {count|class|classes} share this support, since one for each exceeds the work budget. {@positive} mines one class.';
    notes.push(createDiagnostic('shared-class-threshold', template, { count: classItems.length }));
  }
  return (rules ?? (await mineRulesAtCount(search, choice.minCount))).mergeInfo({ notes });
}

/** Returns every rule within the thresholds. If `settings` specify no support, one is chosen from the data. */
export async function mineRules(transactions: Transactions, settings: AssociationSettings): Promise<RuleSet> {
  const requestedCount = resolveMinCount(settings, getTotalWeight(transactions));
  if (requestedCount !== undefined) {
    return mineRulesAtCount(new RuleSearch(transactions, settings, requestedCount), requestedCount);
  }
  const mine = (excludedItems?: readonly number[]) => mineWithAutoThresholds(transactions, settings, excludedItems);
  const reduced = await mineWithoutConstantItems(transactions, settings, mine);
  return reduced?.result.size ? reduced.result.mergeInfo({ notes: [reduced.note] }) : mine();
}
