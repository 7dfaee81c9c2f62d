import { createRandom } from '../../src/core/random.js';
import { formatCsvLine } from '../../src/io/tabular/csv-line.js';
import { MARKUP_LABEL } from './support.js';

const TOWNS = ['Leeds', MARKUP_LABEL, 'York', 'Hull', 'Bath', 'Ely'];
export const RARE_TOWN = 'Tinyville';

/** Creates customers who leave, and spend more, if `income` is missing, in two of the towns, or after June. */
export function createCustomers(size = 1500) {
  const random = createRandom(3);
  return Array.from({ length: size }, (_, row) => {
    const town = row < 3 ? RARE_TOWN : TOWNS[Math.floor(random() * TOWNS.length)];
    const joined = new Date(Date.UTC(2024, 0, 1 + Math.floor(random() * 240))).toISOString().slice(0, 10);
    const income = random() < 0.15 ? '' : Math.round(20 + 60 * random());
    const isAtRisk = income === '' || [RARE_TOWN, ...TOWNS.slice(0, 2)].includes(town) || joined >= '2024-07-20';
    const left = row < 3 || random() < (isAtRisk ? 0.75 : 0.08) ? 'yes' : 'no';
    return { town, joined, income, left, spend: Math.round(100 + 40 * isAtRisk + 60 * (random() + random())) };
  });
}

/** Creates baskets of eight months. The confidence of tea → `MARKUP_LABEL` rises, and the frequency of soup falls. */
export function createMonthlyBaskets(size = 4000) {
  const random = createRandom(4);
  return Array.from({ length: size }, (_, basket) => {
    const month = basket % 8;
    const hasTea = random() < 0.5;
    const items = [
      hasTea && 'tea',
      random() < (hasTea ? 0.15 + 0.1 * month : 0.85 - 0.1 * month) && MARKUP_LABEL,
      random() < 0.5 - 0.05 * month && 'soup',
      random() < 0.4 && 'bread',
    ];
    return items.filter(Boolean).map((item) => ({ order: `o${basket}`, date: `2024-0${month + 1}-15`, item }));
  }).flat();
}

/** Formats the `columns` of `records` as CSV. */
export const formatRecords = (records, columns = Object.keys(records[0])) =>
  [columns, ...records.map((record) => columns.map((name) => record[name]))].map(formatCsvLine).join('');
