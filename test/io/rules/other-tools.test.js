import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEquals, createItem, decodeRuleFile, summarizeRules } from './support.js';

const readSummary = async (text, options) => summarizeRules(await decodeRuleFile('rules.csv', text, options));
const readSideItems = async (text) =>
  [...(await decodeRuleFile('rules.csv', text))].map((rule) =>
    [rule.antecedent, rule.consequent].map((side) => side.map(({ name }) => name)),
  );

describe('handwritten tables of the four counts', () => {
  const expected = ['eggs + butter → milk 8124/3528/4208/3408', 'eggs → butter 8124/4000/3600/3528'];

  test.each([
    [
      'plain',
      'antecedent,consequent,n,na,nb,nab\n"eggs, butter",milk,8124,3528,4208,3408\neggs,butter,8124,4000,3600,3528',
    ],
    [
      'in any order and case',
      'NAB;N_a;RHS;Lhs;N;n(B)\n3408;3528;milk;eggs & butter;8124;4208\n3528;4000;butter;eggs;8124;3600',
    ],
    [
      'with counter-examples',
      'rule,n,na,nb,Counter-examples\neggs and butter -> milk,8124,3528,4208,120\neggs → butter,8124,4000,3600,472',
    ],
    [
      'with a bar over b',
      'Rule\tn\tna\tnb\tnab\u0304\n{eggs,butter} => {milk}\t8124\t3528\t4208\t120\n{eggs} => {butter}\t8124\t4000\t3600\t472',
    ],
    [
      'with braces and no quotes',
      'lhs,rhs,n,na,nb,nab\n{eggs,butter},{milk},8124,3528,4208,3408\n{eggs},{butter},8124,4000,3600,3528',
    ],
    [
      'under a title, with spaces and thousands',
      'My rules;;\n\n if ; then ; n ; na ; nb ; nab ;\neggs + butter; milk; 8.124; 3.528; 4.208; 3.408;\n;;;\neggs;butter;8 124;4.000;3600,0;3528\n',
    ],
    [
      'with n once and a rounded measure',
      'premise,conclusion,n,na,nb,nab,support\neggs ∧ butter,milk,"8,124",3528,4208,3408,42%\neggs,butter,,4000,3600,3528,n/a',
    ],
  ])('%s', async (_, text) => expect(await readSummary(text)).toEqual(expected));

  test('without text, sides are named after the rule', async () => {
    expect(await readSummary('n,na,nb,nab\n100,20,30,10\n100,5,30,5')).toEqual([
      'a(1) → b(1) 100/20/30/10',
      'a(2) → b(2) 100/5/30/5',
    ]);
    expect(await readSummary('id,na,nb,nab\nR7,20,30,10', { rows: 100 })).toEqual(['a(R7) → b(R7) 100/20/30/10']);
  });

  test('in JSON Lines with no header, labels that all name columns are column conditions', async () => {
    const line = (antecedent) => JSON.stringify({ antecedent, consequent: ['class=e'], n: 9, na: 4, nb: 5, nab: 3 });
    expect((await decodeRuleFile('r.jsonl', line(['odor=none']))).rule(0).antecedent).toEqual([
      createEquals('odor', 'none'),
    ]);
    expect((await decodeRuleFile('r.jsonl', line(['milk']))).rule(0).consequent).toEqual([createItem('class=e')]);
  });

  test.each([
    ['n,na,nb,nab\n100,20,30,10\n\n100,20,30,25', /^Row 4: .*nab \(25\) is more than na \(20\)/],
    ['n,na,nb,nab\n100,80,70,10', /^Row 2\b.*more than n \(100\)/],
    ['n,na,nb,nab\n100,20,30,2.5', /^Row 2\b.*must be non-negative integers/],
    ['n,na,nb,nab\n100,20,30,-1', /^Row 2\b.*must be non-negative integers/],
    ['n,na,nb,nab\n0,0,0,0', /^Row 2\b.*n must be at least 1/],
    ['n,na,nb,nab\n100,20,many,1', /^Row 2\b.*"nb" must be a number; got "many"/],
    ['n,na,nb,nab\n100,20,,1', /^Row 2\b.*nb is missing/],
    ['n,na,nab\n100,20,1', /nb is missing.*Supply nb/],
    ['n,na,nb,nab\n100,20,30,10\n90,20,30,10', /^Row 3: .*n is 90 here but 100/],
    ['n,na,nb,nabbar\n100,20,30,21', /^Row 2\b.*counter-examples \(21\) exceed na/],
    ['n,na,nb,nab,nabbar\n100,20,30,10,9', /^Row 2\b.*do not add up/],
    ['n,na,nb,nab,NAB\n100,20,30,10,9', /same count/],
    ['na,nb,nab\n20,30,10', /does not state n.*with rows/],
    ['n,na,nb,nab\n3000000000,20,30,10', /n must be at most 2,147,483,647/],
    ['lhs,rhs,n,na,nb,nab\n,b,100,20,30,10', /^Row 2\b.*a side is empty/],
    ['lhs,rhs,n,na,nb,nab\na,c,b,100,20,30,10', /^Row 2\b.*7 cells/],
  ])('%j is rejected', (text, message) => expect(readSummary(text)).rejects.toThrow(message));

  test('rows must agree with a stated n', () =>
    expect(readSummary('n,na,nb,nab\n100,20,30,10', { rows: 99 })).rejects.toThrow(/^rows is 99.*n is 100/));
});

