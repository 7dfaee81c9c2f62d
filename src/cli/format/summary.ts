import { formatEstimate } from '../../api/views/estimates.js';
import { formatAmount, formatCount, formatPercent, formatRatio, formatValue } from '../../core/text.js';
import type { Study } from '../../study/study.js';
import type { MeasureValidation, Recommendations, Summary } from '../../summary/recommendations.js';
import { formatWithFlags } from '../terminal.js';
import { alignColumns, escapeNewlines, wrapText } from './layout.js';
import { appendRuleTexts, createNameLookup, formatHeading, formatRuleCounts, tokenizeRule } from './rule-table.js';

/** By default, the validation table has this many of the best measures, and the familiar ones. */
const LISTED_MEASURE_COUNT = 3;
const FAMILIAR_MEASURE_IDS = ['confidence', 'lift'];

function describeColumns({ target, numericTarget }: Summary['summaryInfo']): string {
  if (numericTarget) {
    return `"Expected" is the mean of ${escapeNewlines(target ?? '')} to expect in new rows that meet the conditions, with its 95% interval. "Overall" is the mean of all rows.`;
  }
  return 'In A → B, "rows" have A. "Expected" is how often new rows with A will have B, with its 95% interval. "Overall" is how often any row has B.';
}

/** Formats rules with estimates as a table, then its legend. */
export function formatSummaryTable({ summary, summaryInfo }: Summary): string[][] {
  const { numericTarget } = summaryInfo;
  const rows = summary.map((rule) => {
    const { expected, low, high, overall } = formatEstimate(rule, summaryInfo);
    const interval = numericTarget ? `${low} to ${high}` : `${low.replace('%', '')}–${high.replace('%', '')}`;
    const value = rule.value === undefined ? [] : [formatAmount(rule.value)];
    const heldOut = rule.heldOut && !numericTarget ? [formatRuleCounts(rule.heldOut)] : [];
    return [formatCount(rule.na), overall, `${expected} (${interval})`, ...value, ...heldOut];
  });
  const valueHeading = summary[0].value === undefined ? [] : ['value'];
  const headings = ['rows', 'overall', 'expected', ...valueHeading, 'held out'].slice(0, rows[0].length);
  const tokens = summary.map((rule) =>
    tokenizeRule(numericTarget ? { antecedent: rule.antecedent, consequent: [] } : rule),
  );
  return [appendRuleTexts([headings, ...rows], tokens, ''), wrapText(describeColumns(summaryInfo))];
}

/** Formats the summary of an analysis, with the notes that the listing does not share. */
export function formatSummary(analysis: Study & Summary): string[][] {
  const { target, numericTarget, diagnostics } = analysis.summaryInfo;
  const listingNotes = analysis.info.diagnostics.map(formatWithFlags);
  const notes = diagnostics.map(formatWithFlags).flatMap((note) => (listingNotes.includes(note) ? [] : wrapText(note)));
  const title = numericTarget
    ? `Where ${escapeNewlines(target ?? '')} is ${numericTarget.direction}`
    : 'Rules to read first';
  if (analysis.summary.length === 0) return [[formatHeading(title), ...notes]];
  const [table, legend] = formatSummaryTable(analysis);
  return [
    [formatHeading(title), ...table],
    [...legend, ...notes],
  ];
}

/** Formats the measures' training and held-out figures, and the recommendation. */
export function formatValidation(analysis: Study & Recommendations, listsAll: boolean): string[] {
  const { validation, recommendedMeasure } = analysis;
  if (validation.length === 0) return [];
  const getName = createNameLookup(analysis.measures);
  const isListed = ({ measure }: MeasureValidation, index: number): boolean =>
    listsAll || index < LISTED_MEASURE_COUNT || [recommendedMeasure, ...FAMILIAR_MEASURE_IDS].includes(measure);
  const formatLift = (lift: number): string => (Number.isNaN(lift) ? '-' : formatValue(lift, 2));
  const rows = validation
    .filter(isListed)
    .map((entry) => [
      getName(entry.measure),
      `${formatRatio(entry.trainingConfidence)} → ${formatRatio(entry.heldOutConfidence).padStart(4)}`,
      `${formatLift(entry.trainingLift)} → ${formatLift(entry.heldOutLift).padStart(4)}`,
      formatPercent(Math.round(1e4 * entry.heldOutLeverage) / 1e4),
    ]);
  const verdict = recommendedMeasure
    ? `Rank the listed rules by ${getName(recommendedMeasure)}.`
    : 'No measure finds rules that beat chance, so none is recommended.';
  return [
    formatHeading('Which measure holds up'),
    ...wrapText(
      `${verdict} The criterion is the gain: the fraction of held-out rows that a rule gets right beyond chance.`,
    ),
    ...alignColumns([['10 best rules, training → held out', 'confidence', 'lift', 'gain'], ...rows], 1),
  ];
}
