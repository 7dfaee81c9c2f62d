// Parses the lines that SPMF and Weka print for association rules.
import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { parseNumberCell } from './statistics.js';

/** A printed rule. A statistic that the tool omits is NaN. */
export interface ListedRule {
  antecedent: string;
  consequent: string;
  nab: number;
  na: number;
  confidence: number;
  lift: number;
  /** Weka's conviction, whose denominator is the counter-examples plus 1. */
  conviction: number;
  /** Weka's leverage in rows, truncated to an integer. */
  leverageCount: number;
}

export interface ListingParser {
  format: 'spmf' | 'weka';
  /** How to make the tool print what determines the counts. */
  advice: Diagnostic;
  /** n, if the listing states it. */
  n?: number;
  /** The exact counts of the itemsets that the listing prints. */
  itemsetCounts: Map<string, number>;
  /** Returns the rule on `line`, undefined if it has none, or the reason why it is invalid. */
  parseLine(line: string): ListedRule | Diagnostic | undefined;
  /** Returns a function from a side to its items, given the text of all `sides`. */
  createSplitter(sides: readonly string[]): (side: string) => string[];
  /** Returns the maximum rounding error of the ratios. */
  getTolerance(): number;
}

const parseStatistic = (pattern: RegExp, text: string) => parseNumberCell(pattern.exec(text)?.[1]) ?? Number.NaN;

const createInvalidLineError = (line: string, example: string) =>
  createDiagnostic('invalid-rule-text', '{text} is not a rule such as {example}. Correct or remove the line.', {
    text: line,
    example: { literal: example },
  });

export function createSpmfParser(): ListingParser {
  let hasFullPrecision = false;
  return {
    format: 'spmf',
    advice: createDiagnostic(
      'spmf-advice',
      'Run an SPMF algorithm that prints #LIFT, such as FPGrowth_association_rules_with_lift',
    ),
    itemsetCounts: new Map(),
    parseLine(line) {
      if (line === '' || (/^[@#%]/.test(line) && !line.includes('==>'))) return undefined;
      const [arrowIndex, statisticsIndex] = [line.indexOf('==>'), line.indexOf('#SUP:')];
      const statistics = line.slice(statisticsIndex);
      const [nab, confidence] = [
        parseStatistic(/#SUP: *(\d+)\s/, statistics),
        parseStatistic(/#CONF: *(\S+)/, statistics),
      ];
      if (arrowIndex < 0 || statisticsIndex < arrowIndex || Number.isNaN(nab + confidence))
        return createInvalidLineError(line, '1 2 ==> 3 #SUP: 4 #CONF: 0.8');
      const [antecedent, consequent] = [
        line.slice(0, arrowIndex).trim(),
        line.slice(arrowIndex + 3, statisticsIndex).trim(),
      ];
      if ([antecedent, consequent].some((side) => /^\d+(?:,\d+)+$| -1\b/.test(side)))
        return createDiagnostic('sequential-rules', 'this is a sequential rule. Only association rules are supported.');
      hasFullPrecision ||= /#CONF: *\d[.,]\d{12}/.test(statistics);
      const lift = parseStatistic(/#LIFT: *(\S+)/, statistics);
      return {
        antecedent,
        consequent,
        nab,
        confidence,
        lift,
        na: Number.NaN,
        conviction: Number.NaN,
        leverageCount: Number.NaN,
      };
    },
    createSplitter: () => (side) => side.split(/\s+/),
    // Most of SPMF's algorithms round to five decimals.
    getTolerance: () => (hasFullPrecision ? 0 : 5e-6),
  };
}

/** A side and its count: `a=x b=y 12` from Apriori, or `[a=x, b=y]: 12` from FPGrowth. */
const WEKA_SIDE = /^(.*?):? (\d+)$/;

/**
 * Splits Apriori's `name=value name=value`, where both may contain spaces. A boundary is a space before a known name or
 * after a known value, and otherwise the first space after the `=`.
 */
function splitAprioriSide(side: string, names: ReadonlySet<string>, values: ReadonlySet<string>): string[] {
  const [firstName, ...segments] = side.split('=');
  const items = [firstName];
  segments.forEach((segment, index) => {
    const spaces = index < segments.length - 1 ? Array.from(segment.matchAll(/ /g), (match) => match.index) : [];
    const boundary =
      spaces.find((space) => names.has(segment.slice(space + 1))) ??
      spaces.findLast((space) => values.has(segment.slice(0, space))) ??
      spaces.at(0);
    items[items.length - 1] += `=${segment.slice(0, boundary)}`;
    if (boundary !== undefined) items.push(segment.slice(boundary + 1));
  });
  return items;
}

export function createWekaParser(): ListingParser {
  const attributeNames = new Set<string>();
  let section: 'attributes' | 'itemsets' | undefined;
  return {
    format: 'weka',
    advice: createDiagnostic('weka-advice', 'Run Apriori with outputItemSets (-I), which prints the counts'),
    itemsetCounts: new Map(),
    parseLine(line) {
      if (line.includes('==>')) return parseWekaRule(line);
      const instanceCount = /^Instances:\s+(\d+)$/.exec(line)?.[1];
      const itemset = section === 'itemsets' && WEKA_SIDE.exec(line);
      if (instanceCount !== undefined) {
        if (this.n !== undefined)
          return createDiagnostic('several-weka-runs', 'a second run starts. Keep one per file.');
        this.n = Number(instanceCount);
      } else if (line.startsWith('Attributes:')) section = 'attributes';
      else if (line.startsWith('Large Itemsets L(')) section = 'itemsets';
      else if (line === '' || line.startsWith('===')) section = undefined;
      else if (section === 'attributes') attributeNames.add(line);
      else if (itemset) this.itemsetCounts.set(itemset[1], Number(itemset[2]));
      return undefined;
    },
    createSplitter(sides) {
      const names = attributeNames.union(new Set(sides.map((side) => side.slice(0, side.indexOf('=')))));
      const values = new Set(sides.map((side) => side.slice(side.lastIndexOf('=') + 1)));
      return (side) =>
        /^\[.*\]$/.test(side) ? side.slice(1, -1).split(/, (?=[^,]*=)/) : splitAprioriSide(side, names, values);
    },
    getTolerance: () => 0.005,
  };
}

function parseWekaRule(line: string): ListedRule | Diagnostic {
  const statisticsIndex = line.search(/<?conf:\(/);
  const sides = line
    .slice(0, Math.max(statisticsIndex, 0))
    .replace(/^\d+\./, '')
    .split('==>');
  const [antecedent, consequent] = sides.map((side) => WEKA_SIDE.exec(side.trim()));
  if (sides.length !== 2 || !antecedent || !consequent)
    return createInvalidLineError(line, '1. a=x 5 ==> b=y 4 conf:(0.8)');
  const statistics = line.slice(statisticsIndex);
  return {
    antecedent: antecedent[1],
    consequent: consequent[1],
    na: Number(antecedent[2]),
    nab: Number(consequent[2]),
    confidence: Number.NaN,
    lift: parseStatistic(/lift:\((.*?)\)/, statistics),
    conviction: parseStatistic(/conv:\((.*?)\)/, statistics),
    leverageCount: parseStatistic(/\[(-?\d+)\]/, statistics),
  };
}
