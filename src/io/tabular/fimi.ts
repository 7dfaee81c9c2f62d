import { InputError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import { type Condition, conditionText } from '../../data/condition.js';
import type { Dataset, Transactions } from '../../data/dataset.js';
import { checkLimit } from '../../data/limits.js';
import { normalizeLabel } from '../../data/names.js';
import { TransactionsBuilder } from '../../data/transactions-builder.js';
import { wasm } from '../../kernels/compiled/fimi.js';
import { instantiateKernel, type Kernel, reserveMemory } from '../../kernels/instantiate.js';

import {
  createDuplicateItemNotes,
  createNoteIfNonzero,
  createSkippedLineNotes,
  finalizeDataset,
} from '../inference/finalize-dataset.js';
import { relabelItems } from '../inference/relabel.js';
import { inputSpecs, type ReadOptions } from '../options.js';
import { CHUNK_BYTES, concatBytes, type Source } from '../source.js';
import { createEncodingError } from '../text.js';

/** Reserves capacity for `chunkCount` chunks like the first, so that the arrays are not copied as they grow. */
function reserveForFile({ items, offsets }: TransactionsBuilder, chunkCount: number): void {
  for (const list of [items, offsets]) list.reserve(Math.min(2 ** 28, Math.ceil(1.25 * chunkCount * list.length)));
}

/** Throws InputError if all lines have the same length and could be columns instead of baskets. */
function rejectAmbiguousColumns({ size, items, offsets, conditions }: Transactions, duplicateCount: number): void {
  const width = (items.length + duplicateCount) / size;
  if (
    size < 3 ||
    !Number.isInteger(width) ||
    offsets.some((end, index) => index > 0 && end - offsets[index - 1] > width)
  )
    return;
  const mayBeLong = width === 2 && size > 8 && conditions.length > 6;
  if (mayBeLong || duplicateCount > 2 + size / 20) {
    throw new InputError(
      'ambiguous-number-columns',
      width === 2
        ? 'Every line has {width} numbers, which could be columns rather than items. Use {@shape=basket} or {@shape=long}.'
        : 'Every line has {width} numbers, which could be columns rather than items. Use {@shape=basket}, or {@header=no} with {@shape} table, onehot or long.',
      { width },
    );
  }
}

/** Reads UTF-8 FIMI and SPMF files, which have one basket of item numbers per line. */
export async function readFimi({ chunks, size = 0 }: Source, options: ReadOptions): Promise<Dataset> {
  checkApplicability(options, inputSpecs, 'dataFile');
  // Allocating the large table triggers a full garbage collection, which takes longer than reading a small file.
  const scanner = new FimiScanner(size > 0 && size < 8_000_000 ? 2 ** 20 : 2 ** 23);
  let pendingParts: Uint8Array[] = [];
  let pendingLength = 0;
  let isReserved = false;
  for await (const chunk of chunks) {
    // A trailing CR is deferred, since an LF may follow it.
    const end = chunk.lastIndexOf(LINE_FEED) + 1 || chunk.subarray(0, -1).lastIndexOf(CARRIAGE_RETURN) + 1;
    if (end > 0) {
      scanner.addLines(...pendingParts, chunk.subarray(0, end));
      [pendingParts, pendingLength] = [[], 0];
      if (!isReserved) reserveForFile(scanner.builder, size / CHUNK_BYTES);
      isReserved = true;
    }
    if (end < chunk.length) pendingParts.push(concatBytes([chunk.subarray(end)]));
    pendingLength += chunk.length - end;
    checkLimit('lineLength', pendingLength);
  }
  if (pendingLength > 0) scanner.addLines(...pendingParts, Uint8Array.of(LINE_FEED));

  const { names, commentCount, blankLineCount, duplicateCount } = scanner;
  let data = scanner.builder.build(scanner.conditions);
  const getName = (condition: Condition) =>
    normalizeLabel(names.get(conditionText(condition)) ?? conditionText(condition));
  if (names.size > 0) data = relabelItems(data, data.conditions.map(getName));
  else if (options.shape === undefined) rejectAmbiguousColumns(data, duplicateCount);
  const mergedCount = scanner.conditions.length - data.conditions.length;
  const notes = [
    ...createSkippedLineNotes({ blank: blankLineCount, comment: commentCount }),
    ...createDuplicateItemNotes(duplicateCount),
    ...createNoteIfNonzero(mergedCount, 'named-items-merged', 'Merged {count|item} into another of the same name.'),
  ];
  return finalizeDataset(
    { data, shape: 'basket', notes, hasNumericLabels: names.size === 0 },
    { format: 'fimi' },
    options,
  );
}

type Counter = 'itemCount' | 'basketCount' | 'newItemCount' | 'duplicateCount' | 'blankLineCount';

interface FimiKernel extends Kernel, Record<Counter, WebAssembly.Global> {
  scanLines(...layout: number[]): number;
}

/** The byte offset of the number-to-item table in the kernel's memory. The text and the results follow it. */
const TABLE_OFFSET = 1024;
const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** Parses lines of item numbers. The kernel scans regular lines, and this class parses the others. */
class FimiScanner {
  readonly builder = new TransactionsBuilder();
  readonly conditions: Condition[] = [];
  /** The name that `@ITEM` lines declare for each number. */
  readonly names = new Map<string, string>();
  commentCount = 0;
  readonly #kernel = instantiateKernel<FimiKernel>(wasm);
  readonly #largeIds = new Map<string, number>();
  /** Numbers below this are looked up in the kernel's table, whose untouched pages take no memory. */
  readonly #slotCount: number;
  #directiveCount = 0;

  constructor(slotCount: number) {
    this.#slotCount = slotCount;
  }

  get blankLineCount(): number {
    return this.#kernel.blankLineCount.value;
  }

  get duplicateCount(): number {
    return this.#kernel.duplicateCount.value + this.builder.duplicateCount;
  }

  /** Parses the concatenation of `parts`, which must end with a line terminator. */
  addLines(...parts: Uint8Array[]): void {
    const kernel = this.#kernel;
    const { items, offsets } = this.builder;
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const textOffset = TABLE_OFFSET + 8 * this.#slotCount;
    const regionBytes = 8 * Math.ceil(length / 4 + 1);
    const [itemsOffset, endsOffset, newItemsOffset] = [
      textOffset + regionBytes,
      textOffset + 2 * regionBytes,
      textOffset + 3 * regionBytes,
    ];
    const memory = reserveMemory(kernel, newItemsOffset + regionBytes);
    const bytes = new Uint8Array(memory);
    let end = textOffset;
    for (const part of parts) {
      bytes.set(part, end);
      end += part.length;
    }
    for (let index = textOffset; index < end;) {
      index = kernel.scanLines(
        index,
        end,
        TABLE_OFFSET,
        this.#slotCount,
        itemsOffset,
        endsOffset,
        newItemsOffset,
        items.length,
        this.conditions.length,
      );
      for (const [list, byteOffset, count] of [
        [items, itemsOffset, kernel.itemCount.value],
        [offsets, endsOffset, kernel.basketCount.value],
      ] as const) {
        list.reserve(count).set(new Int32Array(memory, byteOffset, count), list.length);
        list.length += count;
      }
      const newItems = new Int32Array(memory, newItemsOffset, kernel.newItemCount.value);
      for (let itemIndex = 0; itemIndex < newItems.length; itemIndex++)
        this.conditions.push({ kind: 'item', name: `${newItems[itemIndex]}` });
      if (index < end) index = this.#parseIrregularLine(bytes, index);
    }
    checkLimit('distinctLabels', this.conditions.length);
    this.builder.checkSize();
  }

  /** Parses the line at `start`, where the kernel stopped. Returns the offset of the next line. */
  #parseIrregularLine(bytes: Uint8Array, start: number): number {
    let end = start;
    while (bytes[end] !== LINE_FEED && bytes[end] !== CARRIAGE_RETURN) end++;
    const line = decodeLine(bytes.subarray(start, end)).trim();
    if (line === '' || /^[@#%]/.test(line)) {
      const itemDirective = /^@ITEM=(\d+)=(.*\S)/.exec(line);
      if (itemDirective) this.names.set(itemDirective[1], itemDirective[2]);
      else if (!line.startsWith('@')) this.commentCount++;
      this.#directiveCount++;
    } else {
      for (const token of line.split(/\s+/)) this.builder.add(this.#internItem(token, bytes.buffer));
      this.builder.endBasket();
    }
    return end + (bytes[end] === CARRIAGE_RETURN && bytes[end + 1] === LINE_FEED ? 2 : 1);
  }

  #internItem(token: string, memory: ArrayBufferLike): number {
    if (!/^\d+$/.test(token)) {
      const line = this.builder.offsets.length + this.blankLineCount + this.#directiveCount;
      throw new InputError(
        'invalid-item-number',
        /^-[12]$|:/.test(token)
          ? 'Line {line} has {token} among item numbers. Sequences and utilities are not supported: write one basket of item numbers per line.'
          : 'Line {line} has {token} among item numbers. Correct it, or use {@delimiter=space} to read any text as an item.',
        { line, token },
      );
    }
    const createItem = () => this.conditions.push({ kind: 'item', name: token }) - 1;
    if (Number(token) < this.#slotCount && !/^0\d/.test(token)) {
      const slot = new Int32Array(memory, TABLE_OFFSET + 8 * Number(token), 1);
      slot[0] ||= createItem() + 1;
      return slot[0] - 1;
    }
    const id = this.#largeIds.get(token) ?? createItem();
    this.#largeIds.set(token, id);
    return id;
  }
}

let decoder: TextDecoder | undefined;

function decodeLine(bytes: Uint8Array): string {
  decoder ??= new TextDecoder('utf-8', { fatal: true });
  try {
    return decoder.decode(bytes);
  } catch {
    throw createEncodingError('utf-8');
  }
}
