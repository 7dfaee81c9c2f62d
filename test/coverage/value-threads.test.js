import { expect, test } from 'vitest';
import { mine } from '../../dist/node.js';
import { createRandom } from '../../src/core/random.ts';

test('values over several blocks of baskets equal a recount, on any number of threads', async () => {
  const random = createRandom(3);
  const lines = { id: [], item: [], price: [] };
  const expectedValues = new Map();
  for (let id = 0; id < 280_000; id++) {
    const items = [...'abcd'].filter(() => random() < 0.4);
    const prices = items.map(() => Math.ceil(9 * random()));
    for (const [index, item] of items.entries()) {
      lines.id.push(id);
      lines.item.push(item);
      lines.price.push(prices[index]);
      for (let other = 0; other < index; other++) {
        const pair = items[other] + item;
        expectedValues.set(pair, (expectedValues.get(pair) ?? 0) + prices[other] + prices[index]);
      }
    }
  }
  for (const threads of [1, 3]) {
    const options = { id: ['id'], item: 'item', value: 'price', minCount: 1, minConfidence: 0, maxLength: 2, threads };
    const rules = await mine(lines, options);
    const getPair = ({ text }) => text.split(' → ').sort().join('');
    expect(new Map(Array.from(rules, (rule, index) => [getPair(rule), rules.extras.value[index]]))).toEqual(
      expectedValues,
    );
  }
});
