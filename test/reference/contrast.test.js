// Contrasts on unmodified sales exports, against baskets that are built here from the CSV rows.
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { contrast } from '../../dist/node.js';
import { createRandom } from '../../src/core/random.js';
import { listRules, plantRule, recountBaskets, reportsAnything } from '../contrast/support.js';
import { countTrue, shuffleArray } from '../summary/support.js';
import { getDataPath, runCliJson } from '../support/cli.js';

const getWeekend = ({ Date: day }) => ([0, 6].includes(new Date(day).getUTCDay()) ? 'yes' : 'no');
const getQuarter = ({ Date: day }) => `${day.slice(0, 4)} Q${Math.ceil(day.slice(5, 7) / 3)}`;

/** Each question is the value of `--group`, the group of a line, and the item that has changed the most. */
const EXPORTS = [
  {
    file: 'BreadBasket_DMS.csv',
    id: ['Transaction'],
    item: 'Item',
    questions: [
      ['weekend(Date)', getWeekend, 'Scone'],
      ['year(Date),quarter(Date)', getQuarter, 'Spanish Brunch'],
      ['Time>=11:00', ({ Time: time }) => (time >= '11:00' ? 'Time>=11:00' : 'rest'), 'Pastry'],
    ],
  },
  {
    file: 'Groceries_dataset.csv',
    id: ['Member_number', 'Date'],
    item: 'itemDescription',
    questions: [
      ['weekend(Date)', getWeekend, undefined],
      ['year(Date),quarter(Date)', getQuarter, 'sausage'],
    ],
  },
  {
    file: 'online-retail-2010-12-01.csv',
    id: ['InvoiceNo'],
    item: 'Description',
    questions: [
      ['Country', ({ Country: country }) => country, undefined],
      ['Country=France', ({ Country: country }) => (country === 'France' ? 'Country=France' : 'rest'), undefined],
    ],
  },
];

describe.each(EXPORTS)('$file', ({ file, id, item, questions }) => {
  const path = getDataPath(`long/${file}`);
  const text = readFileSync(path, 'utf8').replaceAll('\0', '');
  const lines = Papa.parse(text, { header: true, skipEmptyLines: true }).data.filter((line) => !(line.Quantity <= 0));
  const orders = [...Map.groupBy(lines, (line) => String(id.map((column) => line[column]))).values()];
  const toBasket = (order) => [...new Set(order.map((line) => line[item].trim()).filter(Boolean))];
  const baskets = orders.map(toBasket);

  it.each(questions)('answers --group %s with the counts of a recount', (group, getGroup, firstItem) => {
    const result = runCliJson(['contrast', path, '--id', id, '--item', item, '--group', group]);
    const groups = Object.entries(Object.groupBy(baskets, (_, index) => getGroup(orders[index][0])));
    const mapGroups = (transform) => Object.fromEntries(groups.map(([name, members]) => [name, transform(members)]));
    expect(Object.fromEntries(result.groups.map(({ name, n }) => [name, n]))).toEqual(
      mapGroups(({ length }) => length),
    );
    expect(result.itemChanges[0]?.consequent[0]).toBe(firstItem);
    for (const difference of [...result.differences, ...result.itemChanges]) {
      expect(difference.groups).toEqual(mapGroups((members) => recountBaskets(members, difference)));
    }
  });

  it.each([[[0.35, 0.65]], [[0.7, 0.1, 0.1, 0.05, 0.05]]])(
    'reports anything in at most 10 of 200 shuffles into the fractions %s',
    async (fractions) => {
      const reportCount = await countTrue(200, async (seed) => {
        const shuffled = shuffleArray(baskets, seed);
        return reportsAnything(
          await contrast(fractions.map((fraction) => shuffled.splice(0, fraction * baskets.length))),
        );
      });
      expect(reportCount).toBeLessThanOrEqual(10);
    },
  );

  if (item !== 'Item') return;

  it('puts a planted difference first, and lists no other', async () => {
    const findPlanted = async (seed, rate) => {
      const [shuffled, random] = [shuffleArray(baskets, seed), createRandom(100 + seed)];
      const changed = shuffled.splice(0, baskets.length / 2).map((basket) => new Set(basket));
      for (const basket of changed) plantRule(['Juice'], 'Muffin', rate)(basket, random);
      return listRules(await contrast({ unchanged: shuffled, changed }));
    };
    for (let seed = 1; seed <= 20; seed++) {
      expect(await findPlanted(seed, 0.5)).toEqual(['Juice > Muffin']);
      // At this rate the difference is near the limit of detection.
      expect([[], ['Juice > Muffin']]).toContainEqual(await findPlanted(seed, 0.3));
    }
  });
});
