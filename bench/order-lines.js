// A seeded sales export, and the taxonomy of its products.
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { generate } from '../dist/node.js';
import { getCachedFile } from './harness.js';

const PRODUCT_COUNT = 4000;
const BASKETS_PER_BATCH = 10_000;
const COUNTRIES = ['United Kingdom', 'United Kingdom', 'United Kingdom', 'France', 'Germany', 'Spain', 'Norway'];
const START_TIME = Date.UTC(2024, 0, 1);
const DURATION = 730 * 86_400_000;

const getProductName = (item) => `PRODUCT NUMBER ${item}`;

async function writeOrderLines(path, lineCount) {
  const basketCount = Math.ceil(lineCount / 9);
  const { offsets, items, conditions } = await generate({
    transactions: basketCount,
    items: PRODUCT_COUNT,
    basketSize: 11,
    seed: 1,
  });
  const descriptor = openSync(path, 'w');
  let text = 'InvoiceNo,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country\n';
  for (let basket = 0; offsets[basket] < lineCount; basket++) {
    const time = new Date(START_TIME + (basket * DURATION) / basketCount).toISOString().slice(0, 19).replace('T', ' ');
    const customer = (basket * 7919) % 50_000;
    for (let line = offsets[basket]; line < Math.min(offsets[basket + 1], lineCount); line++) {
      const item = Number(conditions[items[line]].name);
      const price = (((item * 37) % 2000) + 25) / 100;
      const cells = [500_000 + basket, getProductName(item), 1 + (line % 12), time, price, customer];
      text += `${cells},${COUNTRIES[customer % COUNTRIES.length]}\n`;
    }
    if (basket % BASKETS_PER_BATCH > 0) continue;
    writeSync(descriptor, text);
    text = '';
  }
  writeSync(descriptor, text);
  closeSync(descriptor);
}

/** Returns the path of an export with `lineCount` lines, about ten to an invoice. */
export const getOrderLinesPath = (lineCount) =>
  getCachedFile(`order-lines-${lineCount}.csv`, (path) => writeOrderLines(path, lineCount));

/** Returns the path of a taxonomy with 20 products in each aisle and 10 aisles in each department. */
export function getProductTaxonomyPath() {
  const listEdges = (length, getEdge) => Array.from({ length }, (_, index) => getEdge(index));
  const edges = [
    'item,parent',
    ...listEdges(PRODUCT_COUNT + 1, (item) => `${getProductName(item)},aisle ${Math.floor(item / 20)}`),
    ...listEdges(PRODUCT_COUNT / 20 + 1, (aisle) => `aisle ${aisle},department ${Math.floor(aisle / 10)}`),
  ];
  return getCachedFile('product-taxonomy.csv', (path) => writeFileSync(path, `${edges.join('\n')}\n`));
}
