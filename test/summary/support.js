import { createRandom } from '../../src/core/random.js';

/** Returns `rowCount` records with uniform columns `x0`, `x1`, ..., of which every fourth is categorical. */
export function generateRecords(seed, rowCount, columnCount, getTarget) {
  const random = createRandom(seed);
  return Array.from({ length: rowCount }, () => {
    const record = {};
    for (let column = 0; column < columnCount; column++) {
      record[`x${column}`] = column % 4 === 0 ? 'abcd'[Math.floor(4 * random())] : Math.round(1000 * random()) / 10;
    }
    return { ...record, y: getTarget(record, random) };
  });
}

/** Returns baskets of independent items `i0`, `i1`, ..., after `modify` has changed each set. */
export function generateBaskets(seed, basketCount, itemCount, modify = () => {}) {
  const random = createRandom(seed);
  return Array.from({ length: basketCount }, () => {
    const basket = new Set(['bag']);
    for (let item = 0; item < itemCount; item++) if (random() < 0.3 / (1 + item / 8)) basket.add(`i${item}`);
    modify(basket, random);
    return [...basket];
  });
}

export function shuffleArray(values, seed) {
  const random = createRandom(seed);
  return values
    .map((value) => [random(), value])
    .sort(([a], [b]) => a - b)
    .map(([, value]) => value);
}

/** Evaluates a condition on a record, independently of the library. */
function meetsCondition(record, condition) {
  const value = record[condition.column];
  if (condition.kind === 'missing') return value === null;
  if (value === null) return false;
  if (condition.kind === 'equals') return value === condition.value;
  if (condition.kind === 'set') return condition.values.includes(value);
  if (condition.kind === 'dates') return value >= (condition.from ?? '') && value < (condition.before ?? '9');
  const { lower, upper, lowerOpen, upperOpen } = condition;
  return (
    (lower === null || (lowerOpen ? value > lower : value >= lower)) &&
    (upper === null || (upperOpen ? value < upper : value <= upper))
  );
}

export const filterRecords = (records, conditions) =>
  records.filter((record) => conditions.every((condition) => meetsCondition(record, condition)));

export const listColumns = ({ antecedent }) => antecedent.map(({ column }) => column).sort();

export async function countTrue(runCount, predicate) {
  let count = 0;
  for (let seed = 1; seed <= runCount; seed++) count += Number(await predicate(seed));
  return count;
}