describe('counts recovered from measures', () => {
  const computeGcd = (a, b) => (b === 0 ? a : computeGcd(b, a % b));
  const createCountsArbitrary = (maxN) =>
    fc.integer({ min: 4, max: maxN }).chain((n) => {
      const part = fc.integer({ min: 0, max: Math.floor(n / 3) - 1 });
      const counts = fc.tuple(part, part, part).map(([e, x, y]) => ({ n, na: e + x + 1, nb: e + y + 1, nab: e + 1 }));
      return fc.array(counts, { minLength: 1, maxLength: 8 });
    });
  const STATISTICS = {
    support: ({ n, nab }) => nab / n,
    'antecedent support': ({ n, na }) => na / n,
    'consequent support': ({ n, nb }) => nb / n,
    coverage: ({ n, na }) => na / n,
    confidence: ({ na, nab }) => nab / na,
    lift: ({ n, na, nb, nab }) => nab / na / (nb / n),
  };
  const LAYOUTS = {
    arules: ['support', 'confidence', 'coverage', 'lift', 'count'],
    'early arules': ['support', 'confidence', 'lift'],
    mlxtend: ['antecedent support', 'consequent support', 'support', 'confidence', 'lift'],
  };
  function createRuleCsv(layout, counts, formatValue) {
    const getCells = (table) =>
      LAYOUTS[layout].map((name) => (name === 'count' ? table.nab : formatValue(STATISTICS[name](table))));
    return [
      ['lhs', 'rhs', ...LAYOUTS[layout]],
      ...counts.map((table, index) => [`{a${index}}`, `{b${index}}`, ...getCells(table)]),
    ].join('\n');
  }
  const getCounts = (rules) => Array.from({ length: rules.size }, (_, rule) => rules.counts(rule));
  const divideByGcd = (counts) => {
    const factor = counts.flatMap(Object.values).reduce(computeGcd);
    return counts.map((table) =>
      Object.fromEntries(Object.entries(table).map(([name, count]) => [name, count / factor])),
    );
  };
  const propertySettings = { seed: 5, numRuns: 300 };

  test.each(Object.keys(LAYOUTS))('%s at full precision, with n', (layout) =>
    fc.assert(
      fc.asyncProperty(createCountsArbitrary(2e9), async (counts) => {
        const rules = await decodeRuleFile(
          'r.csv',
          createRuleCsv(layout, counts, (x) => x.toPrecision(15)),
          { rows: counts[0].n },
        );
        expect(getCounts(rules)).toEqual(counts);
        expect(rules.info.nInferred).toBeUndefined();
      }),
      propertySettings,
    ),
  );

  test.each(['arules', 'mlxtend'])('%s at full precision, without n', (layout) =>
    fc.assert(
      fc.asyncProperty(createCountsArbitrary(1e6), async (counts) => {
        const rules = await decodeRuleFile('r.csv', createRuleCsv(layout, counts, String));
        expect(getCounts(rules)).toEqual(layout === 'arules' ? counts : divideByGcd(counts));
        expect(rules.info.nInferred ?? false).toBe(layout !== 'arules');
      }),
      propertySettings,
    ),
  );

  test.each(Object.keys(LAYOUTS))('rounded %s gives the true counts or an error', async (layout) => {
    const outcomes = { read: 0, rejected: 0 };
    await fc.assert(
      fc.asyncProperty(
        createCountsArbitrary(20_000),
        fc.integer({ min: 3, max: 10 }),
        fc.boolean(),
        async (counts, decimals, passesN) => {
          const text = createRuleCsv(layout, counts, (x) => x.toFixed(decimals));
          const rules = await decodeRuleFile('r.csv', text, passesN ? { rows: counts[0].n } : {}).catch(
            (error) => error,
          );
          outcomes[rules instanceof Error ? 'rejected' : 'read']++;
          if (rules instanceof Error) expect(rules.message).toMatch(/too imprecise/);
          else expect(getCounts(rules)).toEqual(rules.info.nInferred ? divideByGcd(counts) : counts);
        },
      ),
      { ...propertySettings, numRuns: 600 },
    );
    expect(outcomes.read).toBeGreaterThan(200);
    expect(outcomes.rejected).toBeGreaterThan(20);
  });

  test('an n that does not fit is rejected', async () => {
    const text = createRuleCsv('mlxtend', [{ n: 23, na: 15, nb: 15, nab: 11 }], String);
    expect(await readSummary(text, { rows: 46 })).toEqual(['a0 → b0 46/30/30/22']);
    await expect(readSummary(text, { rows: 24 })).rejects.toThrow(/^Row 2\b.*no integer nab fits/);
  });
});

