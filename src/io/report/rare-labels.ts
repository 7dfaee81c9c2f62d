// A rule on many rows can still name a label of few rows: as a member of a set, or by negating it.
import { pluralize } from '../../core/text.js';
import { createConditionBitsets } from '../../coverage/condition-bitsets.js';
import { type Condition, conditionText } from '../../data/condition.js';
import type { Dataset, Table } from '../../data/dataset.js';
import { RuleSet } from '../../rules/rule-set.js';
import { EMPTY_SIDE, markSidesContaining } from '../../rules/sides.js';
import type { SummaryRule } from '../../summary/recommendations.js';
import { MIN_REPORT_ROWS, type ReportOptions } from './options.js';

export type ConditionMask = (condition: Condition) => Condition;

export function listFrequentCategories({ columns, weights }: Table, name: string): Set<string> {
  const column = columns.find((candidate) => candidate.name === name);
  if (column?.kind !== 'categorical') return new Set();
  const { categories, codes } = column;
  const counts = new Float64Array(categories.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row]] += weights?.[row] ?? 1;
  return new Set(categories.filter((_, code) => counts[code] >= MIN_REPORT_ROWS));
}

/** Returns a function that replaces the members of a set that have few rows in `data` by their number. */
export function createConditionMask(data: Dataset | undefined, { keepSmallRules }: ReportOptions): ConditionMask {
  if (data?.kind !== 'table' || keepSmallRules) return (condition) => condition;
  const categoriesByColumn = new Map<string, Set<string>>();
  const maskCondition = <Type extends Condition>(condition: Type): Type => {
    if (condition.kind === 'not') {
      const masked = maskCondition(condition.condition);
      return masked === condition.condition ? condition : { ...condition, condition: masked };
    }
    if (condition.kind !== 'set') return condition;
    const frequent = categoriesByColumn.getOrInsertComputed(condition.column, (name) =>
      listFrequentCategories(data, name),
    );
    const values = condition.values.filter((value) => frequent.has(value));
    const rareCount = condition.values.length - values.length;
    return rareCount > 0 ? { ...condition, values: [...values, `(${pluralize(rareCount, 'rare value')})`] } : condition;
  };
  return maskCondition;
}

export const maskConditions = (rules: RuleSet, mask: ConditionMask): RuleSet =>
  new RuleSet({ ...rules, sides: { ...rules.sides, conditions: rules.sides.conditions.map(mask) } });

export function maskSummaryRule(rule: SummaryRule, mask: ConditionMask): SummaryRule {
  const text = rule.antecedent.reduce(
    (masked, condition) => masked.replace(conditionText(condition), () => conditionText(mask(condition))),
    rule.text,
  );
  return { ...rule, antecedent: rule.antecedent.map(mask), text };
}

/** Returns those of `conditions` that few rows of `data` meet. */
function findRareConditions(conditions: readonly Condition[], data: Dataset): Condition[] {
  const counts = new Float64Array(conditions.length);
  for (const { start, size, wordCount, bits } of createConditionBitsets(conditions, data).iterateBlocks()) {
    for (let id = 0; id < conditions.length; id++) {
      for (let row = 0; row < size && counts[id] < MIN_REPORT_ROWS; row++) {
        if ((bits[id * wordCount + (row >> 5)] >>> row) & 1) counts[id] += data.weights?.[start + row] ?? 1;
      }
    }
  }
  return conditions.filter((_, id) => counts[id] < MIN_REPORT_ROWS);
}

/** Returns a test of whether a rule negates an item of few rows. Without `data`, only a side of one item shows that. */
export function createRareNegationTest(rules: RuleSet, data: Dataset | undefined): (rule: number) => boolean {
  const { sides, antecedent, consequent, n } = rules;
  const negated = sides.conditions.flatMap((condition) => (condition.kind === 'not' ? condition.condition : []));
  if (negated.length === 0) return () => false;
  const rareItems = new Set(data && findRareConditions(negated, data));
  for (const column of data ? [] : [antecedent, consequent]) {
    for (const side of column) {
      const condition = sides.conditions[sides.condition[side]];
      if (condition?.kind === 'not' && sides.parent[side] === EMPTY_SIDE && n - sides.count[side] < MIN_REPORT_ROWS)
        rareItems.add(condition.condition);
    }
  }
  const sideMask = markSidesContaining(
    sides,
    Uint8Array.from(sides.conditions, (condition) =>
      Number(condition.kind === 'not' && rareItems.has(condition.condition)),
    ),
  );
  return (rule) => Boolean(sideMask[antecedent[rule]] | sideMask[consequent[rule]]);
}
