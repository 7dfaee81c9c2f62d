// Seeded inputs for the features suite. No constant of the product was tuned on them.
import { writeFile } from 'node:fs/promises';
import { getCachedFile } from './harness.js';

const PRODUCT_COUNT = 2500;
const BUNDLE_COUNT = 300;
const START_TIME = Date.UTC(2025, 0, 1);
const DURATION = 365 * 86_400_000;
const LINES_PER_ORDER = 7;

/** Returns draws from a linear congruential generator. `drawSkewed` favours the low integers below `count`. */
function createSampler(seed) {
  const state = Uint32Array.of(seed);
  const drawUniform = () => {
    state[0] = Math.imul(state[0], 1664525) + 1013904223;
    return (state[0] + 0.5) / 2 ** 32;
  };
  return {
    drawUniform,
    drawNormal: () => Math.sqrt(-2 * Math.log(drawUniform())) * Math.cos(2 * Math.PI * drawUniform()),
    drawSkewed: (count) => Math.floor(count * drawUniform() ** 2.5),
  };
}

/** Yields a table of 12 numbers and 8 labels, a binary class `churned`, 6 classes of `tier` and a number `spend`. */
function* generateCustomers(rowCount) {
  const { drawUniform, drawNormal, drawSkewed } = createSampler(1);
  const labelCounts = [2, 2, 3, 4, 6, 12, 30, 80];
  const names = [
    ...Array.from({ length: 12 }, (_, index) => `x${index}`),
    ...labelCounts.map((_, index) => `c${index}`),
  ];
  yield `${names},churned,tier,spend\n`;
  for (let row = 0; row < rowCount; row++) {
    const factor = drawNormal();
    const x = Array.from({ length: 12 }, (_, index) => drawNormal() + (index % 3) * 0.4 * factor);
    const c = labelCounts.map(drawSkewed);
    const risk =
      x[0] + 1.5 * (x[1] > 0.5 && c[2] === 0) - 0.7 * Math.abs(x[4]) + (c[0] === 1 ? x[7] : 0) + (c[5] % 3) / 2;
    const tier = Math.max(0, Math.min(5, Math.round(2 + x[2] + (c[3] === 1) - x[6] * (c[1] - 0.5) + drawNormal() / 2)));
    const spend = 50 * Math.exp(0.3 * x[3] + 0.4 * (c[4] < 2 && x[5] > 0) + 0.2 * drawNormal());
    const numbers = x.map((value, index) => (index % 2 ? Math.round(40 + 12 * value) : Math.exp(value / 2).toFixed(3)));
    const cells = [...numbers, ...c.map((label) => `v${label}`)].map((cell, index) =>
      index % 4 === 1 && drawUniform() < 0.08 ? '' : cell,
    );
    yield `${cells},${risk + drawNormal() > 1.7 ? 'yes' : 'no'},t${tier},${spend.toFixed(2)}\n`;
  }
}

/** Yields order lines made of bundles and of single products. Some bundles depend on the channel or on the date. */
function* generateOrders(lineCount) {
  const { drawUniform, drawSkewed } = createSampler(2);
  const bundles = Array.from({ length: BUNDLE_COUNT }, (_, index) =>
    Array.from({ length: 2 + (index % 4) }, () => drawSkewed(PRODUCT_COUNT)),
  );
  yield 'order,product,quantity,price,date,channel,repeats\n';
  for (let order = 0, line = 0; line < lineCount; order++) {
    const progress = Math.min(1, (order * LINES_PER_ORDER) / lineCount);
    const date = new Date(START_TIME + progress * DURATION).toISOString().slice(0, 10);
    const channel = ['web', 'store', 'phone'][drawSkewed(3)];
    const products = new Set();
    do {
      const index = drawSkewed(BUNDLE_COUNT);
      const rate = [channel === 'web' ? 0.9 : 0.5, 0.4 + progress / 2][index % 10] ?? 0.7;
      for (const product of bundles[index]) if (drawUniform() < rate) products.add(product);
      products.add(drawSkewed(PRODUCT_COUNT));
    } while (drawUniform() < 0.5);
    const orderCells = `${date},${channel},${1 + drawSkewed(5)}`;
    yield Array.from(products, (product) => {
      return `A${order},product ${product},${1 + drawSkewed(9)},${(99 + ((product * 53) % 3000)) / 100},${orderCells}\n`;
    }).join('');
    line += products.size;
  }
}

function* generateTaxonomy() {
  yield 'item,parent\n';
  for (let product = 0; product < PRODUCT_COUNT; product++) yield `product ${product},aisle ${product % 120}\n`;
  for (let aisle = 0; aisle < 120; aisle++) yield `aisle ${aisle},department ${aisle % 15}\n`;
}

const getGeneratedPath = (name, lines) =>
  getCachedFile(`features-${name}.csv`, (path) => writeFile(path, lines.toArray().join('')));

export const getCustomersPath = (rowCount) => getGeneratedPath(`customers-${rowCount}`, generateCustomers(rowCount));
export const getOrdersPath = (lineCount) => getGeneratedPath(`orders-${lineCount}`, generateOrders(lineCount));
export const getTaxonomyPath = () => getGeneratedPath('taxonomy', generateTaxonomy());
