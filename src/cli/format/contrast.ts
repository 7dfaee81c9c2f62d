import { type ComparedSide, ContrastDescriber } from '../../api/views/contrast.js';
import type { Contrast, Difference } from '../../contrast/result.js';
import { formatCount, formatRatio, formatValue } from '../../core/text.js';
import { alignColumns, escapeNewlines, fillLines, getLineWidth, joinParagraphs, wrapText } from './layout.js';
import { formatHeading, INDENT, tokenizeRule } from './rule-table.js';

/** By default this many rules and this many items are displayed, which fits a screen. */
const DISPLAYED_COUNT = 5;
/** A trend over more periods than this is drawn, and not written out. */
const MAX_WRITTEN_PERIODS = 4;
const SPARKLINE_LEVELS = '▁▂▃▄▅▆▇█';
/** Stands for a period with too few rows. */
const SPARKLINE_GAP = '·';

export interface ContrastLayout {
  /** The `group` option as it was typed. */
  groupedBy?: string;
  /** The maximum number of rules, and of items. */
  maxCount?: number;
}

/** Renders the parts of one contrast. */
class ContrastFormatter {
  readonly #contrast: Contrast;
  readonly #describer: ContrastDescriber;

  constructor(contrast: Contrast, groupedBy: string | undefined) {
    this.#contrast = contrast;
    this.#describer = new ContrastDescriber(contrast, groupedBy);
  }

  #listSides(difference: Difference): ComparedSide[] {
    return this.#describer.listSides(difference).map((side) => ({ ...side, label: escapeNewlines(side.label) }));
  }

  #drawSparkline(difference: Difference): string {
    const confidences = this.#describer.listConfidences(difference);
    const max = Math.max(...confidences.filter(Number.isFinite));
    const maxLevel = SPARKLINE_LEVELS.length - 1;
    return confidences.map((value) => SPARKLINE_LEVELS[Math.round((maxLevel * value) / max)] ?? SPARKLINE_GAP).join('');
  }

  #formatTrend(difference: Difference): string[] {
    const { groups, trend } = difference;
    const periods = this.#contrast.groups;
    if (!trend) return [];
    if (periods.length > MAX_WRITTEN_PERIODS) return [`${this.#drawSparkline(difference)} ${trend}`];
    return [`${trend}: ${periods.map(({ name }) => formatRatio(groups[name].nab, groups[name].na)).join(', ')}`];
  }

  formatGroups(): string[] {
    return wrapText(escapeNewlines(this.#describer.describeGroups()));
  }

  formatRule(difference: Difference, index: number): string[] {
    const sides = this.#listSides(difference);
    const [first, second] = sides.map(({ label, na, nab }) => `${label} ${formatRatio(nab, na)} of ${formatCount(na)}`);
    const baseRates = sides.map(({ n, nb }) => formatRatio(nb, n)).join(' vs ');
    const values = Number.isNaN(sides[0].value)
      ? []
      : [`value ${sides.map(({ value }) => formatValue(value)).join(' vs ')}`];
    const trend = this.#formatTrend(difference).map((text) => ` (${text})`);
    return [
      ...fillLines([...tokenizeRule(difference.conditions), ...trend], `${index + 1}. `),
      ...fillLines([`${first} vs`, second, `(${[`overall ${baseRates}`, ...values].join('; ')})`], INDENT),
    ];
  }

  formatItems(changes: readonly Difference[]): string[] {
    const rows = changes.map((change) => {
      const [first, second] = this.#listSides(change).map(({ label, n, nb }) => `${label} ${formatRatio(nb, n)}`);
      return [escapeNewlines(change.consequent[0]), `${first} vs ${second}`, ...this.#formatTrend(change)];
    });
    const lines = alignColumns(rows, rows[0].length).map((line) => INDENT + line.trimEnd());
    if (lines.every(({ length }) => length <= getLineWidth())) return lines;
    return rows.flatMap(([item, ...cells]) => fillLines([`${item}:`, ...cells], INDENT, INDENT + INDENT));
  }

  formatLegend(): string[] {
    const noun = this.#describer.rowNoun;
    return wrapText(
      `In A → B, "40% of 200" means that 200 ${noun}s have A, and 40% of them have B. "Overall" is how often any ${noun} has B.`,
    );
  }

  formatNoRules(): string[] {
    return wrapText(this.#describer.describeNoRules());
  }

  formatNoDifference(): string[] {
    return wrapText(this.#describer.describeNoDifference());
  }
}

const formatOmitted = (count: number): string[] =>
  count > 0 ? [`${INDENT}and ${formatCount(count)} more: see --top or -o`] : [];

export function formatContrast(contrast: Contrast, { groupedBy, maxCount = DISPLAYED_COUNT }: ContrastLayout): string {
  const { differences, itemChanges } = contrast;
  const formatter = new ContrastFormatter(contrast, groupedBy);
  if (differences.length + itemChanges.length === 0)
    return joinParagraphs([formatter.formatGroups(), formatter.formatNoDifference()]);
  const rules = differences.slice(0, maxCount).flatMap((difference, index) => formatter.formatRule(difference, index));
  return joinParagraphs([
    formatter.formatGroups(),
    [
      formatHeading('Rules that differ'),
      ...(rules.length > 0 ? rules : formatter.formatNoRules()),
      ...formatOmitted(differences.length - maxCount),
    ],
    [
      formatHeading('Single items that differ'),
      ...(itemChanges.length > 0 ? formatter.formatItems(itemChanges.slice(0, maxCount)) : ['None.']),
      ...formatOmitted(itemChanges.length - maxCount),
    ],
    rules.length > 0 ? formatter.formatLegend() : [],
  ]);
}
