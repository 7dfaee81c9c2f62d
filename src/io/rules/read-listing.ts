// Reads the rule output of SPMF and Weka. Their ratios are rounded, so the count of an itemset is recovered from
// all the rules in which it is a side.
import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { normalizeLabel } from '../../data/names.js';
import { EMPTY_SIDE, SidesBuilder } from '../../rules/sides.js';
import { createLocation, prefixDiagnostic } from '../source.js';
import { readLines, type TextFile } from '../text.js';
import type { ParsedRules } from './assemble.js';
import { createSpmfParser, createWekaParser, type ListedRule, type ListingParser } from './listing-lines.js';

/** Covers the floating-point error of a bound, relative to its size. */
const RELATIVE_TOLERANCE = 1e-12;

/** An itemset, with the integers that its count can be. */
class CountedItemset {
  readonly items: string[];
  low = 0;
  high = Infinity;
  /** Its node in the prefix tree, once a rule uses it. */
  side?: number;

  constructor(items: string[]) {
    this.items = items;
  }

  /** Intersects the candidates with [`low`, `high`]. A bound of NaN is ignored. */
  intersect(low: number, high: number): void {
    const [min, max] = [Math.ceil(low * (1 - RELATIVE_TOLERANCE)), Math.floor(high * (1 + RELATIVE_TOLERANCE))];
    if (min > this.low) this.low = min;
    if (max < this.high) this.high = max;
  }

  /** Intersects the candidates with `dividend / ratio`. */
  intersectQuotient(dividend: number, ratio: number, tolerance: number): void {
    if (dividend > 0) this.intersect(dividend / (ratio + tolerance), dividend / Math.max(ratio - tolerance, 0));
  }
}

function constrainConsequent(
  itemset: CountedItemset,
  rule: ListedRule,
  na: number,
  n: number,
  tolerance: number,
): void {
  const { nab, lift, conviction, leverageCount } = rule;
  itemset.intersect(nab, n - na + nab);
  itemset.intersectQuotient((n * nab) / na, lift, tolerance);
  const convictionScale = (n * (na - nab + 1)) / na;
  itemset.intersect(n - (conviction + tolerance) * convictionScale, n - (conviction - tolerance) * convictionScale);
  const minLeverage = leverageCount > 0 ? leverageCount : leverageCount - 1;
  const maxLeverage = leverageCount < 0 ? leverageCount : leverageCount + 1;
  itemset.intersect((n * (nab - maxLeverage)) / na, (n * (nab - minLeverage)) / na);
}

/** Returns a function from the text of a side to its itemset. Texts with the same items in any order share one. */
function createItemsetLookup(parser: ListingParser, rules: readonly ListedRule[]): (text: string) => CountedItemset {
  const texts = new Set(parser.itemsetCounts.keys());
  for (const { antecedent, consequent } of rules) texts.add(antecedent).add(consequent);
  const splitSide = parser.createSplitter([...texts]);
  const [itemsetsByText, itemsetsByKey] = [new Map<string, CountedItemset>(), new Map<string, CountedItemset>()];
  const createItemset = (text: string) => {
    const items = [...new Set(splitSide(text).map(normalizeLabel))].filter((item) => item !== '');
    return itemsetsByKey.getOrInsert(items.toSorted().join('\n'), new CountedItemset(items));
  };
  return (text) => itemsetsByText.getOrInsertComputed(text, createItemset);
}

const createLineError = (diagnostic: Diagnostic, line: number) =>
  new InputError(prefixDiagnostic(diagnostic, 'location', createLocation('Line', line)));

/** Parses a listing of rules in `format`. `rows` is n, for a listing that does not state it. */
export async function parseListedRules(
  text: TextFile,
  format: ListingParser['format'],
  rows?: number,
): Promise<ParsedRules> {
  const parser = format === 'spmf' ? createSpmfParser() : createWekaParser();
  const rules: ListedRule[] = [];
  const lineNumbers: number[] = [];
  let lineNumber = 0;
  for await (const lines of readLines(text)) {
    for (const line of lines) {
      const result = parser.parseLine(line.trim());
      lineNumber++;
      if (!result) continue;
      if ('code' in result) throw createLineError(result, lineNumber);
      rules.push(result);
      lineNumbers.push(lineNumber);
    }
  }
  const n = parser.n ?? rows;
  if (n === undefined)
    throw new InputError('missing-n', 'The file does not state n, the number of transactions. Supply it with {@rows}.');

  const getItemset = createItemsetLookup(parser, rules);
  const tolerance = parser.getTolerance();
  const getCount = (side: 'antecedent' | 'consequent', index: number): number => {
    const { low, high, items } = getItemset(rules[index][side]);
    if (low === high) return low;
    const diagnostic =
      low > high
        ? createDiagnostic('no-matching-count', 'no count of {items} fits all of its rules when n is {n}. Check n.', {
            items,
            n,
          })
        : createDiagnostic(
            'imprecise-measures',
            'the measures do not determine how many transactions contain {items}. {advice}, or mine the data with Rulescope.',
            { items, advice: parser.advice },
          );
    throw createLineError(diagnostic, lineNumbers[index]);
  };
  for (const [side, count] of parser.itemsetCounts) getItemset(side).intersect(count, count);
  for (const { antecedent, na, nab, confidence } of rules) {
    getItemset(antecedent).intersect(na, na);
    getItemset(antecedent).intersectQuotient(nab, confidence, tolerance);
  }
  const na = rules.map((_, index) => getCount('antecedent', index));
  for (const [index, rule] of rules.entries())
    constrainConsequent(getItemset(rule.consequent), rule, na[index], n, tolerance);
  const nb = rules.map((_, index) => getCount('consequent', index));

  const sides = new SidesBuilder();
  const internSide = (sideText: string) => {
    const itemset = getItemset(sideText);
    itemset.side ??= itemset.items.reduce(
      (side, name) => sides.extend(side, sides.internCondition({ kind: 'item', name })),
      EMPTY_SIDE,
    );
    return itemset.side;
  };
  return {
    format,
    statistics: {
      size: rules.length,
      columns: { na, nb, nab: rules.map(({ nab }) => nab) },
      n,
      getLocation: (rule) => createLocation('Line', lineNumbers[rule]),
    },
    sides,
    antecedent: Int32Array.from(rules, ({ antecedent }) => internSide(antecedent)),
    consequent: Int32Array.from(rules, ({ consequent }) => internSide(consequent)),
    extras: new Map(),
    notes: [createDiagnostic('counts-recovered', "The counts were recovered from the file's supports and ratios.")],
  };
}
