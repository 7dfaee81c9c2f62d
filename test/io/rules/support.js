import * as fc from 'fast-check';
import { publishNotes } from '../../../src/core/diagnostics.js';
import { getConditionKey } from '../../../src/data/condition.js';
import { readSource } from '../../../src/io/read.js';
import { encodeRules } from '../../../src/io/rules/write.js';
import { sourceOf } from '../../../src/io/source.js';
import { RuleSetBuilder } from '../../../src/rules/rule-set.js';

export const createItem = (name) => ({ kind: 'item', name });
export const createEquals = (column, value) => ({ kind: 'equals', column, value });
export const createInterval = (column, lower, upper, overrides) => ({
  kind: 'interval',
  column,
  lower,
  upper,
  ...overrides,
});
export const createSet = (column, values) => ({ kind: 'set', column, values });
export const createMissing = (column) => ({ kind: 'missing', column });
export const createDates = (column, from, before) => ({ kind: 'dates', column, from, before });
export const createNegation = (condition) => ({ kind: 'not', condition });

/** Returns a rule set from `{ antecedent, consequent, box?, na, nb, nab }` objects. */
export function createRuleSet(n, rules, info = {}, extras = undefined) {
  const builder = new RuleSetBuilder();
  const addSide = (conditions, count) =>
    builder.sides.addSide(
      conditions.map((condition) => builder.sides.internCondition(condition)),
      count,
    );
  for (const { antecedent, consequent, box, na, nb, nab } of rules) {
    builder.add(addSide(antecedent, na), addSide(consequent, nb), nab, box && addSide(box, na));
  }
  return builder.build(
    n,
    { kind: 'association', complete: true, notes: [], ...info, ...publishNotes(info?.notes ?? []) },
    extras,
  );
}

export async function collectBytes(chunks) {
  const parts = [];
  for await (const chunk of chunks) parts.push(Buffer.from(chunk));
  return Buffer.concat(parts);
}

export const encodeRuleFile = (rules, format, options) => collectBytes(encodeRules(rules, format, options));
export const decodeRuleFile = (name, contents, options = {}) => readSource(sourceOf(name, contents), options);

/** Returns everything that a rule file must preserve. */
export function getRuleSetContent(rules) {
  const { load: _load, ...info } = rules.info;
  return { n: rules.n, rules: [...rules], extras: Object.entries(rules.extras), info };
}

/** Returns each rule as `a + b → c n/na/nb/nab`. */
export const summarizeRules = (rules) =>
  [...rules].map(({ text, n, na, nb, nab }) => `${text.replaceAll(' and ', ' + ')} ${n}/${na}/${nb}/${nab}`);

const SPECIAL_FRAGMENTS = [
  ...[
    '=1+1',
    '+1',
    '-1',
    '@x',
    "'",
    '"',
    '""',
    '\\',
    '\\"',
    ',',
    ', ',
    ';',
    ';=1',
    '|',
    '{',
    '}',
    '{}',
    ' ',
    '\t',
    '\n',
    '\r\n',
  ],
  ...[' is missing', ' in {', ' in {a}', ' < 2', ' >= 2024-07-01'],
  ...['not ', ' and ', ' => ', '=', ' = 1', ' <= 2', '1 < ', ' is known', '<', '&amp;', ']]>', '--', `\${x}`, '`', '%'],
  ...[
    '__proto__',
    'NA',
    '007',
    '1e5',
    'TRUE',
    'a',
    'b',
    'é',
    'e\u0301',
    '牛',
    '😀',
    '\u00a0',
    '\ufeff',
    '\u2028',
    '\x1b',
  ],
];
const createLabelArbitrary = (fragments) =>
  fc.array(fc.constantFrom(...fragments), { maxLength: 3 }).map((parts) => parts.join(''));

export const printableLabel = createLabelArbitrary(SPECIAL_FRAGMENTS);
const label = createLabelArbitrary([...SPECIAL_FRAGMENTS, '\0', '\ud800', '\uffff']);

const bound = fc
  .oneof(fc.integer({ min: -9, max: 9 }), fc.double({ noNaN: true, noDefaultInfinity: true }))
  .map((x) => x + 0);
