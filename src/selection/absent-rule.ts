import { createDiagnostic } from '../core/diagnostics.js';
import { ceilCount, floorCount } from '../core/fraction.js';
import type { RunOptions } from '../core/run.js';
import { formatPercent } from '../core/text.js';
import { countRules } from '../coverage/count-rules.js';
import type { Condition } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { findMeasure } from '../measures/catalogue.js';
import { type Rule, type RuleSet, RuleSetBuilder } from '../rules/rule-set.js';
import { createExplanation, type Explanation, listFailures, type RuleFailure } from './explanation.js';
import { createItemFilters } from './item-filters.js';
import { DEFAULT_RANKING_MEASURE, type ItemFilterOptions, type SelectionOptions } from './options.js';
import type { ParsedRule } from './parse-rule.js';
import { createRedundancyFilter } from './redundancy/filter.js';
import { createSignificanceFilter } from './significance.js';
import { createThresholdFilters } from './thresholds.js';

type ExplainOptions = ItemFilterOptions & SelectionOptions & RunOptions;

const MAX_GENERALIZED_CONDITIONS = 16;

/** Returns uncounted rules: the parsed rule first, then, with `nonRedundant`, one per subset of its antecedent. */
function buildGeneralizations(
  { n, info }: RuleSet,
  { antecedent, consequent }: ParsedRule,
  options: ExplainOptions,
): RuleSet {
  const builder = new RuleSetBuilder();
  const addSide = (conditions: Condition[]) => builder.sides.addConditions(conditions, 0);
  const includesSubsets =
    options.nonRedundant && info.kind === 'association' && antecedent.length <= MAX_GENERALIZED_CONDITIONS;
  for (let omittedMask = 0; omittedMask < (includesSubsets ? 2 ** antecedent.length : 1); omittedMask++) {
    builder.add(addSide(antecedent.filter((_, index) => (omittedMask & (1 << index)) === 0)), addSide(consequent), 0);
  }
  return builder.build(n, info);
}

/** Returns one failure for each mining threshold that a rule's counts violate. */
function listFailedThresholds({ thresholds = {}, kind }: RuleSet['info'], { n, na, nb, nab }: Rule): RuleFailure[] {
  const { minCount, minSupport, minConfidence, maxFpRate = 1, maxFpCount = n } = thresholds;
  const failures: RuleFailure[] = [];
  const minNab = Number(minCount ?? ceilCount(minSupport ?? 0, kind === 'interval' ? nb : n));
  if (nab < minNab) {
    failures.push({
      option: minSupport === undefined ? 'minCount' : 'minSupport',
      diagnostic: createDiagnostic('below-min-count', 'it holds in {nab|row}, and the minimum is {minNab}', {
        nab,
        minNab,
      }),
    });
  }
  if (minConfidence !== undefined && nab < ceilCount(minConfidence, na)) {
    failures.push({
      option: 'minConfidence',
      diagnostic: createDiagnostic('below-min-confidence', 'its confidence, {confidence}, is below {minConfidence}', {
        confidence: { literal: formatPercent(nab / na) },
        minConfidence: { literal: String(minConfidence) },
      }),
    });
  }
  const maxFp = Math.min(Number(maxFpCount), floorCount(maxFpRate, n - nb));
  if (na - nab > maxFp) {
    failures.push({
      option: maxFp === maxFpCount ? 'maxFpCount' : 'maxFpRate',
      diagnostic: createDiagnostic('above-max-fp', 'it has {fp|false positive}, and the maximum is {maxFp}', {
        fp: na - nab,
        maxFp,
      }),
    });
  }
  return failures;
}

/** Tests the first rule of `generalizations` with the filters that do not depend on other mined rules. */
async function listFailedFilters(generalizations: RuleSet, options: ExplainOptions): Promise<RuleFailure[]> {
  const { nonRedundant, where, alpha, correction = 'search-space' } = options;
  const filters = createThresholdFilters(generalizations, where);
  if (nonRedundant) filters.push(await createRedundancyFilter(generalizations, options));
  const isLayerKnown = generalizations.rule(0).antecedent.length < (generalizations.info.logSearchSpace?.length ?? 0);
  if (alpha !== undefined && (correction === 'none' || (correction === 'search-space' && isLayerKnown))) {
    filters.push(createSignificanceFilter(generalizations, alpha, options));
  }
  return listFailures(generalizations, 0, filters);
}

/** Explains why the search that mined `rules` from `data` did not produce `parsedRule`, by counting it on `data`. */
export async function explainAbsentRule(
  rules: RuleSet,
  parsedRule: ParsedRule,
  data: Dataset,
  options: ExplainOptions,
): Promise<Explanation> {
  const uncounted = buildGeneralizations(rules, parsedRule, options);
  const constraints = createItemFilters(uncounted, options, true);
  const allowed = uncounted.filter((rule) => rule === 0 || constraints.every((filter) => filter.passes(rule)));
  const generalizations = (await countRules(allowed, data, options)).rules;
  const rule = generalizations.rule(0);
  const failures = [...listFailures(uncounted, 0, constraints), ...listFailedThresholds(rules.info, rule)];
  if (failures.length === 0) failures.push(...(await listFailedFilters(generalizations, options)));

  const { na, nab } = rule;
  const details = [
    createDiagnostic('rule-counts', 'Its antecedent holds in {na|row}, and its consequent in {nab} of them.', {
      na,
      nab,
    }),
  ];
  const mean = generalizations.extras.mean?.[0];
  if (na > 0 && mean !== undefined)
    details.push(
      createDiagnostic('rule-mean', 'The mean of the target where its antecedent holds is {mean}.', { mean }),
    );
  const { top, by = DEFAULT_RANKING_MEASURE } = options;
  if (
    failures.length === 0 &&
    rules.info.kind === 'interval' &&
    (rules.extras.expectedConfidence || rules.extras.expectedMean)
  ) {
    details.push(
      createDiagnostic(
        'subgroup-search-scope',
        'The search yields only a few of the best subgroups, which cover different rows.',
      ),
    );
  } else if (failures.length === 0 && rules.info.kind === 'interval') {
    const template = 'The search yields only {boxes} within its thresholds, each in one short form.';
    const boxes = { literal: top === undefined ? 'relevant boxes' : 'the best relevant boxes' };
    details.push(createDiagnostic('interval-search-scope', template, { boxes }));
  } else if (failures.length === 0 && top !== undefined) {
    const params = { top, measure: { literal: findMeasure(by).id } };
    const diagnostic = createDiagnostic('not-in-top', 'it is not among the best {top} by {measure}', params);
    failures.push({ option: 'top', diagnostic });
  }
  return createExplanation(rule.text, failures, details);
}
