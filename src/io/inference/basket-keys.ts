// Infers which leading cells of a basket are not items, and verifies that on all rows.
import { InputError } from '../../core/errors.js';
import { isWholeNumber } from '../../core/parse-number.js';
import { IntList } from '../../core/typed-arrays.js';
import { isIdColumnName } from './column-names.js';
import { findNumberedSeries } from './header.js';
import type { LabelDictionary } from './label-dictionary.js';
import { LIST_SEPARATOR } from './records.js';
import { countNumberingCells, isConsecutiveSequence } from './row-numbers.js';
import {
  computeFraction,
  computeSampleStatistics,
  countNonEmpty,
  findCommonDigitPattern,
  getDigitPattern,
  type Sample,
  TYPE_SAMPLE_SIZE,
} from './sample-statistics.js';
import type { ShapeRequest } from './shape-options.js';
import { StringIntMap } from './string-int-map.js';

/** The cells at the start of each row that are not items. */
export interface KeyLayout {
  keyCellCount: number;
  /**
   * What each row must confirm. `id`: the first cell is an id, inferred from its values. `namedId`: the header says so.
   * `prefix`: it starts with one, as in `T100: oat`. `length`: the last key cell is the number of items.
   */
  keyKind?: 'id' | 'namedId' | 'prefix' | 'length';
  /** The digit pattern of the inferred ids, if they have one. */
  keyPattern?: string;
}

export const ID_PREFIX = /^\s*([^:\s]*\d):\s/;
/** Ids without a digit pattern, such as names, may have this fraction of duplicates. */
const MAX_DUPLICATE_RATE = 0.02;
/** Small enough that few keys survive a minor garbage collection. */
const BLOCK_KEY_COUNT = 256;

const areDistinct = (texts: readonly unknown[]) => new Set(texts).size === texts.length;
const hasIdPrefixes = (rows: Sample) => rows.length > 2 && rows.every((row) => ID_PREFIX.test(row[0]));

/** Returns whether the first cells are distinct or repeated keys, or undefined if they resemble the items after them. */
export function classifyLeadingKey(rows: Sample): 'distinct' | 'repeated' | undefined {
  const firstCells = rows.map((row) => row[0]);
  const rowTails = rows.map((row) => row.slice(1));
  const otherCells = rowTails.slice(0, TYPE_SAMPLE_SIZE).flatMap((row) => row.filter((cell) => cell !== ''));
  if (rows.length < 2 || otherCells.length === 0 || hasIdPrefixes(rows)) return undefined;
  if (
    rows.length >= 20 &&
    new Set(firstCells).size >= (1 - MAX_DUPLICATE_RATE) * rows.length &&
    computeSampleStatistics(rowTails).recurrenceRate > 0.8
  ) {
    const items = new Set(rowTails.flat());
    if (computeFraction(firstCells, (cell) => items.has(cell)) < 0.05) return 'distinct';
  }
  const pattern = findCommonDigitPattern(firstCells);
  if (!pattern || computeFraction(otherCells, (cell) => getDigitPattern(cell) === pattern) > 0.2) return undefined;
  return areDistinct(firstCells) ? 'distinct' : 'repeated';
}

/** Infers the key cells from the first rows. `KeyVerifier` rejects keys that repeat. */
export function inferKeyLayout(header: readonly string[] | undefined, body: Sample, options: ShapeRequest): KeyLayout {
  if (options.keepColumns || options.ignoreColumns) return { keyCellCount: 0 };
  if (hasIdPrefixes(body)) return { keyCellCount: 0, keyKind: 'prefix' };
  const series = header && findNumberedSeries(header);
  if (header && countNonEmpty(header) > 1 && isIdColumnName(header[0]))
    return { keyCellCount: series?.start ?? 1, keyKind: 'namedId' };
  if (series) return { keyCellCount: series.start };
  const firstCells = body.map((row) => row[0]);
  const numberingCellCount = body.every((row) => countNonEmpty(row) === 1) ? 0 : countNumberingCells(body);
  if (numberingCellCount > Number(isConsecutiveSequence(firstCells)))
    return { keyCellCount: numberingCellCount, keyKind: 'length' };
  const kind = numberingCellCount > 0 ? 'distinct' : classifyLeadingKey(body);
  if (!kind || (kind === 'repeated' && options.shape)) return { keyCellCount: 0 };
  return { keyCellCount: 1, keyKind: 'id', keyPattern: findCommonDigitPattern(firstCells) };
}