const bounds = fc
  .tuple(fc.option(bound), fc.option(bound))
  .map(([a, b]) => (a !== null && b !== null && a > b ? [b, a] : [a, b]));
const range = fc
  .tuple(label, bounds, fc.boolean())
  .map(([column, [lower, upper], isOpen]) =>
    createInterval(column, lower, upper, isOpen && lower !== null && lower !== upper && { lowerOpen: true }),
  );
const positive = fc.oneof(
  label.map(createItem),
  fc.tuple(label, label).map(([column, value]) => createEquals(column, value)),
  range,
);
const addNegations = (condition) => fc.oneof(condition, condition.map(createNegation));
const date = fc.constantFrom('2024-07-01', '2024-07-01 08:26', '1999-12-31 23:59:59.500');

/** Returns an arbitrary of the conditions on `column` that need format version 2. */
const createExtendedArbitrary = (column) =>
  fc.oneof(
    fc.uniqueArray(label, { minLength: 1, maxLength: 3 }).map((values) => createSet(column, values)),
    fc.constant(createMissing(column)),
    fc.tuple(fc.option(date), date).map((dates) => createDates(column, ...dates)),
    date.map((from) => createDates(column, from, null)),
    fc
      .tuple(fc.option(bound), bound, fc.boolean())
      .map(([lower, upper, isOpen]) =>
        createInterval(column, lower, upper, { upperOpen: true, ...(isOpen && lower !== null && { lowerOpen: true }) }),
      ),
  );

const fraction = fc.integer({ min: 0, max: 1000 }).map((thousandths) => thousandths / 1000);

/** Returns an arbitrary of rule sets with valid counts, info and extras, for the rules of `rulesAndInfo`. */
function createRuleSetArbitrary(rulesAndInfo) {
  const n = fc.oneof(fc.integer({ min: 1, max: 50 }), fc.integer({ min: 1, max: 2 ** 31 - 1 }));
  const fractions = fc.array(fc.tuple(fraction, fraction, fraction, fc.double()), { minLength: 8, maxLength: 8 });
  const info = fc.record(
    {
      complete: fc.boolean(),
      notes: fc.array(label, { maxLength: 2 }),
      thresholds: fc.constant({ minSupport: '12%', minCount: 3 }),
      logSearchSpace: fc.constant([-Infinity, 1.5]),
      nInferred: fc.constant(true),
    },
    { requiredKeys: ['complete', 'notes'], noNullPrototype: true },
  );
  const extraNames = fc.subarray(['adjustedP', 'lift', 'na', 'count', 'p, "adjusted"']);
  return fc
    .tuple(rulesAndInfo, n, fractions, info, extraNames)
    .map(([[rules, kindInfo], n, fractions, info, extraNames]) => {
      const countedRules = rules.map((rule, index) => {
        const [a, b, overlap] = fractions[index];
        const [na, nb] = [rule.antecedent.length > 0 ? Math.round(a * n) : n, Math.round(b * n)];
        const minNab = Math.max(0, na + nb - n);
        return { ...rule, na, nb, nab: minNab + Math.round(overlap * (Math.min(na, nb) - minNab)) };
      });
      const extras = extraNames.map((name, extraIndex) => [
        name,
        Float64Array.from(rules, (_, index) => fractions[(index + extraIndex) % 8][3] + 0),
      ]);
      return createRuleSet(n, countedRules, { ...info, ...kindInfo }, Object.fromEntries(extras));
    });
}

function createRulesArbitrary(condition) {
  const createSideArbitrary = (minLength) =>
    fc.uniqueArray(condition, { minLength, maxLength: 3, selector: getConditionKey });
  return fc
    .array(fc.record({ antecedent: createSideArbitrary(0), consequent: createSideArbitrary(1) }), { maxLength: 8 })
    .map((rules) => [rules, {}]);
}

export const associationRules = createRuleSetArbitrary(
  fc.oneof(createRulesArbitrary(label.map(createItem)), createRulesArbitrary(addNegations(positive))),
);

