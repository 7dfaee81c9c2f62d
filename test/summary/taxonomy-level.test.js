import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { analyze } from '../../src/index.js';

const AISLES = ['fruit', 'drink', 'snack', 'soap', 'tool', 'toy'];
const PRODUCTS = AISLES.flatMap((aisle) => [1, 2, 3, 4, 5].map((number) => `${aisle} ${number}`));
const TAXONOMY = PRODUCTS.map((product) => [product, product.split(' ')[0]]);

/** Returns baskets of independent products. Half of those with an item that `isCause` accepts get `getEffect()` too. */
function generateBaskets(seed, isCause, getEffect) {
  const random = createRandom(seed);
  return Array.from({ length: 6000 }, () => {
    const basket = PRODUCTS.filter(() => random() < 0.04);
    return basket.some(isCause) && random() < 0.5 ? [...new Set([...basket, getEffect(random)])] : basket;
  });
}

const listSummaryItems = ({ summary }) =>
  summary.map(({ antecedent, consequent }) => [...antecedent, ...consequent].map(({ name }) => name).sort());

describe.each([1, 2, 3])('the summary, with the seed %i', (seed) => {
  const isFruit = (product) => product.startsWith('fruit');
  const getAnyDrink = (random) => `drink ${1 + Math.floor(5 * random())}`;

  it.each([
    ['two categories', isFruit, getAnyDrink, ['drink', 'fruit']],
    ['two products', (product) => product === 'fruit 2', () => 'drink 4', ['drink 4', 'fruit 2']],
    ['a category and a product', isFruit, () => 'drink 4', ['drink 4', 'fruit']],
    ['a product and a category', (product) => product === 'fruit 2', getAnyDrink, ['drink', 'fruit 2']],
  ])('states an effect between %s at that level alone', async (_, isCause, getEffect, expected) => {
    const study = await analyze(generateBaskets(seed, isCause, getEffect), {
      taxonomy: TAXONOMY,
      minCount: 30,
      noValidate: true,
      measures: 'lift,confidence',
    });
    expect(listSummaryItems(study)).toEqual([expected]);
  });
});

describe('the summary with values', () => {
  const random = createRandom(1);
  const pairs = [
    ['bread', 'jam', 0.3, 1],
    ['wine', 'cheese', 0.05, 30],
  ];
  const lines = Array.from({ length: 2000 }, (_, order) => [
    { order, product: 'bag', price: 0 },
    ...pairs.flatMap(([first, second, support, price]) =>
      random() < support ? [first, second].map((product) => ({ order, product, price })) : [],
    ),
  ]).flat();
  const summarize = (options) =>
    analyze(lines, { id: 'order', item: 'product', value: 'price', measures: 'lift,confidence', ...options });

  it('gives each rule its value, and ranks and tests by it on request', async () => {
    const study = await summarize({});
    expect(study.summary.map(({ value, nab }) => value / nab)).toEqual([2, 60]);
    expect(listSummaryItems(await summarize({ by: 'value' }))).toEqual([
      ['cheese', 'wine'],
      ['bread', 'jam'],
    ]);
    expect(listSummaryItems(await summarize({ where: 'value>3000' }))).toEqual([['cheese', 'wine']]);
  });
});
