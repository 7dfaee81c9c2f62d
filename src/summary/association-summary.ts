import { createDiagnostic, type Diagnostic, publishNotes } from '../core/diagnostics.js';
import type { RunOptions } from '../core/run.js';
import { countRules } from '../coverage/count-rules.js';
import { createRowFinder } from '../coverage/item-bitsets.js';
import { type Condition, conditionText, getConditionColumn } from '../data/condition.js';
import { type Dataset, type Transactions, takeSample } from '../data/dataset.js';
import { countCells, getTotalWeight } from '../data/weights.js';
import { mineCandidates } from '../mining/association/candidates.js';
import { resolveMinCount } from '../mining/association/min-count.js';
import type { AssociationSettings } from '../mining/association/rule-search.js';
import { type RuleSet, RuleSetBuilder } from '../rules/rule-set.js';
import { computeLogRuleCount } from '../selection/search-space.js';
import { createRepetitionTest } from '../selection/short-list.js';
import { crossValidate } from '../validation/cross-validation.js';
import { computeRowKeys, countDrawableRows, drawSample, keepOneRowPerId } from '../validation/row-keys.js';
import { fitPriorWeight } from '../validation/shrinkage.js';
import { addConfidenceEstimates, observeRule } from './estimates.js';
import { createRestatementNotes, findRestatements, type Restatement } from './restatements.js';
import { holdsOutside } from './row-overlap.js';
import { type Candidate, selectSummaryRules } from './rule-selection.js';
import { createValidationNotes, getLevelFactor, type SummarySettings } from './settings.js';
import { createLevelTest } from './taxonomy-level.js';

/** The search reads a sample of about this many item occurrences, but at least `MIN_SAMPLE_ROWS` rows. */
const SAMPLE_OCCURRENCES = 250_000;
const MIN_SAMPLE_ROWS = 20_000;
/** The folds divide a part of that sample, of about this many item occurrences. */
const FOLD_OCCURRENCES = 60_000;
const MIN_FOLD_ROWS = 5000;
/** The work budget of all folds together, in item occurrences. A candidate rule costs as much as two. */
const FOLD_BUDGET = 200_000;
/** The confidence of a rule with fewer examples is too imprecise to act on. */
const MIN_COUNT = 10;
const MIN_SUPPORT = 0.0005;

interface Selection {
  rules: RuleSet;
  candidateCount: number;
  isTooDense: boolean;
  notes: Diagnostic[];
  /** Pairs of table cells that always occur together. */
  equivalences: Restatement[];
}

interface Problem {
  /** The number of rows of the whole data, to which the user's thresholds refer. */
  rowCount: number;
  constraints: AssociationSettings;
  settings: SummarySettings;
  restatements: readonly Restatement[];
}

function toRuleSet(candidates: readonly Candidate[], n: number, target: string | undefined): RuleSet {
  const builder = new RuleSetBuilder();
  for (const { rules, antecedent, consequent, na, nb, nab } of candidates) {
    const addSide = (ids: number[], count: number) =>
      builder.sides.addConditions(
        ids.map((id) => rules.sides.conditions[id]),
        count,
      );
    builder.add(addSide(antecedent, na), addSide(consequent, nb), nab);
  }
  return builder.build(n, { kind: 'association', complete: true, ...publishNotes([]), ...(target && { target }) });
}

/** The whole selection, which each fold repeats: thresholds, search, tests and ranking. */
async function selectRules(transactions: Transactions, problem: Problem, runOptions: RunOptions): Promise<Selection> {
  const { rowCount, constraints, settings } = problem;
  const n = transactions.size;
  const userMinCount = Math.floor(((resolveMinCount(constraints, rowCount) ?? 0) * n) / rowCount);
  const minCount = Math.max(MIN_COUNT, Math.ceil(MIN_SUPPORT * n), userMinCount);
  const { ruleSets, items, isTooDense, notes, getCount } = await mineCandidates(
    transactions,
    constraints,
    minCount,
    runOptions,
  );
  const valueSettings = (transactions.itemValues ?? transactions.rowValues) && settings.value;
  if (valueSettings) {
    const { addRuleValues } = await import('../coverage/rule-values.js');
    for (const [index, rules] of ruleSets.entries())
      ruleSets[index] = await addRuleValues(rules, transactions, runOptions);
  }
  const findRows = createRowFinder(transactions, items);
  const isAtBestLevel = createLevelTest(transactions, items, findRows, minCount);
  const restatedColumns = Map.groupBy(problem.restatements, ({ determinant }) => determinant);
  const restates = (a: Condition, b: Condition): boolean =>
    restatedColumns.get(getConditionColumn(a) ?? '')?.some(({ dependent }) => dependent === getConditionColumn(b)) ??
    false;
  const equivalences: Restatement[] = [];
  const selected = selectSummaryRules(ruleSets, {
    conditionCount: items.length,
    levelFactor: getLevelFactor(settings),
    // A pair is one hypothesis in either direction. A longer itemset is one for each consequent.
    getLogHypothesisCount: (length) => computeLogRuleCount(items.length, length) - (length === 1 ? Math.LN2 : 0),
    getCounts: (antecedent, consequent) => ({
      na: getCount(antecedent),
      nab: getCount([...antecedent, ...consequent]),
    }),
    isRepetition: createRepetitionTest<Candidate>(findRows, (candidate, _, examples) =>
      holdsOutside(candidate, examples, findRows),
    ),
    ranksByValue: valueSettings?.ranks,
    isEligible(candidate) {
      const { rules, index, antecedent, consequent, na, nb, nab } = candidate;
      if (valueSettings && !valueSettings.accepts((rules.extras.value[index] * rowCount) / n)) return false;
      const conditions = [...antecedent, ...consequent].map((id) => transactions.conditions[items[id]]);
      if (constraints.target === undefined) {
        if (conditions.some((a) => conditions.some((b) => restates(a, b)))) return false;
        if (conditions.length === 2 && na === nab && nb === nab && conditions.every(getConditionColumn)) {
          const [determinant, dependent] = conditions.map(conditionText);
          if (determinant < dependent) equivalences.push({ determinant, dependent });
          return false;
        }
      }
      const scale = (count: number): number => Math.round((count * rowCount) / n);
      if (settings.accepts?.({ n: rowCount, na: scale(na), nb: scale(nb), nab: scale(nab) }) === false) return false;
      return isAtBestLevel?.(candidate) ?? true;
    },
  });
  const candidateCount = ruleSets.reduce((count, { size }) => count + size, 0);
  return { rules: toRuleSet(selected, n, constraints.target), candidateCount, isTooDense, notes, equivalences };
}

