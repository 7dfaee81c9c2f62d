/** The k-th best entry of a ranking by `key` and then by `count`, both descending. */
export interface TopKThreshold {
  key: number;
  count: number;
}

/** Tracks the k-th best of a stream of (key, count) entries, in a min-heap of at most k entries. */
export class TopKTracker {
  private readonly k: number;
  private readonly keys: number[] = [];
  private readonly counts: number[] = [];

  constructor(k: number) {
    this.k = k;
  }

  /** Undefined until k entries have been added. */
  get threshold(): TopKThreshold | undefined {
    return this.keys.length < this.k ? undefined : { key: this.keys[0], count: this.counts[0] };
  }

  /** Adds an entry, unless `key` is NaN. `count` breaks ties between equal keys. */
  add(key: number, count = 0): void {
    if (this.keys.length < this.k) {
      if (!Number.isNaN(key)) this.insertEntry(key, count);
    } else if (this.outranks(key, count, 0)) this.replaceRoot(key, count);
  }

  private outranks(key: number, count: number, index: number): boolean {
    return key > this.keys[index] || (key === this.keys[index] && count > this.counts[index]);
  }

  /** Appends an entry. The heap is built once, when the k-th entry arrives. */
  private insertEntry(key: number, count: number): void {
    const { keys, counts, k } = this;
    counts.push(count);
    if (keys.push(key) < k) return;
    for (let index = (k >> 1) - 1; index >= 0; index--) this.replaceRoot(keys[index], counts[index], index);
  }

  /** Replaces the entry at `root` and sifts it down its subtree. */
  private replaceRoot(key: number, count: number, root = 0): void {
    const { keys, counts, k } = this;
    let index = root;
    for (let child = 2 * index + 1; child < k; child = 2 * index + 1) {
      if (child + 1 < k && this.outranks(keys[child], counts[child], child + 1)) child++;
      if (!this.outranks(key, count, child)) break;
      keys[index] = keys[child];
      counts[index] = counts[child];
      index = child;
    }
    keys[index] = key;
    counts[index] = count;
  }
}