/** Orders keys by length, then by code unit. The loop is faster than the string comparison operators. */
function followsKey(key: string, previousKey: string): boolean {
  if (key.length !== previousKey.length) return key.length > previousKey.length;
  let index = 0;
  while (index < key.length - 1 && key.charCodeAt(index) === previousKey.charCodeAt(index)) index++;
  return key.charCodeAt(index) > previousKey.charCodeAt(index);
}

/** Stores the id of each basket, to test after the last row whether they are ids. */
export class KeyVerifier {
  readonly #layout: KeyLayout;
  /** Joined keys, which take far less memory than one string each. */
  readonly #blocks: string[] = [];
  readonly #rows = new IntList();
  #pendingKeys: string[] = [];
  #previousKey = '';
  /** Ascending keys are distinct, so most files need no hashing. */
  #isAscending = true;

  constructor(layout: KeyLayout) {
    this.#layout = layout;
  }

  add(key: string, row: number): void {
    this.#isAscending &&= followsKey(key, this.#previousKey);
    this.#previousKey = key;
    this.#rows.push(row);
    if (this.#pendingKeys.length === BLOCK_KEY_COUNT)
      this.#blocks.push(this.#pendingKeys.splice(0).join(LIST_SEPARATOR));
    this.#pendingKeys.push(key);
  }

  /** Yields each key with its row number. */
  *entries(): Generator<[key: string, row: number]> {
    let index = 0;
    for (const block of this.#getBlocks())
      for (const key of block.split(LIST_SEPARATOR)) yield [key, this.#rows.values[index++]];
  }

  #getBlocks = () => [...this.#blocks, this.#pendingKeys.join(LIST_SEPARATOR)];

  /** Returns false if the inferred ids are items. Throws if ids repeat, or if only some rows start with one. */
  verify(items: LabelDictionary, { shape }: ShapeRequest): boolean {
    const { keyKind, keyPattern } = this.#layout;
    const isNamed = keyKind !== 'id';
    const source = keyPattern?.split('0').map(RegExp.escape).join('\\d+') ?? '(?!)';
    const blockPattern = new RegExp(`^${source}(?:${LIST_SEPARATOR}${source})*$`);
    if (
      isNamed
        ? this.#isAscending || shape
        : this.#isAscending && this.#getBlocks().every((block) => blockPattern.test(block))
    )
      return true;

    const seenKeys = new StringIntMap();
    let duplicateCount = 0;
    for (const [key, row] of this.entries()) {
      const isDuplicate = key !== '' && seenKeys.get(key) !== undefined;
      seenKeys.set(key, 0);
      const isRegular = isNamed || key === '' || blockPattern.test(key);
      if (isRegular && !isDuplicate) continue;
      if (isRegular && !shape) {
        throw new InputError(
          'repeated-leading-keys',
          'Each row starts with a key, and the keys repeat, such as {example} in row {row}. Add {@shape=long} if rows with the same key are one basket, {@shape=basket} and {@ignoreColumns=$position} if each row is one, or {@shape=table}.',
          { example: key, row, position: { literal: '1' } },
        );
      }
      const isItem = keyPattern
        ? isDuplicate || !/^[^;|,\t]*\d[^;|,\t]*$/.test(key)
        : isDuplicate && ++duplicateCount > MAX_DUPLICATE_RATE * this.#rows.length;
      if (!isItem && !items.has(key)) continue;
      // Row numbers that were read as items would add to the counts of numeric items.
      if (keyPattern !== '0' || !items.texts.some(isWholeNumber)) return false;
      throw new InputError(
        'inconsistent-leading-keys',
        'The first rows start with an id, but row {row} starts with {example}. Add {@ignoreColumns=$position} if every first cell is an id, or {@keepColumns=$position} if it is an item.',
        { example: key, row, position: { literal: '1' } },
      );
    }
    return true;
  }
}