describe("other tools' labels", () => {
  const createArulesCsv = (...rules) =>
    [
      '"rules","support","confidence","lift","count"',
      ...rules.map((rule, index) => `"${index + 1}","${rule}",0.25,0.5,1,5`),
    ].join('\n');
  const createMlxtendCsv = (...rules) =>
    [
      'antecedents,consequents,support,confidence,lift',
      ...rules.map((sides) => `${sides.map((side) => `"${side.replaceAll('"', '""')}"`)},${1 / 6},0.5,1`),
    ].join('\n');

  test('commas in ranges, before a space and in a known label do not separate', async () => {
    expect(
      await readSideItems(createArulesCsv('{x=[1,5),jam, apricot} => {1,5 l}', '{1,5 l,7\\" pie} => {x=(0,1]}')),
    ).toEqual([
      [['x=[1,5)', 'jam, apricot'], ['1,5 l']],
      [['1,5 l', '7" pie'], ['x=(0,1]']],
    ]);
  });

  test('another separator is used if the other sides confirm it', async () => {
    expect((await readSideItems(createArulesCsv('{a + b} => {c}', '{a} => {b}')))[0]).toEqual([['a', 'b'], ['c']]);
    expect((await readSideItems(createArulesCsv('{a, b} => {c}', '{a} => {b}')))[0]).toEqual([['a', 'b'], ['c']]);
    expect((await readSideItems(createArulesCsv('{salt and pepper} => {salt}')))[0]).toEqual([
      ['salt and pepper'],
      ['salt'],
    ]);
  });

  test.each([
    [String.raw`frozenset({"baker's", 'a, \'b\' "c"', 'x\xa0\\'})`, [`a, 'b' "c"`, "baker's", 'x \\']],
    ["frozenset({np.str_('a,b'), np.int64(3), 7})", ['3', '7', 'a,b']],
    ["frozenset([u'a', u'b'])", ['a', 'b']],
  ])('Python set %s', async (side, items) =>
    expect((await readSideItems(createMlxtendCsv([side, "frozenset({'z'})"])))[0][0]).toEqual(items),
  );

  test.each([
    ["['a, b', 'c']", "['z']"],
    ["('a, b', 'c')", "('z',)"],
    ["{'a, b', 'c'}", "{'z'}"],
  ])('Python collection %s', async (...sides) =>
    expect(await readSideItems(createMlxtendCsv(sides))).toEqual([[['a, b', 'c'], ['z']]]),
  );

  test('joined items that could be one label are reported', async () => {
    const rules = await decodeRuleFile('r.csv', createMlxtendCsv(['jam, apricot', 'milk'], ['milk, tea', 'bread']));
    expect(rules.info.load.notes).toContain('These are read as two items each, but never occur apart: "jam, apricot".');
  });
});

describe("pandas' JSON", () => {
  const records = [
    { antecedents: [' oat', 'oat', 'rye\u00a0flour'], consequents: ['fig'], n: 10, na: 4, nb: 5, nab: 3 },
  ];

  test.each([0, 2])('an array of records, indented by %i, has its labels normalized', async (indent) => {
    const rules = await decodeRuleFile('rules.json', JSON.stringify(records, null, indent));
    expect(summarizeRules(rules)).toEqual(['oat + rye flour → fig 10/4/5/3']);
  });

  test('one object for each column is rejected with the setting to use', () =>
    expect(
      decodeRuleFile('r.json', '{"antecedents":{"0":["a"]},"consequents":{"0":["b"]},"support":{"0":0.5}}'),
    ).rejects.toThrow('orient="records"'));
});

test.each([
  ['lhs,rhs,n,na,nb,nab\na,b,10,4,5,3\nTotal,,10,4,5,3', /^Row 3: it has no consequent.*total/],
  ['rule,n,na,nb,nab\na -> b,10,4,5,3\nTotal,10,4,5,3', /^Row 3: "Total" is not a rule/],
  ['rule,n,na,nb,nab\n{a} => {b,10,4,5,3', /^Row 2: .* is not a rule/],
  ['    lhs    rhs support confidence\n[1] {a} => {b} 0.3     0.75', /inspect.*write\(/],
])('a row that is not a rule is rejected: %#', (text, message) => expect(readSummary(text)).rejects.toThrow(message));

describe('PMML of other tools', () => {
  const createPmml = (body) => `<?xml version="1.0"?>
<p:PMML xmlns:p="http://www.dmg.org/PMML-4_3"><p:AssociationModel numberOfTransactions="10">
<p:Item id="x" value="a &amp; b"/><p:Item id="y" value="3" field="size" category="L"/>
<p:Itemset id="A"><p:ItemRef itemRef="x"/></p:Itemset>${body}</p:AssociationModel></p:PMML>`;
  const rule = '<p:AssociationRule antecedent="A" consequent="B" support="0.2" confidence="0.5"/>';

  test("an itemset's support substitutes for the lift", async () => {
    const text = createPmml(`<p:Itemset id="B" support="0.3"><p:ItemRef itemRef="y"/></p:Itemset>${rule}`);
    expect(summarizeRules(await decodeRuleFile('m.xml', text))).toEqual(['a & b → size=L 10/4/3/2']);
  });

  test.each([
    [createPmml(`<p:Itemset id="B"><p:ItemRef itemRef="y"/></p:Itemset>${rule}`), /^Rule 1: .*nb is missing.*lift/],
    [createPmml(rule), /^Line 4: .*no itemset with the id "B"/],
    [createPmml('').slice(0, -12), /not well-formed/],
    ['<PMML><TreeModel/></PMML>', /no AssociationModel/],
  ])('invalid model %# is rejected', (text, message) =>
    expect(decodeRuleFile('m.pmml', text)).rejects.toThrow(message),
  );
});

test('data with some rule-like column names is not read as rules', async () => {
  expect((await decodeRuleFile('alloys.csv', 'N,Na,Nb,Fe\n0.1,0.2,0.3,0.4\n0.5,0.1,0.2,0.3')).kind).toBe('table');
  expect((await decodeRuleFile('tickets.csv', 'rule,support,team\na,yes,x\nb,no,y', { shape: 'table' })).kind).toBe(
    'table',
  );
});
