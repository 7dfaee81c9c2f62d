import { hashInt32 } from '../core/random.js';
import { IntList, insertionSort } from '../core/typed-arrays.js';

/** A trie of id lists. Node 0 is the empty list, and any other node is its parent plus one id. */
export class PrefixTree {
  readonly parent = new IntList();
  readonly id = new IntList();
  /** An open-addressing hash table of nodes, keyed by parent and id. */
  private slots = new Int32Array(1024);

  constructor() {
    this.append(0, -1);
  }

  get size(): number {
    return this.id.length;
  }

  /** Returns the node that extends `parent` by `id`, or 0 if there is none. */
  findChild(parent: number, id: number): number {
    return this.slots[this.findSlot(parent, id)];
  }

  /** Returns the node that extends `parent` by `id`, and creates it if there is none. */
  extend(parent: number, id: number): number {
    const slot = this.findSlot(parent, id);
    if (this.slots[slot] !== 0) return this.slots[slot];
    const node = this.append(parent, id);
    this.slots[slot] = node;
    if (2 * node > this.slots.length) this.growIndex();
    return node;
  }

  /** Appends a copy of `node` and returns it. Lookups still return the original. */
  duplicateNode(node: number): number {
    return this.append(this.parent.values[node], this.id.values[node]);
  }

  private append(parent: number, id: number): number {
    this.parent.push(parent);
    this.id.push(id);
    return this.size - 1;
  }

  private findSlot(parent: number, id: number): number {
    const { slots } = this;
    const parents = this.parent.values;
    const ids = this.id.values;
    const mask = slots.length - 1;
    let slot = hashInt32(Math.imul(parent, 0x9e3779b1) + id) & mask;
    while (slots[slot] !== 0 && (parents[slots[slot]] !== parent || ids[slots[slot]] !== id)) slot = (slot + 1) & mask;
    return slot;
  }

  private growIndex(): void {
    const { parent, id, size } = this;
    this.slots = new Int32Array(2 * this.slots.length);
    for (let node = 1; node < size; node++) this.slots[this.findSlot(parent.values[node], id.values[node])] ||= node;
  }
}

/** Sorts a short list in place by insertion sort. Returns `ids`. */
export function sortIds(ids: IntList): IntList {
  insertionSort(ids.values, 0, ids.length);
  return ids;
}

/** A trie of id sets. Equal sets share a node, whatever the order of their ids. */
export class SetTrie extends PrefixTree {
  /** Returns the node of the set `ids` under `root`. Sorts `ids` in place. */
  addSet(ids: IntList, root = 0): number {
    const { values, length } = sortIds(ids);
    let node = root;
    for (let index = 0; index < length; index++) {
      if (index === 0 || values[index] !== values[index - 1]) node = this.extend(node, values[index]);
    }
    return node;
  }

  /** Returns the node of the union of `node` and `id`. It takes one lookup if `id` is the maximum of the union. */
  addMember(node: number, id: number): number {
    const maxId = this.id.values[node];
    if (maxId <= id) return maxId === id ? node : this.extend(node, id);
    return this.extend(this.addMember(this.parent.values[node], id), maxId);
  }
}
