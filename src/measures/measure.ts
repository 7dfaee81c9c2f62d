import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';

/** The four counts of a rule a → b. */
export interface Counts {
  /** The total number of transactions. */
  n: number;
  /** Transactions with the antecedent. */
  na: number;
  /** Transactions with the consequent. */
  nb: number;
  /** Transactions with both: the examples. */
  nab: number;
}

/** A rule's 2×2 table, under the symbols that the formulas use. */
export interface Cells extends Counts {
  /** a and b: the examples, equal to `nab`. */
  e: number;
  /** a and not b: the counter-examples. */
  x: number;
  /** b and not a. */
  y: number;
  /** Neither a nor b. */
  z: number;
  /** Not a. */
  ma: number;
  /** Not b. */
  mb: number;
  /** `e·z − x·y`, which is zero at independence. */
  d: number;
}

/** An interestingness measure: a function of the four counts, with its documentation. */
export interface Measure {
  id: string;
  name: string;
  /** NaN where the measure is undefined. `cells` is reused for the next table, so do not retain or mutate it. */
  compute(cells: Cells): number;
  /** The direction in which values are better. Default: higher. */
  better?: 'higher' | 'lower';
  /** Increases with the value, but still distinguishes rules where the value rounds to a constant. */
  rankKey?(cells: Cells): number;
  /** With n and nb fixed, more examples or fewer counter-examples never make a rule worse. Enables search pruning. */
  monotone?: boolean;
  /** Completes the sentence "It rewards rules that ...". */
  rewards?: string;
  /** Its names in other tools. */
  aliases?: readonly string[];
  formula?: string;
  range?: string;
  /** The tables on which the value is NaN, such as "na = 0 or nb = n". */
  undefinedWhen?: string;
  /** The other tables on which the value is infinite. */
  infiniteWhen?: string;
  /** The situation in which the measure is constant. */
  subject?: 'independence' | 'equilibrium' | 'other';
  /** A descriptive measure is unchanged when all counts are scaled; a statistical one is not. */
  nature?: 'descriptive' | 'statistical';
  source?: string;
  /** Caveats, such as differences from other implementations. */
  remark?: string;
}

/** The distinct contingency tables of a rule set, in columns. Table `i` represents `weight[i]` rules. */
export interface ContingencyTables {
  n: number;
  size: number;
  na: Int32Array;
  nb: Int32Array;
  nab: Int32Array;
  weight: Float64Array;
}

/** Returns the contingency table for the four counts. */
export function createCells(n: number, na: number, nb: number, nab: number): Cells {
  return setCells({ n, na, nb, nab, e: 0, x: 0, y: 0, z: 0, ma: 0, mb: 0, d: 0 }, na, nb, nab);
}

/** Overwrites `cells` with another table of the same n and returns it, so that loops need no allocation per table. */
export function setCells(cells: Cells, na: number, nb: number, nab: number): Cells {
  const { n } = cells;
  const x = na - nab;
  const y = nb - nab;
  const z = n - na - y;
  cells.na = na;
  cells.nb = nb;
  cells.nab = nab;
  cells.e = nab;
  cells.x = x;
  cells.y = y;
  cells.z = z;
  cells.ma = n - na;
  cells.mb = n - nb;
  cells.d = nab * z - x * y;
  return cells;
}

/** The key of a single-entry cache, through which measures scored in sequence on one table share expensive work. */
export class ContingencyCacheKey {
  private n = -1;
  private na = -1;
  private nb = -1;
  private nab = -1;

  /** Sets the key to these counts. Returns whether it changed, in which case the cached value is stale. */
  update({ n, na, nb, nab }: Counts): boolean {
    if (nab === this.nab && na === this.na && nb === this.nb && n === this.n) return false;
    this.n = n;
    this.na = na;
    this.nb = nb;
    this.nab = nab;
    return true;
  }
}

/** Returns the constraint that the counts violate, as a clause of a message, or undefined if they form a valid table. */
export function findCountError({ n, na, nb, nab }: Counts): Diagnostic | undefined {
  if (![n, na, nb, nab].every((count) => Number.isSafeInteger(count) && count >= 0)) {
    return createDiagnostic('count-not-integer', 'n, na, nb and nab must be non-negative integers');
  }
  if (n < 1) return createDiagnostic('count-n-zero', 'n must be at least 1');
  if (nab > na) return createDiagnostic('count-nab-above-na', 'nab ({nab}) is more than na ({na})', { nab, na });
  if (nab > nb) return createDiagnostic('count-nab-above-nb', 'nab ({nab}) is more than nb ({nb})', { nab, nb });
  const union = na + nb - nab;
  if (union <= n) return undefined;
  return createDiagnostic('count-union-above-n', 'na + nb - nab ({union}) is more than n ({n})', { union, n });
}
