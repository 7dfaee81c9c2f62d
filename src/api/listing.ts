import { formatCount, formatPercent } from '../core/text.js';
import { findMeasure } from '../measures/catalogue.js';
import { createCells, type Measure } from '../measures/measure.js';
import { type MeasureRef, resolveMeasures } from '../measures/options.js';
import { formatScore } from '../measures/score.js';
import { getVisibleExtras } from '../rules/extras.js';
import type { Itemsets } from '../rules/itemsets.js';
import { findTopRules } from '../rules/ranking.js';
import type { RuleSet } from '../rules/rule-set.js';
import {
  DEFAULT_RANKING_MEASURE,
  getRankingMeasure,
  type SelectionOptions,
  VALUE_EXTRA,
} from '../selection/options.js';
import { hasEstimates, type Summary, toSummary } from '../summary/recommendations.js';

const DEFAULT_LISTING_SIZE = 20;
/** Up to this many interval rules are listed in full, in the miner's order. */
const MAX_FULL_INTERVAL_LISTING = 60;

export interface ListingOptions extends Pick<SelectionOptions, 'top' | 'by' | 'cover'> {
  /** The measures to list. */
  measures?: readonly MeasureRef[];
  /** The maximum number of rules to list. */
  show?: number | 'all';
}

/** The leading rules of a set, with the formatted values to show beside them. */
export interface RuleListing {
  indexes: number[];
  rankingMeasureId: string;
  columns: { heading: string; cells: string[] }[];
}

/** Lists the best few rules of a selection made with `options`. Rules that the selection has ordered keep their order. */
export function listTopRules(rules: RuleSet, { top, by, cover, show, measures }: ListingOptions): RuleListing {
  const isInterval = rules.info.kind === 'interval';
  const isShort = top !== undefined || cover || (isInterval && rules.size <= MAX_FULL_INTERVAL_LISTING);
  const count = Math.min(rules.size, show === 'all' ? Infinity : (show ?? (isShort ? Infinity : DEFAULT_LISTING_SIZE)));
  const ranking = findMeasure(
    getRankingMeasure(by) ?? (isInterval && top === undefined ? 'wracc' : DEFAULT_RANKING_MEASURE),
  );
  const isOrdered = top !== undefined || cover || by !== undefined || (isShort && count === rules.size);
  const indexes = isOrdered
    ? Array.from({ length: count }, (_, rule) => rule)
    : [...findTopRules(rules, ranking, count)];

  const formatMeasure = (measure: Measure, rule: number): string => {
    const score = measure.compute(createCells(rules.n, rules.na(rule), rules.nb(rule), rules.nab[rule]));
    return ['support', 'confidence'].includes(measure.id) && score >= 0
      ? formatPercent(score)
      : formatScore(measure, score);
  };
  const hasSecondCounts = 'holdoutConfidence' in rules.extras || 'trainingConfidence' in rules.extras;
  const defaultMeasures = isInterval && !hasSecondCounts ? [] : ['confidence', 'lift'];
  const listedMeasures = new Set([
    ...((cover && !by) || by === VALUE_EXTRA ? [] : [ranking]),
    ...resolveMeasures(measures ?? (by === VALUE_EXTRA ? ['confidence', 'lift'] : [ranking, ...defaultMeasures])),
  ]);
  const columns = [
    ...[...listedMeasures].map((measure) => ({
      heading: measure.id,
      cells: indexes.map((rule) => formatMeasure(measure, rule)),
    })),
    isInterval
      ? { heading: 'class support', cells: indexes.map((rule) => formatPercent(rules.nab[rule] / rules.nb(rule))) }
      : { heading: 'count', cells: indexes.map((rule) => formatCount(rules.nab[rule])) },
    // The text of an interval rule ends with its mean.
    ...getVisibleExtras(rules)
      .filter(({ name }) => !isInterval || name !== 'mean')
      .map(({ heading, values, format }) => ({
        heading,
        cells: indexes.map((rule) => format(values[rule])),
      })),
  ];
  return { indexes, rankingMeasureId: by === VALUE_EXTRA ? by : ranking.id, columns };
}

/** Returns the first `show` of `rules` as a summary, if they have estimates and `options` ask for no measure. */
export function listEstimatedRules(
  rules: RuleSet,
  { top, by, cover, measures, show }: ListingOptions,
): Summary | undefined {
  if (!hasEstimates(rules) || cover || (top ?? by ?? measures) !== undefined) return undefined;
  const count = Math.min(rules.size, show === 'all' ? Infinity : (show ?? MAX_FULL_INTERVAL_LISTING));
  return toSummary(rules.take(Array.from({ length: count }, (_, rule) => rule)));
}

/** Returns the text and count of the `show` most frequent itemsets, in descending order of count. */
export function listTopItemsets(itemsets: Itemsets, show: ListingOptions['show'] = DEFAULT_LISTING_SIZE) {
  const { size, side, sides } = itemsets;
  const counts = side.map((node) => sides.count[node]);
  const listedCount = Math.min(size, show === 'all' ? size : show);
  const minCount = counts.toSorted()[size - listedCount];
  const indexes = counts
    .map((_, index) => index)
    .filter((index) => counts[index] >= minCount)
    .sort((a, b) => counts[b] - counts[a] || a - b)
    .subarray(0, listedCount);
  return Array.from(indexes, (index) => ({ text: itemsets.itemset(index).text, count: counts[index] }));
}
