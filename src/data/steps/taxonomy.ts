import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError, LimitError, UsageError } from '../../core/errors.js';
import { foldLabel, normalizeLabel } from '../names.js';
import type { TaxonomyEdge } from './options.js';

/** Each item holds a list of its ancestors, so this bounds the memory, and the depth of the recursion. */
const MAX_TAXONOMY_DEPTH = 1000;

/** A directed acyclic graph from items to their parents. An item may have several. */
export class Taxonomy {
  /** The number of levels above the lowest. */
  readonly depth: number;
  readonly #parents = new Map<string, string[]>();
  readonly #heights = new Map<string, number>();
  readonly #names = new Set<string>();
  readonly #childByFoldedName = new Map<string, string>();

  /** Unless `keepCase` is true, an item matches a child in any letter case. Throws InputError at a cycle. */
  constructor(edges: Iterable<TaxonomyEdge>, keepCase = false) {
    for (const edge of edges) {
      const [item, parent] = edge.map(normalizeLabel);
      if (item === '' || parent === '') continue;
      this.#names.add(item).add(parent);
      if (!keepCase) this.#childByFoldedName.getOrInsert(foldLabel(item), item);
      const parents = this.#parents.getOrInsert(item, []);
      if (!parents.includes(parent)) parents.push(parent);
    }
    this.depth = this.#parents.keys().reduce((depth, item) => Math.max(depth, this.getHeight(item)), 0);
  }

  /** Returns `item` as the taxonomy spells it. */
  #getKey(item: string): string {
    return this.#names.has(item) ? item : (this.#childByFoldedName.get(foldLabel(item)) ?? item);
  }

  /** Whether `item` is a child or a parent. */
  hasName(item: string): boolean {
    return this.#names.has(this.#getKey(item));
  }

  getParents(item: string): readonly string[] {
    return this.#parents.get(this.#getKey(item)) ?? [];
  }

  /** Returns the length of the longest chain of parents from `item`, which was reached through `path`. */
  getHeight(item: string, path: string[] = []): number {
    const key = this.#getKey(item);
    const knownHeight = this.#parents.has(key) ? this.#heights.get(key) : 0;
    if (knownHeight === -1) {
      const cycle = [...path.slice(path.findIndex((name) => this.#getKey(name) === key)), item];
      const template =
        'The taxonomy has a cycle, in which each name is a child of the next: {cycle:12}. Remove a row, or rename a category that has the name of an item.';
      throw new InputError('taxonomy-cycle', template, { cycle });
    }
    if (path.length + (knownHeight ?? 0) > MAX_TAXONOMY_DEPTH) {
      const params = { maxDepth: MAX_TAXONOMY_DEPTH, item };
      throw new LimitError('taxonomy-too-deep', 'The taxonomy has more than {maxDepth} levels, at {item}.', params);
    }
    if (knownHeight !== undefined) return knownHeight;
    this.#heights.set(key, -1);
    path.push(item);
    const height = 1 + this.getParents(item).reduce((max, parent) => Math.max(max, this.getHeight(parent, path)), 0);
    path.pop();
    this.#heights.set(key, height);
    return height;
  }

  /** Returns every ancestor of `item`, the nearest first. */
  listAncestors(item: string): string[] {
    const ancestors = new Set(this.getParents(item));
    for (const ancestor of ancestors) for (const parent of this.getParents(ancestor)) ancestors.add(parent);
    return [...ancestors];
  }

  /** Returns the names `level` steps above `item`. A chain that ends sooner contributes its top. */
  listAtLevel(item: string, level: number): string[] {
    let names = [item];
    for (let step = Math.min(level, this.getHeight(item)); step > 0; step--) {
      names = [...new Set(names.flatMap((name) => (this.getHeight(name) > 0 ? this.getParents(name) : name)))];
    }
    return names;
  }
}

/** Throws UsageError if `level` exceeds `depth`, the highest level that the data reaches. */
export function checkLevel(level: number | undefined, depth: number): void {
  if (level === undefined || level <= depth) return;
  const template = '{@level} must be from 0, for the items, to {depth}, for the top categories; got {level}.';
  throw new UsageError('level-out-of-range', template, { level, depth });
}

export function createUnmatchedTaxonomyError(examples: readonly string[]): InputError {
  return new InputError(
    'taxonomy-unmatched',
    'The taxonomy gives no parent to any item of the data, such as {examples:3}. Its rows must be item,parent.',
    { examples },
  );
}

/** Returns a note on the `items` that have no parent, if there are any. */
export function createOrphanNotes(items: readonly string[]): Diagnostic[] {
  const params = { count: items.length, items };
  return items.length > 0
    ? [createDiagnostic('items-without-parent', 'Found {count|item} with no parent: {items:3}.', params)]
    : [];
}
