import type { Note } from '../core/diagnostics.js';
import { packIntegers, unpackIntegers } from '../core/varints.js';
import type { Condition } from '../data/condition.js';
import type { Subtrees } from '../mining/association/itemset-tree.js';
import type { RuleSetInfo } from '../rules/rule-set.js';
import { toAsciiJson } from './lines.js';
import type { WorkerSettings } from './options.js';
import type { RowSummary } from './steps/padding.js';

/** The state that all tasks share. Items are identified by rank, most frequent first. */
export interface Plan {
  n: number;
  minCount: number;
  conditions: Condition[];
  counts: Int32Array;
  /** The condition key of each spelling that is merged into a frequent item, with the rank of that item. */
  aliases: [key: string, rank: number][];
  /** The sides on which each item may appear, as in `ItemAppearance`. */
  appearance: { inAntecedent: number[]; inConsequent: number[]; required: number[][] };
  /** Group `g` mines the itemsets whose rarest item has a rank in [`groupStarts[g]`, `groupStarts[g + 1]`). */
  groupStarts: Int32Array;
  info: RuleSetInfo;
}

/** The nodes of a tree from `offset` on. `sourceGroup` mined them, and `targetGroup` generates rules from them. */
export interface TreeSlice extends Subtrees {
  sourceGroup: number;
  targetGroup: number;
  offset: number;
}

interface Payloads {
  /** A batch of input, with batch-local item ids. */
  baskets: { conditions: Condition[]; lengths: Int32Array; items: Int32Array };
  /** The totals of one input partition. */
  counts: {
    n: number;
    conditions: Condition[];
    counts: Int32Array;
    repeatCounts: Int32Array;
    notes: Note[];
    batchCount: number;
    rowSummaries: RowSummary[];
    hasRepeatedId: boolean;
  };
  plan: Plan;
  /** For each projection: its weight (negated for a non-candidate row), its length, and its delta-coded ranks. */
  projections: { rows: Int32Array };
  itemsets: TreeSlice;
  /** Itemsets whose counts `targetGroup` needs. */
  request: TreeSlice;
  tables: { na: Int32Array; nb: Int32Array; nab: Int32Array; weight: number[] };
  /** The result of `packRules`, with ranks as condition ids. */
  best: { rules: Int32Array };
}

/** The payload of one Spark row. Spark's overhead is per row, so each contains thousands of baskets or rules. */
export type Message<Kind extends keyof Payloads = keyof Payloads> = { [K in Kind]: { kind: K } & Payloads[K] }[Kind];

/** Spark delivers all messages with one key to one task, consecutively. */
export type KeyedMessage = [key: number, message: Message];

/** The input of one step for one key. */
export interface Task {
  key: number;
  messages: AsyncIterable<Message>;
  plan: Plan;
  settings: WorkerSettings;
}

export function encodeMessage(message: Message): string {
  const fields = Object.entries(message);
  const json = toAsciiJson(Object.fromEntries(fields.filter(([, value]) => !(value instanceof Int32Array))));
  const columns = fields.flatMap(([name, value]) =>
    value instanceof Int32Array ? `["${name}",${value.length},"${packIntegers(value, 'values').toBase64()}"]` : [],
  );
  return `[${[json, ...columns].join()}]`;
}

export const isMessage = (line: string): boolean => line.startsWith('[{"kind":');

export function decodeMessage(text: string): Message {
  const [message, ...columns] = JSON.parse(text);
  for (const [name, length, packed] of columns) {
    message[name] = new Int32Array(length);
    unpackIntegers(Uint8Array.fromBase64(packed), 0, message[name], 'values');
  }
  return message;
}

/** The maximum number of nodes or tables in one message. */
const MAX_SLICE_LENGTH = 1 << 18;

/** Splits [0, `size`) into ranges of at most `length` entries. */
export function* iterateSlices(size: number, length = MAX_SLICE_LENGTH): Generator<[start: number, end: number]> {
  for (let start = 0; start < size; start += length) yield [start, Math.min(start + length, size)];
}

type TreeMessage = Message<'itemsets' | 'request'>;
type TreeHeader = Pick<TreeMessage, 'kind' | 'sourceGroup' | 'targetGroup'>;

/** Splits a tree into messages. */
export function* sliceTree(header: TreeHeader, { parent, rank, count }: Subtrees): Generator<TreeMessage> {
  for (const [offset, end] of iterateSlices(rank.length)) {
    const [parents, ranks, counts] = [parent, rank, count].map((column) => column.subarray(offset, end));
    yield { ...header, offset, parent: parents, rank: ranks, count: counts };
  }
}

function joinSlices(slices: TreeSlice[], name: keyof Subtrees): Int32Array {
  const joined = new Int32Array(slices.reduce((sum, slice) => sum + slice[name].length, 0));
  for (const slice of slices) joined.set(slice[name], slice.offset);
  return joined;
}

/** Reassembles the trees whose slices are in `messages`, which may be in any order. */
export async function gatherTrees(messages: AsyncIterable<Message>): Promise<(TreeHeader & Subtrees)[]> {
  const trees = new Map<string, TreeMessage[]>();
  for await (const slice of messages as AsyncIterable<TreeMessage>) {
    trees.getOrInsert(`${slice.sourceGroup} ${slice.targetGroup}`, []).push(slice);
  }
  return Array.from(trees.values(), (slices) => {
    const [{ kind, sourceGroup, targetGroup }] = slices;
    const [parent, rank, count] = (['parent', 'rank', 'count'] as const).map((name) => joinSlices(slices, name));
    return { kind, sourceGroup, targetGroup, parent, rank, count };
  });
}
