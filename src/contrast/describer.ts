import { formatCount, formatPercent, joinWithAnd, pluralize } from '../core/text.js';
import type { Counts } from '../measures/measure.js';
import type { Contrast, ContrastGroup, Difference } from './result.js';

const MAX_LISTED_GROUPS = 4;
/** The confidence in a group with fewer matching rows is too uncertain to draw. */
const MIN_DRAWN_COUNT = 5;

/** One side of the strongest comparison of a difference, with its summed counts. `value` is NaN if there is none. */
export interface ComparedSide extends Counts {
  /** It assumes that the other side is named first. */
  label: string;
  /** `label`, for use without the other side. */
  fullLabel: string;
  value: number;
}

/** The wording of a contrast, which the terminal, the page and the charts share. */
export class ContrastDescriber {
  readonly contrast: Contrast;
  readonly rowNoun: string;
  readonly #groupedBy: string | undefined;

  /** `groupedBy` is the `group` option as it was typed. */
  constructor(contrast: Contrast, groupedBy: string | undefined) {
    this.contrast = contrast;
    this.rowNoun = contrast.groups[0].meanBasketSize === undefined ? 'row' : 'basket';
    this.#groupedBy = groupedBy;
  }

  /** Returns the name of a group, with its column where it would mean nothing alone, as with "yes" or "2". */
  getLabel(name: string): string {
    if (/^weekend\([^,]*\)$/i.test(this.#groupedBy ?? '')) return name === 'yes' ? 'weekends' : 'weekdays';
    if (/^hour\([^,]*\)$/i.test(this.#groupedBy ?? '')) return `${name}:00`;
    const isBare = this.#groupedBy !== undefined && /^(yes|no|true|false|\w|\d{1,3})$/i.test(name);
    if (isBare) return `${this.#groupedBy}=${name}`;
    // Without a comparison, `rest` is a value of the column.
    const isColumn = this.#groupedBy !== undefined && !/[<>=≤≥]/.test(this.#groupedBy);
    return name === 'rest' && !isColumn ? 'the rest' : name;
  }

  /** Names one side of a comparison: a group, all groups but one, or the periods before or from a boundary. */
  #describeSide(names: readonly string[], otherNames: readonly string[]): string {
    if (names.length === 1) return this.getLabel(names[0]);
    if (otherNames.length === 1) return 'the rest';
    return names.includes(this.contrast.groups[0].name) ? 'before' : `from ${this.getLabel(names[0])}`;
  }

  /** Returns the two sides of `difference`. A single group, or else the later periods, is first. */
  listSides({ groups, higherIn, lowerIn }: Difference): ComparedSide[] {
    const lastName = this.contrast.groups.at(-1)?.name as string;
    const isSingle = Math.min(higherIn.length, lowerIn.length) === 1 && higherIn.length !== lowerIn.length;
    const isHigherFirst = isSingle ? higherIn.length === 1 : higherIn.includes(lastName);
    const sides = isHigherFirst ? [higherIn, lowerIn] : [lowerIn, higherIn];
    return sides.map((names, index) => {
      const sum = (key: keyof Counts | 'value') =>
        names.reduce((total, name) => total + (groups[name][key] ?? Number.NaN), 0);
      const label = this.#describeSide(names, sides[1 - index]);
      const fullLabel = label === 'before' && names.length > 1 ? `before ${this.getLabel(sides[1 - index][0])}` : label;
      return { label, fullLabel, n: sum('n'), na: sum('na'), nb: sum('nb'), nab: sum('nab'), value: sum('value') };
    });
  }

  /** Returns the confidence of `difference` in each group, or NaN where few rows meet its antecedent. */
  listConfidences({ groups }: Difference): number[] {
    return this.contrast.groups.map(({ name }) =>
      groups[name].na < MIN_DRAWN_COUNT ? Number.NaN : groups[name].nab / groups[name].na,
    );
  }

  describeGroups(): string {
    const { groups, isOrdered } = this.contrast;
    const describeGroup = ({ name, n, meanBasketSize }: ContrastGroup) => {
      const size = meanBasketSize === undefined ? '' : ` of ${meanBasketSize.toFixed(1)} items`;
      return `${this.getLabel(name)} (${pluralize(n, this.rowNoun)}${size})`;
    };
    if (groups.length <= MAX_LISTED_GROUPS) return `Compared ${joinWithAnd(groups.map(describeGroup))}.`;
    const labels = groups.map(({ name }) => this.getLabel(name));
    const names = isOrdered
      ? `${labels[0]} to ${labels.at(-1)}`
      : `${labels.slice(0, MAX_LISTED_GROUPS).join(', ')} and ${formatCount(labels.length - MAX_LISTED_GROUPS)} more`;
    const rowCount = groups.reduce((sum, { n }) => sum + n, 0);
    return `Compared ${formatCount(groups.length)} groups, ${names} (${pluralize(rowCount, this.rowNoun)}).`;
  }

  describeNoRules(): string {
    const { testedRules, itemChanges } = this.contrast;
    if (testedRules === 0) return `None could be tested: too few ${this.rowNoun}s share a combination.`;
    const explanation = itemChanges.length > 0 ? 'chance and the changes below explain' : 'chance explains';
    return `None. Of ${pluralize(testedRules, 'rule')} tested, none differs more than ${explanation}.`;
  }

  describeNoDifference(): string {
    const { testedRules, testedComparisons, alpha } = this.contrast;
    if (testedComparisons === 0) return `The groups have too few ${this.rowNoun}s to tell whether anything differs.`;
    const tested = testedRules > 0 ? pluralize(testedRules, 'rule') : 'no rule, since none is frequent enough';
    return `Nothing differs beyond chance at the ${formatPercent(alpha)} level. Tested: the single items, and ${tested}. A small group can show only a large difference.`;
  }
}
