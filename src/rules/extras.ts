import { formatAmount, formatCount, formatPercent, formatValue } from '../core/text.js';
import { gatherValues } from '../core/typed-arrays.js';
import { findMeasure } from '../measures/catalogue.js';
import type { MeasureRef } from '../measures/options.js';
import { formatPValue, scoreTables } from '../measures/score.js';
import { RuleSet } from './rule-set.js';

const SCORE_SOURCES = ['holdout', 'training'] as const;

/** The rows that a score extra was computed on. It is the prefix of the extra's name. */
type ScoreSource = (typeof SCORE_SOURCES)[number];

/** The schema of one column of `rules.extras`. */
export interface ExtraSpec {
  heading: string;
  /** Selects the number format. */
  valueType: 'amount' | 'count' | 'fraction' | 'pValue' | 'real';
  /** Whether listings display the column. Rule files store every column. */
  isVisible: boolean;
  source?: ScoreSource;
}

/** The extras with a fixed name. A new extra needs one entry here. */
const EXTRA_SPECS = new Map<string, ExtraSpec>([
  ['p', { heading: 'p', valueType: 'pValue', isVisible: true }],
  ['pAdjusted', { heading: 'adjusted p', valueType: 'pValue', isVisible: true }],
  ['expectedConfidence', { heading: 'expected confidence', valueType: 'fraction', isVisible: true }],
  ['confidenceLow', { heading: 'confidence, lower 95%', valueType: 'fraction', isVisible: false }],
  ['confidenceHigh', { heading: 'confidence, upper 95%', valueType: 'fraction', isVisible: false }],
  ['mean', { heading: 'mean', valueType: 'real', isVisible: true }],
  ['expectedMean', { heading: 'expected mean', valueType: 'real', isVisible: true }],
  ['meanLow', { heading: 'mean, lower 95%', valueType: 'real', isVisible: false }],
  ['meanHigh', { heading: 'mean, upper 95%', valueType: 'real', isVisible: false }],
  ['weight', { heading: 'weight', valueType: 'real', isVisible: true }],
  ['value', { heading: 'value', valueType: 'amount', isVisible: true }],
  ['newRows', { heading: 'new rows', valueType: 'count', isVisible: true }],
]);

/** Score extras by the part of the name after the source. Any other measure gets the default spec. */
const SCORE_SPECS = new Map<string, ExtraSpec>([
  ['N', { heading: 'n', valueType: 'count', isVisible: false }],
  ['Na', { heading: 'na', valueType: 'count', isVisible: false }],
  ['Nb', { heading: 'nb', valueType: 'count', isVisible: false }],
  ['Nab', { heading: 'count', valueType: 'count', isVisible: true }],
  ['Confidence', { heading: 'confidence', valueType: 'fraction', isVisible: true }],
  ['FisherP', { heading: 'fisher p', valueType: 'pValue', isVisible: true }],
]);

const isUpperCase = (letter = ''): boolean => letter !== letter.toLowerCase();

/** Returns the spec of an uncatalogued extra: a visible real number, headed by the words of its camelCase `name`. */
function createDefaultSpec(name: string): ExtraSpec {
  const letters = [...name].map((letter, index, all) =>
    isUpperCase(letter) && index > 0 && all[index - 1] !== all[index - 1].toUpperCase()
      ? ` ${letter.toLowerCase()}`
      : letter,
  );
  return { heading: letters.join(''), valueType: 'real', isVisible: true };
}

/** Returns the schema of the extra called `name`. Any name is valid, since a rule file may define its own extras. */
export function getExtraSpec(name: string): ExtraSpec {
  const fixedSpec = EXTRA_SPECS.get(name);
  if (fixedSpec) return fixedSpec;
  const source = SCORE_SOURCES.find((prefix) => name.startsWith(prefix) && isUpperCase(name[prefix.length]));
  const scoreSpec = source && SCORE_SPECS.get(name.slice(source.length));
  if (scoreSpec) return { ...scoreSpec, heading: `${source} ${scoreSpec.heading}`, source };
  return { ...createDefaultSpec(name), source };
}

/** Whether `name` is an extra that Rulescope itself adds. */
export const isKnownExtra = (name: string): boolean => EXTRA_SPECS.has(name) || getExtraSpec(name).source !== undefined;

/** Formats one value of an extra to `digits` significant digits. */
export function formatExtra({ valueType }: ExtraSpec, value: number, digits?: number): string {
  if (valueType === 'pValue') return formatPValue(value, digits);
  if (valueType === 'amount') return formatAmount(value);
  if (valueType === 'count') return formatCount(value);
  return valueType === 'fraction' && value >= 0 ? formatPercent(value) : formatValue(value, digits);
}

export interface ExtraColumn {
  /** The key in `rules.extras`. */
  name: string;
  heading: string;
  values: Float64Array;
  format(value: number): string;
}

/** Returns the extras that listings display, in the order of `rules.extras`. */
export function getVisibleExtras({ extras }: RuleSet): ExtraColumn[] {
  return Object.entries(extras).flatMap(([name, values]) => {
    const spec = getExtraSpec(name);
    return spec.isVisible ? { name, heading: spec.heading, values, format: (value) => formatExtra(spec, value) } : [];
  });
}

const ESTIMATE_NAMES = ['expectedConfidence', 'confidenceLow', 'confidenceHigh', 'expectedMean', 'meanLow', 'meanHigh'];

/** Returns the extras that predict a rule's score on new rows, and so remain valid after a recount. */
export function pickEstimates({ extras }: RuleSet): Record<string, Float64Array> {
  return Object.fromEntries(Object.entries(extras).filter(([name]) => ESTIMATE_NAMES.includes(name)));
}

/** Returns the counts of `rule` on the held-out rows as the member `heldOut`, or no member without a holdout. */
export function pickHeldOutCounts({ extras }: RuleSet, rule: number): { heldOut?: { na: number; nab: number } } {
  const { holdoutNa, holdoutNab } = extras;
  return holdoutNa && holdoutNab ? { heldOut: { na: holdoutNa[rule], nab: holdoutNab[rule] } } : {};
}

/** Returns a copy of `rules` with `extras` added. A column of the same name is replaced. */
export function addExtras(rules: RuleSet, extras: Record<string, Float64Array>): RuleSet {
  return new RuleSet({ ...rules, extras: { ...rules.extras, ...extras } });
}

/** Returns the counts, confidence, lift, target mean and `rankingMeasure` of `rules` as extras, such as `holdoutNab`. */
export function computeScoreExtras(
  source: ScoreSource,
  rules: RuleSet,
  rankingMeasure: MeasureRef | undefined,
): Record<string, Float64Array> {
  const tables = rules.getTables();
  const measures = ['confidence', 'lift', ...(rankingMeasure ? [rankingMeasure] : [])].map((ref) => findMeasure(ref));
  const columns: [string, Float64Array][] = [
    ['n', new Float64Array(tables.size).fill(rules.n)],
    ['na', Float64Array.from(tables.na)],
    ['nb', Float64Array.from(tables.nb)],
    ['nab', Float64Array.from(tables.nab)],
    ...measures.map((measure): [string, Float64Array] => [measure.id, scoreTables(measure, tables)]),
  ];
  const scores = Object.fromEntries(
    columns.map(([name, valueByTable]) => [
      source + name[0].toUpperCase() + name.slice(1),
      gatherValues(valueByTable, tables.tableByRule),
    ]),
  );
  return rules.info.numericTarget && rules.extras.mean ? { ...scores, [`${source}Mean`]: rules.extras.mean } : scores;
}