function describeEmptySummary({ isTooDense }: Selection): Diagnostic {
  return isTooDense
    ? createDiagnostic(
        'summary-too-dense',
        'Too many items occur together to search for a summary. Exclude the items that repeat others with {@ignoreItems} or {@ignoreColumns}.',
      )
    : createDiagnostic('no-significant-rule', 'No rule beats chance, so none is recommended.');
}

/**
 * Returns at most ten association rules that are significant, productive and cover different rows, with the estimates
 * of `addConfidenceEstimates`. `transactions` are the rows of `data` as baskets.
 */
export async function summarizeAssociations(
  data: Dataset,
  transactions: Transactions,
  constraints: AssociationSettings,
  settings: SummarySettings,
  runOptions: RunOptions,
): Promise<RuleSet> {
  const rowCount = getTotalWeight(transactions);
  const rowKeys = keepOneRowPerId(computeRowKeys(data, settings.seed));
  const rowsPerId = rowCount / countDrawableRows(rowKeys);
  const rate = rowsPerId * Math.max(SAMPLE_OCCURRENCES / countCells(transactions), MIN_SAMPLE_ROWS / rowCount);
  const sample = drawSample(rowKeys, () => rate);
  const isSampled = sample.rows.length < rowCount;
  const restatements = data.kind === 'table' ? findRestatements(data.columns, sample.rows) : [];
  const problem = { rowCount, constraints, settings, restatements };
  const searched = isSampled || transactions.weights ? takeSample(transactions, sample.rows) : transactions;
  const selection = await selectRules(searched, problem, runOptions);

  const foldFraction = Math.min(1, Math.max(FOLD_OCCURRENCES / searched.items.length, MIN_FOLD_ROWS / searched.size));
  const affordableFoldCount = FOLD_BUDGET / (foldFraction * searched.items.length + 2 * selection.candidateCount);
  const plan = { sample: { rows: sample.rows.subarray(0, foldFraction * sample.rows.length) }, affordableFoldCount };
  const folds = await crossValidate(plan, settings, runOptions, async ({ trainingRows, heldOutRows }) => {
    if (selection.rules.size === 0) return [];
    const [training, heldOut] = [trainingRows, heldOutRows].map((indexes) =>
      takeSample(
        transactions,
        indexes.map((index) => sample.rows[index]),
      ),
    );
    const { rules } = await selectRules(training, problem, runOptions);
    const recounted = (await countRules(rules, heldOut, runOptions)).rules;
    return Array.from(rules.nab, (_, index) => ({
      training: observeRule(rules, index),
      heldOut: observeRule(recounted, index),
    }));
  });
  const priorWeight = fitPriorWeight(folds.flat());

  const counted =
    searched === transactions ? selection.rules : (await countRules(selection.rules, transactions, runOptions)).rules;
  const minCount = resolveMinCount(constraints, counted.n) ?? 0;
  const rules = counted.filter(
    (index) =>
      priorWeight < Infinity && counted.nab[index] >= minCount && (settings.accepts?.(counted.counts(index)) ?? true),
  );
  return addConfidenceEstimates(rules, () => priorWeight, rowsPerId).mergeInfo({
    notes: [
      ...(rules.size === 0 ? [describeEmptySummary(selection)] : []),
      ...selection.notes,
      ...createRestatementNotes([...restatements, ...selection.equivalences]),
      ...createValidationNotes(settings, isSampled ? sample.rows.length : undefined),
    ],
  });
}
