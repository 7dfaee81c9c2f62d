// Results about one rule of a studied set.
import { type RunOptions, reportProgress } from '../../core/run.js';
import { classifyNumericTarget } from '../../coverage/target-means.js';
import { type Condition, getConditionColumn } from '../../data/condition.js';
import { findFullTables, getSetMeasures, type StudiedSet } from '../../io/report/studied-set.js';
import { type Counts, createCells } from '../../measures/measure.js';
import { getVisibleExtras } from '../../rules/extras.js';
import { findMaxBy } from '../../study/clustering/graph.js';
import {
  type ClassHistogram,
  computeExactHistogram,
  getSavedHistogram,
} from '../../study/distribution/attribute-bins.js';
import { computeRocSpace, groupRulesByConsequent } from '../../study/distribution/roc.js';
import { computeConsensus } from '../../study/ranking/consensus.js';
import { toDisplayedRule } from '../../study/ranking/displayed-rule.js';
import { computeResponseCurves } from '../../study/sensitivity/response-curves.js';
import { canRestoreRules, indexFullTables, restoreRules } from './excluded-rules.js';
import { memoizeAsync } from './memoize.js';
import { addBasicMeasures, computeRuleRanks } from './top-rules.js';

const CURVE_CANDIDATE_COUNT = 10;

interface RuleParams {
  ruleIndex: number;
}

/** Returns a rule with its contingency table and its formatted extra values. */
export async function getRuleDetail(set: StudiedSet, { ruleIndex }: RuleParams) {
  const { rules } = set;
  const full = findFullTables(set) && (await indexFullTables(set));
  const alike = full ? full.tables.weight[full.tableByRule[ruleIndex]] - 1 : 0;
  const rule = addBasicMeasures({ ...toDisplayedRule(rules, ruleIndex), alike });
  const extras = getVisibleExtras(rules).map(
    ({ heading, values, format }) => [heading, format(values[ruleIndex])] as const,
  );
  return { ...rule, cells: createCells(rule.n, rule.na, rule.nb, rule.nab), extras };
}

/** Returns a rule's value and rank by each studied measure, sorted by rank. */
export async function rankRuleByEachMeasure(set: StudiedSet, { ruleIndex }: RuleParams, runOptions: RunOptions) {
  const { n, na, nb, nab } = set.rules.counts(ruleIndex);
  const measures = getSetMeasures(set);
  const results: { measure: string; value: number; rank: number }[] = [];
  for (const measure of measures) {
    const [rank] = await computeRuleRanks(set, measure, [ruleIndex]);
    results.push({ measure: measure.id, value: measure.compute(createCells(n, na, nb, nab)), rank });
    await reportProgress(runOptions, 'Ranking', results.length, measures.length);
  }
  return results.sort((a, b) => a.rank - b.rank);
}

interface CurveParams extends Partial<RuleParams> {
  measures: readonly string[];
  /** The measures whose consensus gives the candidate rules. The default is the option `curves`, or else the first of them. */
  rankingMeasures: readonly string[];
}

/** Returns a candidate for the response curves of which only the counts are known. */
function toCandidate({ n, na, nb, nab }: Counts, index: number) {
  return { n, na, nb, nab, index, text: `The counts n = ${n}, na = ${na}, nb = ${nb}, nab = ${nab}` };
}

