// The charts of a summary, a rule set, a model and a contrast, as the command writes them to files.
// They show only what a report would store.

import { ContrastDescriber } from '../contrast/describer.js';
import { classifyNumericTarget } from '../coverage/target-means.js';
import { getConditionColumn } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { isShareable, MIN_REPORT_ROWS } from '../io/report/options.js';
import { createConditionMask, maskConditions, maskSummaryRule } from '../io/report/rare-labels.js';
import { excludeSmallRules } from '../io/report/redact.js';
import { redactResult } from '../io/report/redact-result.js';
import { createContrastResult, createModelResult, type NamedContrast, type NamedModel } from '../io/report/result.js';
import { listModelTerms } from '../models/model-terms.js';
import type { Rule, RuleSet } from '../rules/rule-set.js';
import { groupRules } from '../study/clustering/grouped-matrix.js';
import { computeAttributeBins, getSavedHistogram } from '../study/distribution/attribute-bins.js';
import { computeRocSpace, groupRulesByConsequent } from '../study/distribution/roc.js';
import { computeTargetHistograms } from '../study/distribution/target-histograms.js';
import { hasEstimates, type Summary, toSummary } from '../summary/recommendations.js';
import { DIFFERENCES_PER_CHART, drawDifferenceChart, drawTrendChart } from './contrast.js';
import { findConditions } from './covered-ranges.js';
import { drawSummaryChart, drawTargetDistributions } from './estimates.js';
import { drawGroupedMatrix } from './grouped-matrix.js';
import { drawRuleBounds, drawRuleBox } from './interval-rule.js';
import { drawCalibrationChart, drawValidationChart, drawWeightChart, MAX_DRAWN_TERMS } from './model.js';
import type { Chart } from './primitives/svg.js';
import { drawRocChart } from './roc.js';

/** A chart, and the name from which its file name is derived. */
export type Figure = [name: string, chart: Chart];

/** Widths in pixels: one column of a paper, its full text width, and a landscape page. */
export const COLUMN = { width: 420 };
export const TEXT = { width: 720 };
export const LANDSCAPE = { width: 1240 };
const MAX_ROC_CLASSES = 20;
const MAX_RULES_WITH_BOUNDS = 10;

/** Returns `rules` without those on few rows, and with the rare members of sets masked. */
export const redactRules = (rules: RuleSet, data: Dataset | undefined): RuleSet =>
  maskConditions(excludeSmallRules(rules, data, {}).rules, createConditionMask(data, {}));

export function* generateSummaryFigures({ summary, summaryInfo }: Partial<Summary>, data?: Dataset): Generator<Figure> {
  const rules = summary?.filter(({ na, nab }) => isShareable(summaryInfo?.kind, na, nab)) ?? [];
  if (!summaryInfo || rules.length === 0) return;
  const mask = createConditionMask(data, {});
  const masked = { summary: rules.map((rule) => maskSummaryRule(rule, mask)), summaryInfo };
  yield ['summary', drawSummaryChart(masked, TEXT)];
  const histograms = computeTargetHistograms(data, { summary: rules, summaryInfo }, MIN_REPORT_ROWS);
  if (histograms) yield ['target distribution', drawTargetDistributions(masked, histograms, TEXT)];
}

/** Yields the charts of all of `rules`, which must not be empty. */
export function* generateRuleSetFigures(rules: RuleSet): Generator<Figure> {
  yield ['grouped matrix', drawGroupedMatrix(groupRules(rules).matrix, LANDSCAPE)];
  if (rules.info.target === undefined) return;
  for (const [consequent, members] of [...groupRulesByConsequent(rules)].slice(0, MAX_ROC_CLASSES)) {
    yield [`roc ${consequent}`, drawRocChart(computeRocSpace(rules, consequent, members), COLUMN)];
  }
}

/** Yields the charts of one of the interval `rules` over `data`, with names that start with `prefix`. */
export function* generateBoundFigures(prefix: string, one: Rule, rules: RuleSet, data?: Dataset): Generator<Figure> {
  const { target, kind } = rules.info;
  if (kind !== 'interval' || target === undefined || data?.kind !== 'table') return;
  const rule = { ...one, box: undefined };
  const names = [...new Set(rule.antecedent.flatMap((condition) => getConditionColumn(condition) ?? []))];
  const bins = computeAttributeBins(classifyNumericTarget(data, rules), target, names, MIN_REPORT_ROWS);
  const histograms = names.flatMap((name) => getSavedHistogram(bins, name) ?? []);
  if (histograms.length > 0)
    yield [`${prefix} bounds`, drawRuleBounds(rule, histograms, histograms.length > 1 ? TEXT : COLUMN)];
  // Rows with a missing value have no position in a box.
  const [x, y] = names.filter((name) =>
    findConditions(rule.antecedent, { name }).every(({ kind }) => kind !== 'missing'),
  );
  const pairHistogram = y !== undefined && getSavedHistogram(bins, x, y);
  if (pairHistogram) yield [`${prefix} box`, drawRuleBox(rule, pairHistogram, TEXT)];
}

/** Yields the charts of rules that have no study. */
export function* generateRuleFigures(input: RuleSet, data?: Dataset): Generator<Figure> {
  if (hasEstimates(input)) yield* generateSummaryFigures(toSummary(input), data);
  const rules = redactRules(input, data);
  if (rules.size === 0) return;
  yield* generateRuleSetFigures(rules);
  for (let index = 0; index < Math.min(rules.size, MAX_RULES_WITH_BOUNDS); index++)
    yield* generateBoundFigures(`rule ${index + 1}`, rules.rule(index), rules, data);
}

export async function* generateModelFigures(source: Omit<NamedModel, 'name'>): AsyncGenerator<Figure> {
  const { model } = (await redactResult(createModelResult({ ...source, name: '' }), {})).result;
  // The count includes the redacted rules, so that the chart says when it is partial.
  const terms = { ...listModelTerms(model, MAX_DRAWN_TERMS), termCount: listModelTerms(source.model, 0).termCount };
  if (terms.terms.length > 0) yield ['model weights', drawWeightChart(terms, TEXT)];
  const { validation } = model.info.model;
  if (!validation) return;
  yield ['model validation', drawValidationChart(validation, TEXT)];
  if (validation.metrics.kind === 'class')
    yield ['model calibration', drawCalibrationChart(validation.metrics.calibration, COLUMN)];
}

export async function* generateContrastFigures(source: Omit<NamedContrast, 'name'>): AsyncGenerator<Figure> {
  const { contrast, groupedBy } = (await redactResult(createContrastResult({ ...source, name: '' }), {})).result;
  for (const [name, key] of [
    ['rule', 'differences'],
    ['item', 'itemChanges'],
  ] as const) {
    const differences = contrast[key].slice(0, DIFFERENCES_PER_CHART);
    if (differences.length === 0) continue;
    const describer = new ContrastDescriber(contrast, groupedBy);
    const options = { ...TEXT, totalCount: source.contrast[key].length };
    yield [`${name} differences`, drawDifferenceChart(describer, differences, options)];
    if (differences[0].trend) yield [`${name} trends`, drawTrendChart(describer, differences, options)];
  }
}
