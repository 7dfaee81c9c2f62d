// The first sheet of a workbook of rules.
import { formatCount, pluralize } from '../../core/text.js';
import { type Condition, conditionText } from '../../data/condition.js';
import { findMeasure } from '../../measures/catalogue.js';
import { getWeightColumns, isTableModel, type TableModel } from '../../rules/model.js';
import { findTopRules } from '../../rules/ranking.js';
import type { RuleSet, RuleSetInfo } from '../../rules/rule-set.js';
import { DEFAULT_RANKING_MEASURE } from '../../selection/options.js';
import type { Study } from '../../study/study.js';
import { hasEstimates, type Recommendations, type SummaryRule, toSummary } from '../../summary/recommendations.js';
import { type ColumnSpec, createHeading, createMetricsBlocks, createTable, createText } from './blocks.js';
import type { Block } from './write-sheets.js';

const SUMMARY_SIZE = 10;

const SUMMARY_SOURCE_TEXT =
  'These rules are chosen by significance. The sheet "Rules" has its own thresholds, so it may lack some of them.';

const formatConditions = (conditions: Condition[]) => conditions.map(conditionText).join(' and ') || '(always)';

function createRuleBlocks(
  heading: string,
  rules: SummaryRule[],
  { numericTarget }: Pick<RuleSetInfo, 'numericTarget'>,
): Block[] {
  if (rules.length === 0) return [createHeading(heading), createText('No rule was found.')];
  const meanColumns: ColumnSpec<SummaryRule>[] = [
    ['Mean', 'real', ({ mean }) => mean],
    ['Overall', 'real', () => numericTarget?.mean],
  ];
  const confidenceColumns: ColumnSpec<SummaryRule>[] = [
    ['Confidence', 'fraction', ({ confidence }) => confidence],
    ['Overall', 'fraction', ({ n, nb }) => nb / n],
    ['Lift', 'real', ({ lift }) => lift],
  ];
  const type = numericTarget ? 'real' : 'fraction';
  const table = createTable(rules, [
    ['If', 'text', ({ antecedent }) => formatConditions(antecedent)],
    ['Then', 'text', ({ consequent }) => formatConditions(consequent)],
    ['Rows', 'count', ({ na }) => na],
    ...(numericTarget ? meanColumns : confidenceColumns),
    ['Expected', type, (rule) => rule.expectedMean ?? rule.expectedConfidence],
    ['Low', type, (rule) => (rule.meanInterval ?? rule.confidenceInterval)?.[0]],
    ['High', type, (rule) => (rule.meanInterval ?? rule.confidenceInterval)?.[1]],
    ['Value', 'amount', ({ value }) => value],
  ]);
  const legend = numericTarget
    ? '"Rows" meet the conditions. "Mean" is the mean of the target in them, and "Overall" in all rows.'
    : '"Rows" meet the conditions. "Confidence" is how often the rule holds in them, "Overall" how often its conclusion holds in any row, and "Lift" the ratio of the two.';
  const hasInterval = rules[0].meanInterval ?? rules[0].confidenceInterval;
  const estimate = hasInterval
    ? ' "Expected" is what to expect in new rows, with a 95% interval from "Low" to "High".'
    : '';
  return [createHeading(heading), ...table, createText(legend + estimate)];
}

/** Lists the first rules if their order is a ranking, and otherwise the best, as the terminal does. */
function createTopRuleBlocks(rules: RuleSet, isOrdered = false): Block[] {
  const count = Math.min(rules.size, SUMMARY_SIZE);
  const measure =
    isOrdered || hasEstimates(rules)
      ? undefined
      : findMeasure(rules.info.kind === 'interval' ? 'wracc' : DEFAULT_RANKING_MEASURE);
  const top = rules.take(
    measure ? findTopRules(rules, measure, count) : Array.from({ length: count }, (_, rule) => rule),
  );
  const { mean, value } = top.extras;
  const entries = hasEstimates(top)
    ? toSummary(top).summary
    : Array.from(top, (rule, index) => ({ ...rule, mean: mean?.[index], value: value?.[index] }));
  return createRuleBlocks(measure ? `The best rules by ${measure.name}` : 'The first rules', entries, rules.info);
}

