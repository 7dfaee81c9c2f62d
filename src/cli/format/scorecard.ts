import { conditionText, getWeightColumns } from '../../api/output.js';
import { createWeightFormatter } from '../../api/views/model.js';
import { formatCount, formatPercent, pluralize } from '../../core/text.js';
import type { Condition } from '../../data/condition.js';
import type { TableModel } from '../../rules/model.js';
import { alignColumns, escapeNewlines, fillLines, getLineWidth, measureWidth, wrapText } from './layout.js';

const EXAMPLE_SCORES = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
/** The weights of the classes are columns if that leaves this many characters for the conditions. */
const MIN_CONDITION_WIDTH = 28;

/** A rule, or the intercepts. */
interface Line {
  weights: number[];
  rowCount: number;
  conditions: string[];
}

/** A range with two bounds counts as two conditions. */
function countBounds(condition: Condition): number {
  if (condition.kind === 'dates') return condition.from !== null && condition.before !== null ? 2 : 1;
  if (condition.kind !== 'interval') return 1;
  return condition.lower !== null && condition.upper !== null && condition.lower !== condition.upper ? 2 : 1;
}

function formatLines(lines: Line[], headings: string[]): string[] {
  const formatWeight = createWeightFormatter(lines.flatMap(({ weights }) => weights));
  const getTokens = ({ conditions }: Line) => conditions.map((text, index) => (index > 0 ? `and ${text}` : text));
  const columns = alignColumns([
    [...headings, 'rows'],
    ...lines.map(({ weights, rowCount }) => [
      ...weights.map((weight) => (weight === 0 && weights.length > 1 ? '.' : formatWeight(weight))),
      formatCount(rowCount),
    ]),
  ]);
  if (headings.length === 1 || measureWidth(columns[0]) + MIN_CONDITION_WIDTH <= getLineWidth()) {
    const rows = lines.flatMap((line, index) => fillLines(getTokens(line), `  ${columns[index + 1]}  `));
    return [`  ${columns[0]}  rule`, ...rows];
  }
  return lines.flatMap((line) => {
    const entries = [...line.weights.entries()].filter(([, weight]) => weight !== 0).sort(([, a], [, b]) => b - a);
    const terms = entries.map(
      ([score, weight], index) => `${headings[score]}: ${formatWeight(weight)}${index < entries.length - 1 ? ',' : ''}`,
    );
    return [
      ...fillLines([...getTokens(line), `(${pluralize(line.rowCount, 'row')})`], '  '),
      ...fillLines(terms, '      '),
    ];
  });
}

/** Returns the paragraphs that turn the scores into a prediction. */
function formatDecision({ info: { model, target } }: TableModel): string[] {
  if (model.kind === 'numeric') return wrapText(escapeNewlines(`The sum is the predicted ${target}.`));
  const [negative, positive] = model.classes.map(escapeNewlines);
  if (model.classes.length > 2) {
    return wrapText(
      'Predict the class with the highest score. The probability of a class is exp(its score) / (the sum of exp(score) over all classes).',
    );
  }
  const table = [
    ['score', ...EXAMPLE_SCORES.map(String)],
    ['probability', ...EXAMPLE_SCORES.map((score) => formatPercent(Math.round(100 / (1 + Math.exp(-score))) / 100))],
  ];
  return [
    ...wrapText(
      `Predict ${positive} if the score is above 0, and otherwise ${negative}. The probability of ${positive} is 1 / (1 + exp(-score)):`,
    ),
    ...alignColumns(table, 1).map((line) => `  ${line}`),
  ];
}

/** Returns the paragraphs with which a person can score a row by hand, listing at most `maxRuleCount` rules. */
export function formatScorecard(model: TableModel, maxRuleCount = Infinity): string[][] {
  const { target, model: info } = model.info;
  const rules = [...model];
  const columns = getWeightColumns(model);
  const lines = rules.map(({ antecedent, na }, rule) => ({
    weights: columns.map((weights) => weights[rule]),
    rowCount: na,
    conditions: antecedent.map((condition) => escapeNewlines(conditionText(condition))),
  }));
  const interceptLine = { weights: info.intercepts, rowCount: model.n, conditions: ['(always)'] };
  const conditionCount = rules.flatMap(({ antecedent }) => antecedent).reduce((sum, one) => sum + countBounds(one), 0);
  const classes = info.kind === 'class' ? info.classes.map(escapeNewlines) : [];
  const subject = escapeNewlines(classes.length === 2 ? `${target}=${classes[1]}` : target);
  const size = `${pluralize(model.size, 'rule')} with ${pluralize(conditionCount, 'condition')}`;
  const hiddenCount = model.size - maxRuleCount;
  return [
    wrapText(
      `Model of ${subject}: ${size}, from ${pluralize(model.n, 'row')}. ` +
        `${classes.length > 2 ? "For each class's score" : 'For the score'}, add the weight of every rule that the row meets. ` +
        'A missing value meets only "is missing".',
    ),
    [
      ...formatLines([interceptLine, ...lines.slice(0, maxRuleCount)], classes.length > 2 ? classes : ['weight']),
      ...(hiddenCount > 0
        ? [`  and ${pluralize(hiddenCount, 'more rule')}, which the scores need too (--show all)`]
        : []),
    ],
    formatDecision(model),
  ];
}