/** Returns the response curves of `measures` around one rule, and the candidate rules to choose from. */
export async function computeRuleCurves(
  set: StudiedSet,
  { ruleIndex, measures, rankingMeasures }: CurveParams,
  runOptions: RunOptions,
) {
  const consensus = await memoizeAsync(set, `curve candidates ${rankingMeasures}`, async () => {
    const rules = canRestoreRules(set) ? await restoreRules(set) : set.rules;
    const ranked = await computeConsensus(
      rules,
      getSetMeasures(set, rankingMeasures),
      CURVE_CANDIDATE_COUNT,
      runOptions,
    );
    return ranked.rules.map((rule) => (rule.index < set.rules.size ? rule : toCandidate(rule, rule.index)));
  });
  const requested = set.sections?.curves;
  const candidates = requested ? [toCandidate(requested, -1), ...consensus] : consensus;
  const isValidIndex = ruleIndex !== undefined && ruleIndex in set.rules.nab;
  const rule =
    candidates.find(({ index }) => index === ruleIndex) ??
    (isValidIndex ? toDisplayedRule(set.rules, ruleIndex) : candidates[0]);
  return {
    rule,
    candidates: candidates.includes(rule) ? candidates : [rule, ...candidates],
    curves: computeResponseCurves(rule, getSetMeasures(set, measures)),
  };
}

/** Returns class counts over one or two attributes: from the rows if the set has them, else from a report's bins. */
function getClassHistogram(
  { data, bins, rules }: StudiedSet,
  conditions: readonly Condition[],
  x: string,
  y?: string,
): ClassHistogram | undefined {
  const { target } = rules.info;
  if (data?.kind === 'table' && target !== undefined)
    return computeExactHistogram(classifyNumericTarget(data, rules), target, x, y, conditions);
  return bins && getSavedHistogram(bins, x, y);
}

interface IntervalParams extends RuleParams {
  /** Also returns histograms of the attributes that the rule does not bound. */
  includeUnbounded: boolean;
  /** The requested x and y attributes of the joint histogram. Unknown names are ignored. */
  axes: readonly string[];
}

/** Returns an interval rule with the class histograms of its attributes, and the joint histogram of two of them. */
export async function getIntervalHistograms(set: StudiedSet, { ruleIndex, includeUnbounded, axes }: IntervalParams) {
  const rule = set.rules.rule(ruleIndex);
  const bounded = new Set(rule.antecedent.flatMap((condition) => getConditionColumn(condition) ?? []));
  const attributes = [...bounded.union(new Set(set.rules.info.attributes))];
  const histograms: ClassHistogram[] = [];
  for (const name of includeUnbounded || bounded.size === 0 ? attributes : bounded) {
    const conditions = rule.antecedent.filter(
      (condition) => condition.kind !== 'interval' && getConditionColumn(condition) === name,
    );
    const histogram = await memoizeAsync(
      set,
      `histogram ${name}`,
      () => getClassHistogram(set, conditions, name),
      JSON.stringify(conditions),
    );
    if (histogram) histograms.push(histogram);
  }
  // Rows with a missing value have no position in a box.
  const missingColumns = rule.antecedent.flatMap((condition) => (condition.kind === 'missing' ? condition.column : []));
  const defaultAxes = attributes.filter((name) => !missingColumns.includes(name));
  const [x, y] = new Set([...axes.filter((name) => attributes.includes(name)), ...defaultAxes, ...attributes]);
  const jointHistogram = y === undefined ? undefined : getClassHistogram(set, rule.antecedent, x, y);
  return { rule, attributes, histograms, x, y, jointHistogram };
}

/**
 * Returns the ROC space of the rules that conclude `consequent`, and all consequents. If no rule does, it uses the
 * consequent of `ruleIndex`, or else the most frequent one.
 */
export async function getRocSpace(
  set: StudiedSet,
  { consequent, ruleIndex }: Partial<RuleParams> & { consequent: string },
) {
  const groups = await memoizeAsync(set, 'consequents', () => groupRulesByConsequent(set.rules));
  const consequents = [...groups.keys()];
  const ruleConsequent =
    ruleIndex === undefined ? undefined : consequents.find((text) => groups.get(text)?.includes(ruleIndex));
  const selected = groups.has(consequent)
    ? consequent
    : (ruleConsequent ?? findMaxBy(consequents, (text) => groups.get(text)?.length ?? 0));
  return { consequents, space: computeRocSpace(set.rules, selected, groups.get(selected) ?? [], ruleIndex) };
}
