import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { conditionText } from '../../src/data/condition.js';
import { read } from '../../src/node/read.js';
import { getDataPath, runCli, runCliJson } from '../support/cli.js';

const getRuleFilePath = (name) => getDataPath(`rules/${name}`);

/** Returns `rules` with their counts recomputed from `basketFile`. */
async function recountRules(rules, basketFile) {
  const { size, offsets, items, conditions } = await read(getDataPath(basketFile), { shape: 'basket' });
  const basketsByItem = new Map(conditions.map((condition) => [conditionText(condition), new Set()]));
  for (let basket = 0; basket < size; basket++) {
    for (const id of items.subarray(offsets[basket], offsets[basket + 1]))
      basketsByItem.get(conditionText(conditions[id])).add(basket);
  }
  const countBaskets = (side) => {
    const [rarest, ...others] = side
      .map((item) => basketsByItem.get(conditionText(item)))
      .sort((a, b) => a.size - b.size);
    return rarest ? [...rarest].filter((basket) => others.every((set) => set.has(basket))).length : size;
  };
  return [...rules].map((rule) => {
    const { antecedent, consequent } = rule;
    return {
      ...rule,
      n: size,
      na: countBaskets(antecedent),
      nb: countBaskets(consequent),
      nab: countBaskets([...antecedent, ...consequent]),
    };
  });
}

const SMALL_BASKETS = 'rules/baskets.csv';
const WITH_DATA = [
  ['arules_DATAFRAME.csv', SMALL_BASKETS, 13, false],
  ['arules_DATAFRAME_csv2.csv', SMALL_BASKETS, 13, false],
  ['arules_as_data_frame.csv', SMALL_BASKETS, 13, false],
  ['arules_write.csv', SMALL_BASKETS, 13, false],
  ['arules_write_default.txt', SMALL_BASKETS, 13, false],
  ['mlxtend_to_csv.csv', SMALL_BASKETS, 12, true],
  ['mlxtend_round3.csv', SMALL_BASKETS, 12, false, { rows: 23 }],
  ['groceries_arules_write.csv', 'basket/groceries.csv', 5668, false],
  ['groceries_mlxtend.csv', 'basket/groceries.csv', 5829, true],
];
const WITHOUT_DATA = [
  ['mlxtend_frozenset_small.csv', { n: 461, na: 50, nb: 54, nab: 48 }, true],
  ['mlxtend_joined_10col.csv', { n: 17_962, na: 1209, nb: 2047, nab: 819 }, true],
  ['TransactionalSchemaTest.pmml', { n: 5, na: 5, nb: 5, nab: 5 }, false],
];

describe("other tools' rule files", () => {
  test.each(WITH_DATA)('%s gives the true counts', async (name, baskets, size, isInferred, options) => {
    const rules = await read(getRuleFilePath(name), options);
    expect([rules.size, rules.info.nInferred ?? false]).toEqual([size, isInferred]);
    expect([...rules]).toEqual(await recountRules(rules, baskets));
  });

  test.each(WITHOUT_DATA)('%s gives the known n', async (name, firstCounts, isInferred) => {
    const rules = await read(getRuleFilePath(name));
    expect([rules.counts(0), rules.info.nInferred ?? false]).toEqual([firstCounts, isInferred]);
  });

  test('joined sets are split into their items', async () => {
    const rules = [...(await read(getRuleFilePath('mlxtend_joined_10col.csv')))];
    expect(rules[1].antecedent).toEqual([{ kind: 'item', name: 'GREEN REGENCY TEACUP AND SAUCER' }]);
    expect(rules.some(({ antecedent }) => antecedent.length === 2)).toBe(true);
  });

  test.each([
    ['mlxtend_round3.csv', /--rows/],
    ['mlxtend_support_only.csv', /cannot be recovered\. Supply/],
  ])('%s is rejected, naming the missing input', (name, message) => {
    const { status, stderr } = runCli(['analyze', getRuleFilePath(name)]);
    expect([status, stderr.trim().split('\n').length]).toEqual([1, 1]);
    expect(stderr).toMatch(message);
  });

  test('every file is covered', () => {
    const covered = [...WITH_DATA, ...WITHOUT_DATA].map(([name]) => name);
    expect(readdirSync(getDataPath('rules')).sort()).toEqual(
      [...covered, 'baskets.csv', 'mlxtend_support_only.csv'].sort(),
    );
  });

  test("the study of arules' rules equals that of the mined rules", () => {
    const imported = runCliJson(['analyze', getRuleFilePath('groceries_arules_write.csv')]);
    const mined = runCliJson(['analyze', getDataPath('basket/groceries.csv'), '--min-support', '0.001']);
    expect(imported.characteristics).toEqual(mined.characteristics);
    expect(imported.correlated.clusters).toEqual(mined.correlated.clusters);
  });
});
