import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { conditionText } from '../../../src/data/condition.js';
import { decodeRuleFile } from './support.js';

/** Returns each rule as `[antecedent, consequent, na, nb, nab]`. */
async function readRules(content, options) {
  const rules = await decodeRuleFile('rules.txt', content, options);
  return Array.from(rules, ({ antecedent, consequent, na, nb, nab }) => [
    antecedent.map(conditionText),
    consequent.map(conditionText),
    na,
    nb,
    nab,
  ]);
}

const round = (value, decimals) => Number(value.toFixed(decimals));

function formatWekaMetrics(n, na, nb, nab, hasLeverageCount) {
  const leverage = nab - (na * nb) / n;
  const leverageText = `lev:(${round(leverage / n, 2)})${hasLeverageCount ? ` [${Math.trunc(leverage)}]` : ''}`;
  const conviction = (na * (n - nb)) / n / (na - nab + 1);
  return `<conf:(${round(nab / na, 2)})> lift:(${round((n * nab) / na / nb, 2)}) ${leverageText} conv:(${round(conviction, 2)})`;
}

const FORMATTERS = {
  SPMF: (n, na, nb, nab) =>
    `1 2 ==> 3 #SUP: ${nab} #CONF: ${round(nab / na, 5)} #LIFT: ${round((n * nab) / na / nb, 5)}`,
  Apriori: (n, na, nb, nab) => ` 1. a=x ${na} ==> b=y ${nab}    ${formatWekaMetrics(n, na, nb, nab, true)}`,
  FPGrowth: (n, na, nb, nab) => ` 1. [a=x]: ${na} ==> [b=y]: ${nab}   ${formatWekaMetrics(n, na, nb, nab, false)} `,
};

test.each(Object.entries(FORMATTERS))('the counts of %s are exact, or too imprecise', async (_, formatRule) => {
  let exactCount = 0;
  const cells = fc.constantFrom(9, 300, 30_000).chain((max) => fc.array(fc.nat(max), { minLength: 4, maxLength: 4 }));
  const property = fc.asyncProperty(cells, async ([both, onlyA, onlyB, neither]) => {
    const nab = both + 1;
    const [n, na, nb] = [nab + onlyA + onlyB + neither, nab + onlyA, nab + onlyB];
    const result = await readRules(formatRule(n, na, nb, nab), { rows: n }).catch((error) => error);
    if (result.code === 'imprecise-measures') return;
    expect(result[0]?.slice(2)).toEqual([na, nb, nab]);
    exactCount++;
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(exactCount).toBeGreaterThan(120);
});

describe('SPMF', () => {
  test('without the lift, a consequent is counted where it is an antecedent', async () => {
    const text = '1 ==> 2 #SUP: 6 #CONF: 0,75\r\n2 ==> 1 #SUP: 6 #CONF: 0,6\r\n3 2 ==> 1 #SUP: 4 #CONF: 0,8\r\n';
    expect(await readRules(text, { rows: 20 })).toEqual([
      [['1'], ['2'], 8, 10, 6],
      [['2'], ['1'], 10, 8, 6],
      [['3', '2'], ['1'], 5, 8, 4],
    ]);
  });

  test.each([
    ['1 ==> 2 #SUP: 6 #CONF: 0.75 #LIFT: 1.5', {}, /Supply it with rows/],
    ['1 ==> 2 #SUP: 6 #CONF: 0.75 #LIFT: 1.5', { rows: 21 }, /Line 1: no count of "2" fits/],
    ['1 ==> 2 #SUP: 6 #CONF: 0.75', { rows: 20 }, /prints #LIFT/],
    ['1,2 ==> 3 #SUP: 6 #CONF: 0.75', { rows: 20 }, /sequential rule/],
    ['1 ==> 2 #SUP: 6 #CONF: 0.75 #LIFT: 1.5\n2 ==> 1 #SU', { rows: 20 }, /Line 2: .* is not a rule/],
  ])('%j with %j is rejected', (text, options, message) => expect(readRules(text, options)).rejects.toThrow(message));
});

test("Weka's run information gives n and the names, and its itemsets give the counts", async () => {
  const text = `=== Run information ===

Instances:    20
Attributes:   3
              home town
              rye bread
              income
=== Associator model (full training set) ===

Large Itemsets L(1):
income=<=50K 12

Best rules found:

 1. home town=New York rye bread=t 5 ==> income=<=50K 4    conf:(0.8)
`;
  expect(await readRules(text)).toEqual([[['home town=New York', 'rye bread=t'], ['income=<=50K'], 5, 12, 4]]);
});

describe('labels of arules', () => {
  const readSides = async (...rules) => {
    const rows = rules.map((rule) => `"${rule}",0.2,0.5,0.4,1,2`);
    const result = await readRules(['"rules","support","confidence","coverage","lift","count"', ...rows].join('\n'));
    return result.map(([antecedent]) => antecedent);
  };

  test.each([
    [['{income=$40,000+} => {home=house}'], [['income=$40,000+']]],
    [['{pay=$10,000-$1,499,999,sex=f} => {a=b}'], [['pay=$10,000-$1,499,999', 'sex=f']]],
    [
      ['{sex=f,colour=red,green} => {a=b}', '{colour=red,green} => {a=c}'],
      [['sex=f', 'colour=red,green'], ['colour=red,green']],
    ],
    [
      ['{sex=f,smoker} => {a=b}', '{sex=f} => {a=b}'],
      [['sex=f', 'smoker'], ['sex=f']],
    ],
    [['{tea,1,000 island dressing} => {ham}'], [['tea', '1,000 island dressing']]],
    [['{12,345} => {6}'], [['12', '345']]],
    [
      ['{salt & pepper} => {salt}', '{R&D} => {pepper}'],
      [['salt & pepper'], ['R&D']],
    ],
  ])('%j', async (rules, expected) => expect(await readSides(...rules)).toEqual(expected));
});

describe('PMML', () => {
  const createPmml = (encoding, application, value) => `<?xml version="1.0" encoding="${encoding}"?>
    <PMML><Header><Application name="${application}"/></Header><AssociationModel numberOfTransactions="4">
    <Item id="1" value="${value}"/><Item id="2" value="tea"/>
    <Itemset id="1"><ItemRef itemRef="1"/></Itemset><Itemset id="2"><ItemRef itemRef="2"/></Itemset>
    <AssociationRule support="0.5" confidence="1" lift="2" antecedent="1" consequent="2"/></AssociationModel></PMML>`;

  test.each([
    ['UTF-8', 'R PMML Generator - Package pmml', 'R&amp;amp;D &amp;lt;5 &amp;amp;lt;', 'R&D <5 &lt;'],
    ['UTF-8', 'KNIME', 'R&amp;amp;D', 'R&amp;D'],
    ['ISO-8859-1', 'KNIME', 'café', 'café'],
    ['utf-16', 'KNIME', 'oat', 'oat'],
  ])('in %s from %s, %s is %s', async (encoding, application, value, expected) => {
    const rules = await readRules(Buffer.from(createPmml(encoding, application, value), 'latin1'));
    expect(rules).toEqual([[[expected], ['tea'], 2, 2, 2]]);
  });

  test('an unknown declared encoding is named', () =>
    expect(readRules(createPmml('x-mine', 'KNIME', 'oat'))).rejects.toThrow('unknown encoding "x-mine"'));
});
