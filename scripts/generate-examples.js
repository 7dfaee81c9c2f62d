// node scripts/generate-examples.js   Writes the two synthetic examples that the manual's guides use.
import { writeFileSync } from 'node:fs';
import { randomLcg } from 'd3-random';

const random = randomLcg(0.42);
const drawChance = (probability) => random() < probability;
const drawInteger = (min, max) => min + Math.floor(random() * (max - min + 1));
const drawEntry = (entries) => entries[drawInteger(0, entries.length - 1)];

function writeExample(name, rows) {
  writeFileSync(`${import.meta.dirname}/../examples/${name}`, rows.map((row) => `${row.join(',')}\n`).join(''));
}

/** [name, aisle, price, probability of being bought independently] */
const PRODUCTS = [
  ['milk', 'dairy', 1.1, 0.25],
  ['butter', 'dairy', 2.9, 0.06],
  ['cheese', 'dairy', 4.5, 0.08],
  ['eggs', 'dairy', 3.2, 0.1],
  ['bread', 'bakery', 2.4, 0.22],
  ['croissant', 'bakery', 1.2, 0.08],
  ['pasta', 'pantry', 1.6, 0.12],
  ['pesto', 'pantry', 3.1, 0.02],
  ['flour', 'pantry', 1.3, 0.07],
  ['sugar', 'pantry', 1.4, 0.04],
  ['cereal', 'pantry', 3.6, 0.09],
  ['crisps', 'snacks', 1.9, 0.06],
  ['salsa', 'snacks', 2.2, 0.02],
  ['nachos', 'snacks', 2.1, 0.06],
  ['coffee', 'drinks', 6.5, 0.12],
  ['tea', 'drinks', 2.8, 0.09],
  ['beer', 'drinks', 5.4, 0.14],
  ['wine', 'drinks', 8.9, 0.09],
  ['gin', 'drinks', 17, 0.04],
  ['tonic', 'drinks', 1.5, 0.02],
  ['lemons', 'produce', 0.6, 0.05],
  ['apples', 'produce', 2.3, 0.16],
];

/** [antecedent, consequent, probability on weekdays, probability at weekends] */
const PLANTED_RULES = [
  ['pasta', 'pesto', 0.55, 0.55],
  ['gin', 'tonic', 0.8, 0.8],
  ['nachos', 'salsa', 0.6, 0.6],
  ['flour', 'sugar', 0.5, 0.5],
  ['cereal', 'milk', 0.7, 0.7],
  ['bread', 'butter', 0.3, 0.3],
  ['wine', 'cheese', 0.4, 0.4],
  ['tea', 'lemons', 0.3, 0.3],
  ['beer', 'crisps', 0.1, 0.75],
];

function createOrderLines(orderNumber, orderCount) {
  const date = new Date(Date.UTC(2024, 0, 1 + Math.floor((366 * (orderNumber - 1)) / orderCount)));
  const isWeekend = date.getUTCDay() % 6 === 0;
  const basket = new Set(PRODUCTS.filter((product) => drawChance(product[3])).map(([name]) => name));
  if (isWeekend && drawChance(0.2)) basket.add('croissant');
  for (const [antecedent, consequent, ...probabilities] of PLANTED_RULES) {
    if (basket.has(antecedent) && drawChance(probabilities[Number(isWeekend)])) basket.add(consequent);
  }
  const orderCells = [orderNumber, date.toISOString().slice(0, 10), drawEntry(['North', 'South'])];
  return PRODUCTS.filter(([name]) => basket.has(name)).map(([name, aisle, price]) => {
    const quantity = drawChance(0.005) ? -1 : drawInteger(1, 3);
    return [...orderCells, name, aisle, quantity, price];
  });
}

function createCustomer(customerNumber) {
  const contract = drawEntry(['monthly', 'monthly', 'annual', 'biennial']);
  const [months, calls, fee] = [drawInteger(1, 60), Math.floor(7 * random() ** 2), drawInteger(20, 110)];
  const payment = drawEntry(['card', 'transfer', 'invoice']);
  const logOdds =
    -3.2 +
    3.4 * (contract === 'monthly' && months <= 12) +
    3 * (calls >= 4) +
    1.6 * (fee >= 80 && payment === 'invoice');
  const spend = Math.round(fee * (contract === 'monthly' ? 9 : 12) * (0.8 + 0.4 * random()));
  const churn = drawChance(1 / (1 + Math.exp(-logOdds))) ? 'yes' : 'no';
  return [`C${customerNumber}`, contract, months, calls, fee, payment, spend, churn];
}

const ORDER_COUNT = 2500;
writeExample('sales.csv', [
  ['Invoice', 'Date', 'Store', 'Product', 'Aisle', 'Quantity', 'Price'],
  ...Array.from({ length: ORDER_COUNT }, (_, index) => createOrderLines(index + 1, ORDER_COUNT)).flat(),
]);
writeExample('customers.csv', [
  ['customer_id', 'contract', 'months', 'calls', 'fee', 'payment', 'spend', 'churn'],
  ...Array.from({ length: 2000 }, (_, index) => createCustomer(index + 1001)),
]);
