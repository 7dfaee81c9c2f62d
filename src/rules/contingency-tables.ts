import { allocateSharedBuffer } from '../core/executor.js';
import type { ContingencyTables, Counts } from '../measures/measure.js';
import type { Sides } from './sides.js';

type Columns = Omit<ContingencyTables, 'n' | 'size'>;

/** Allocates shared-memory columns for `capacity` tables, and copies the first `size` tables of `source`. */
function allocateColumns(capacity: number, source?: Columns, size = 0): Columns {
  const allocateCounts = () => new Int32Array(allocateSharedBuffer(4 * capacity));
  const columns = {
    na: allocateCounts(),
    nb: allocateCounts(),
    nab: allocateCounts(),
    weight: new Float64Array(allocateSharedBuffer(8 * capacity)),
  };
  if (source)
    for (const name of ['na', 'nb', 'nab', 'weight'] as const) columns[name].set(source[name].subarray(0, size));
  return columns;
}

function hashCounts(na: number, nb: number, nab: number): number {
  const hash = Math.imul(na, 0x9e3779b1) ^ Math.imul(nb, 0x85ebca77) ^ Math.imul(nab, 0xc2b2ae3d);
  return hash ^ (hash >>> 15);
}

/** Some contingency tables, each with its number of rules. */
export type WeightedCounts = Record<'na' | 'nb' | 'nab' | 'weight', ArrayLike<number>>;

type CountedRules = Record<'antecedent' | 'consequent' | 'nab', Int32Array> & { sides: Sides };

/** Collects the distinct contingency tables of rules, each weighted by its number of rules. */
export class ContingencyTablesBuilder {
  private columns: Columns;
  /** An open-addressing hash table. A slot holds a table index plus 1, or 0 if it is empty. */
  private slots = new Int32Array(4096);
  private size = 0;

  /** Unwritten pages use no memory, so a large `capacity` only avoids reallocation. */
  constructor(capacity = 512) {
    this.columns = allocateColumns(capacity + 1);
  }

  /** Adds `weight` rules to the table with these counts, and returns the table's index. */
  add(na: number, nb: number, nab: number, weight: number): number {
    const { slots, columns } = this;
    const mask = slots.length - 1;
    let slot = hashCounts(na, nb, nab) & mask;
    for (let table = slots[slot] - 1; table >= 0; table = slots[slot] - 1) {
      if (((columns.na[table] ^ na) | (columns.nb[table] ^ nb) | (columns.nab[table] ^ nab)) === 0) {
        columns.weight[table] += weight;
        return table;
      }
      slot = (slot + 1) & mask;
    }
    const table = this.size++;
    slots[slot] = table + 1;
    columns.na[table] = na;
    columns.nb[table] = nb;
    columns.nab[table] = nab;
    columns.weight[table] = weight;
    if (this.size === columns.na.length) this.columns = allocateColumns(2 * this.size, columns, this.size);
    if (2 * this.size > mask) this.growIndex();
    return table;
  }

  /** Adds the rules in [`start`, `end`), and returns the table index of each. */
  addRules({ antecedent, consequent, nab, sides: { count } }: CountedRules, start: number, end: number): Int32Array {
    const indexes = new Int32Array(end - start);
    for (let rule = start; rule < end; rule++) {
      indexes[rule - start] = this.add(count[antecedent[rule]], count[consequent[rule]], nab[rule], 1);
    }
    return indexes;
  }

  addAll({ na, nb, nab, weight }: WeightedCounts): void {
    for (let table = 0; table < weight.length; table++) this.add(na[table], nb[table], nab[table], weight[table]);
  }

  /** Returns the tables from index `start` onwards. */
  build(n: number, start = 0): ContingencyTables {
    const { size, columns } = this;
    const { na, nb, nab, weight } = 8 * size < columns.na.length ? allocateColumns(size, columns, size) : columns;
    const truncate = <Values extends Int32Array | Float64Array>(values: Values) =>
      values.subarray(start, size) as Values;
    return { n, size: size - start, na: truncate(na), nb: truncate(nb), nab: truncate(nab), weight: truncate(weight) };
  }

  private growIndex(): void {
    const { na, nb, nab } = this.columns;
    const slots = new Int32Array(this.slots.length * (this.size < 2 ** 22 ? 4 : 2));
    const mask = slots.length - 1;
    for (let table = 0; table < this.size; table++) {
      let slot = hashCounts(na[table], nb[table], nab[table]) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = table + 1;
    }
    this.slots = slots;
  }
}

/** Returns a function that maps counts to their index in the given distinct tables, or to -1. */
export function createTableLookup({ n, size, na, nb, nab }: ContingencyTables): (counts: Counts) => number {
  const builder = new ContingencyTablesBuilder();
  for (let table = 0; table < size; table++) builder.add(na[table], nb[table], nab[table], 0);
  return (counts) => {
    const table = counts.n === n ? builder.add(counts.na, counts.nb, counts.nab, 0) : size;
    return table < size ? table : -1;
  };
}