export const extendedRules = createRuleSetArbitrary(
  createRulesArbitrary(addNegations(fc.oneof(positive, label.chain(createExtendedArbitrary)))),
);

export const intervalRules = createRuleSetArbitrary(
  fc.uniqueArray(label, { minLength: 2, maxLength: 4 }).chain(([target, ...attributes]) => {
    const createConditionArbitrary = (column) =>
      fc.option(
        fc.oneof(
          bounds.map((pair) => createInterval(column, ...pair)),
          label.map((value) => createEquals(column, value)),
          createExtendedArbitrary(column),
        ),
      );
    const box = fc.tuple(...attributes.map(createConditionArbitrary)).map((conditions) => conditions.filter(Boolean));
    const rule = fc.tuple(box, label).map(([box, value]) => ({
      box,
      antecedent: box.map((condition) =>
        condition.kind === 'interval' && !condition.lowerOpen ? { ...condition, lower: null } : condition,
      ),
      consequent: [createEquals(target, value)],
    }));
    return fc.array(rule, { maxLength: 8 }).map((rules) => [rules, { kind: 'interval', target, attributes }]);
  }),
);

export const basketSample = createRuleSet(
  20,
  [
    { antecedent: [], consequent: [createItem('bread')], na: 20, nb: 12, nab: 12 },
    {
      antecedent: [createItem('jam, apricot'), createItem('=1+1')],
      consequent: [createItem('bread')],
      na: 5,
      nb: 12,
      nab: 5,
    },
    {
      antecedent: [createItem('7" pie'), createNegation(createItem('crème'))],
      consequent: [createItem('a=b'), createItem('not milk')],
      na: 8,
      nb: 6,
      nab: 3,
    },
    {
      antecedent: [createInterval('age', 30, 45, { lowerOpen: true })],
      consequent: [createEquals('a', 'b')],
      na: 9,
      nb: 10,
      nab: 7,
    },
  ],
  { complete: false, notes: ['The search stopped early.'], thresholds: { minCount: 3 } },
  { adjustedP: Float64Array.of(1, 0.04, Number.NaN, 1e-300) },
);

export const intervalSample = createRuleSet(
  150,
  [
    {
      antecedent: [createInterval('length', 3, 4.9), createInterval('width', null, 1.6)],
      box: [createInterval('length', 3, 4.9), createInterval('width', 1, 1.6), createEquals('site', 'north')],
      consequent: [createEquals('class', 'b')],
      ...{ na: 47, nb: 50, nab: 47 },
    },
    {
      antecedent: [createInterval('width', null, null), createEquals('site', 'south')],
      box: [createInterval('width', -0.5, 2.5), createEquals('site', 'south')],
      consequent: [createEquals('class', 'c')],
      ...{ na: 60, nb: 50, nab: 45 },
    },
  ],
  { kind: 'interval', target: 'class', attributes: ['length', 'width', 'site'] },
);

export const subgroupSample = createRuleSet(
  200,
  [
    {
      antecedent: [createSet('plan', ['basic', 'trial, extended']), createInterval('age', 20, 40, { upperOpen: true })],
      box: [createSet('plan', ['basic', 'trial, extended']), createInterval('age', 21, 39.5)],
      consequent: [createInterval('spend', 30, null, { lowerOpen: true })],
      ...{ na: 40, nb: 90, nab: 35 },
    },
    {
      antecedent: [createMissing('age'), createDates('joined', '2024-07-01', '2024-09-01 12:00')],
      box: [createEquals('plan', 'pro'), createMissing('age'), createDates('joined', '2024-07-01', '2024-09-01 12:00')],
      consequent: [createInterval('spend', 30, null, { lowerOpen: true })],
      ...{ na: 20, nb: 90, nab: 15 },
    },
  ],
  {
    kind: 'interval',
    target: 'spend',
    numericTarget: { direction: 'high', mean: 30.25 },
    attributes: ['plan', 'age', 'joined'],
  },
  {
    mean: Float64Array.of(52.5, 41),
    expectedMean: Float64Array.of(50, 38),
    meanLow: Float64Array.of(45, 31),
    meanHigh: Float64Array.of(55, 45),
  },
);
