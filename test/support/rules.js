import * as fc from 'fast-check';
import { publishNotes } from '../../src/core/diagnostics.js';
import { RuleSetBuilder } from '../../src/rules/rule-set.js';

export const createRunParameters = (numRuns = 200) => ({ seed: 5, numRuns });
export const createItem = (name) => ({ kind: 'item', name });
export const createEquals = (column, value) => ({ kind: 'equals', column, value });
export const createInterval = (column, lower, upper) => ({ kind: 'interval', column, lower, upper });
export const listRuleTexts = (rules) => [...rules].map((rule) => rule.text);

/** Builds a rule set from `{ antecedent, consequent, box?, na, nb, nab }` specs, in which a string is an item. */
export function createRuleSet(n, rules, info = {}) {
  const builder = new RuleSetBuilder();
  const internCondition = (condition) =>
    builder.sides.internCondition(typeof condition === 'string' ? createItem(condition) : condition);
  const addSide = (conditions, count) =>
    builder.sides.addSide(conditions.map(internCondition), conditions.length > 0 ? count : n);
  for (const { antecedent, consequent, box, na, nb, nab } of rules) {
    builder.add(addSide(antecedent, na), addSide(consequent, nb), nab, box && addSide(box, na));
  }
  return builder.build(n, { kind: 'association', complete: true, ...info, ...publishNotes(info?.notes ?? []) });
}

/** Reference implementation: whether a basket (an array) or a record matches `condition`. */
export function matchesCondition(row, condition) {
  if (typeof condition === 'string') return row.includes(condition);
  if (condition.kind === 'item') return row.includes(condition.name);
  if (condition.kind === 'not') return !matchesCondition(row, condition.condition);
  const value = row[condition.column];
  if (value === null || value === undefined) return false;
  if (condition.kind === 'equals') return String(value) === condition.value;
  const { lower, upper, lowerOpen } = condition;
  return (lower === null || (lowerOpen ? value > lower : value >= lower)) && (upper === null || value <= upper);
}

export const matchesAll = (row, conditions) => conditions.every((condition) => matchesCondition(row, condition));

/** Returns `rule` with its counts in `rows`. */
export function addCounts(rows, rule) {
  const countRows = (conditions) => rows.filter((row) => matchesAll(row, conditions)).length;
  const { antecedent, consequent } = rule;
  return {
    ...rule,
    na: countRows(antecedent),
    nb: countRows(consequent),
    nab: countRows([...antecedent, ...consequent]),
  };
}

const LETTERS = [...'abcdefg'];

export const basketsArbitrary = fc.array(fc.shuffledSubarray(LETTERS, { minLength: 1 }), {
  minLength: 1,
  maxLength: 80,
  size: 'max',
});

/** Rules over LETTERS, with sides in any order and with or without their sub-rules. */
export const itemRulesArbitrary = fc.array(
  fc
    .tuple(fc.shuffledSubarray(LETTERS.slice(0, 3), { minLength: 1, maxLength: 2 }), fc.shuffledSubarray(LETTERS))
    .map(([consequent, others]) => ({
      antecedent: others.filter((letter) => !consequent.includes(letter)),
      consequent,
    })),
  { maxLength: 120, size: 'max' },
);

const valueArbitrary = fc.option(fc.integer({ min: 0, max: 6 }), { freq: 8 });

export const recordsArbitrary = fc.array(
  fc.record({
    x: valueArbitrary,
    y: valueArbitrary,
    hue: fc.constantFrom('red', 'blue', null),
    label: fc.constantFrom('yes', 'no'),
  }),
  { minLength: 1, maxLength: 80, size: 'max' },
);

/** Converts `records` to a table without type inference. */
export function createTable(records) {
  const columns = Object.keys(records[0]).map((name) => {
    const cells = records.map((record) => record[name]);
    if (name === 'x' || name === 'y')
      return { kind: 'numeric', name, values: Float64Array.from(cells, (x) => x ?? NaN) };
    const categories = [...new Set(cells)].filter((cell) => cell !== null);
    return { kind: 'categorical', name, categories, codes: Int32Array.from(cells, (cell) => categories.indexOf(cell)) };
  });
  return { kind: 'table', size: records.length, columns };
}

const createIntervalArbitrary = (column) =>
  fc.tuple(valueArbitrary, valueArbitrary, fc.boolean()).map(([a, b, isOpen]) => {
    const [lower, upper] = a !== null && b !== null && a > b ? [b, a] : [a, b];
    return {
      ...createInterval(column, lower, upper),
      ...(isOpen && lower !== null && lower !== upper && { lowerOpen: true }),
    };
  });

export const intervalRulesArbitrary = fc.array(
  fc
    .tuple(
      fc.option(createIntervalArbitrary('x'), { freq: 4 }),
      fc.option(createIntervalArbitrary('y'), { freq: 3 }),
      fc.constantFrom(null, null, createEquals('hue', 'red'), createEquals('hue', 'blue')),
      fc.constantFrom('yes', 'no'),
    )
    .map(([x, y, hue, label]) => ({
      antecedent: [x, y, hue].filter(Boolean),
      consequent: [createEquals('label', label)],
    })),
  { maxLength: 150, size: 'max' },
);