function createAnalysisBlocks(analysis: Study & Recommendations): Block[] {
  const { summary, summaryInfo, validation, recommendedMeasure, measures } = analysis;
  const blocks = createRuleBlocks('Rules to read first', summary, summaryInfo);
  if (summary.length > 0) blocks.push(createText(SUMMARY_SOURCE_TEXT));
  if (validation.length === 0) return blocks;
  const getName = (id: string) => measures.find((measure) => measure.id === id)?.name ?? id;
  const verdict = recommendedMeasure
    ? `Rank the listed rules by ${getName(recommendedMeasure)}.`
    : 'No measure finds rules that beat chance, so none is recommended.';
  return [
    ...blocks,
    createHeading('Which measure holds up'),
    createText(
      `${verdict} The figures are those of each measure's best rules on held-out rows. "Gain" is the fraction of these rows that a rule gets right beyond chance.`,
    ),
    ...createTable(validation, [
      ['Measure', 'text', ({ measure }) => getName(measure)],
      ['Gain', 'fraction', ({ heldOutLeverage }) => heldOutLeverage],
      ['Coverage', 'fraction', ({ heldOutCoverage }) => heldOutCoverage],
      ['Confidence', 'fraction', ({ heldOutConfidence }) => heldOutConfidence],
      ['Lift', 'real', ({ heldOutLift }) => heldOutLift],
    ]),
  ];
}

function createScorecardBlocks(rules: TableModel): Block[] {
  const { model, target } = rules.info;
  const classes = model.kind === 'class' ? model.classes : [];
  const weights = getWeightColumns(rules);
  const lines = [
    { text: '(always)', rowCount: rules.n, terms: model.intercepts },
    ...Array.from(rules, ({ antecedent, na }, rule) => ({
      text: formatConditions(antecedent),
      rowCount: na,
      terms: weights.map((column) => column[rule]),
    })),
  ];
  type Line = (typeof lines)[number];
  const decision =
    classes.length === 0
      ? `The sum is the predicted ${target}.`
      : classes.length === 2
        ? `Predict ${classes[1]} if the sum is above 0, and otherwise ${classes[0]}. The probability of ${classes[1]} is 1 / (1 + exp(-sum)).`
        : 'Predict the class with the highest sum.';
  return [
    createHeading('Scorecard'),
    ...createTable(lines, [
      ['If', 'text', ({ text }) => text],
      ...weights.map(
        (_, score): ColumnSpec<Line> => [
          classes.length > 2 ? classes[score] : 'Weight',
          'any',
          ({ terms }) => terms[score],
        ],
      ),
      ['Rows', 'count', ({ rowCount }) => rowCount],
    ]),
    createText(`Add the weight of every line that a row meets. A missing value meets only "is missing". ${decision}`),
  ];
}

export function createRuleSummary(rules: RuleSet, analysis?: Study & Recommendations, isOrdered?: boolean): Block[] {
  const { kind, target, model, metrics, complete } = rules.info;
  const subject = model ? 'Model' : kind === 'interval' ? 'Subgroups' : 'Association rules';
  const blocks: Block[] = [
    { style: 'title', text: target === undefined ? subject : `${subject} for ${target}` },
    createText(
      `${pluralize(rules.size, 'rule')} from ${formatCount(rules.n)} rows or baskets. The sheet "Rules" lists them all.`,
    ),
  ];
  if (!complete)
    blocks.push({
      style: 'warning',
      text: 'This is a partial result: a limit stopped the search, so rules may be missing.',
    });
  if (analysis) return [...blocks, ...createAnalysisBlocks(analysis)];
  return [
    ...blocks,
    ...(isTableModel(rules) ? createScorecardBlocks(rules) : model ? [] : createTopRuleBlocks(rules, isOrdered)),
    ...createMetricsBlocks('On held-out rows', model?.validation?.metrics),
    ...createMetricsBlocks('On the evaluated rows', metrics),
  ];
}
