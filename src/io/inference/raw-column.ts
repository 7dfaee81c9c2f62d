import {
  type DecimalMark,
  inferDecimalMark,
  isNumeric,
  parseNumber,
  parseSimpleNumber,
  splitUnit,
} from '../../core/parse-number.js';
import { releaseArrays } from '../../core/typed-arrays.js';
import { type CategoricalColumn, isNumericType, type SourceType } from '../../data/dataset.js';
import type { CellIndex, ColumnRange } from './cell-index.js';
import { CACHE_MISS, CodeCache } from './code-cache.js';
import { BLANK_ID, LabelDictionary } from './label-dictionary.js';
import type { Cell } from './records.js';

/** The code of a cell whose value is the next entry of its column's `numbers`. */
const NUMBER_CODE = -2;

/** After this many distinct values, a numeric column stores numbers instead of labels. */
const MAX_NUMERIC_LABELS = 4096;
/** A label costs far more than a number, so the columns of a wide table share this many, down to a minimum for each. */
const TOTAL_NUMERIC_LABELS = 2 ** 18;
const MIN_NUMERIC_LABELS = 32;

/** A shorter buffer that has been replaced is left to the garbage collector. */
const MIN_RELEASED_LENGTH = 2 ** 18;

/** Untouched pages of a large buffer use no physical memory, so growing it faster saves copies at no cost. */
const growCapacity = (length: number): number => (length > 2 ** 15 && length < 2 ** 22 ? 4 : 2) * length;

/** Compact storage for the cells of one column, until its type is inferred from the whole file. */
export class RawColumn {
  readonly name: string;
  labels = new LabelDictionary();
  /** For each label, the row number of its first occurrence. */
  firstRows: number[] = [];
  /** Declared categorical by the format or an option. */
  isNominal = false;
  /** Never switches to storing numbers, because the column may contain ids or items. */
  retainsLabels = false;
  /** Set once a typed non-integer, an option or the values so far determine it. */
  decimalMark?: DecimalMark;
  /** Declared by the format to be an index or an annotation. */
  isMetadata = false;
  /** The unit that the format declares. */
  unit?: string;
  /** The type that the format declares. */
  sourceType?: SourceType;
  /** False for a typed format, whose strings stay labels until the type of their column is known. */
  parsesText = true;
  size = 0;
  blankCount = 0;
  /** For each label, its number of occurrences. */
  counts: number[] = [];
  #codes: Int8Array | Int32Array = new Int8Array(16);
  #numbers?: Float64Array;
  #numberCount = 0;
  #cache?: CodeCache;
  /** The number of labels at which a column of a wide table is tested early for being numeric. */
  readonly #labelCheckCount: number;

  /** `columnCount` is the number of columns of the table. */
  constructor(name: string, columnCount = 1) {
    this.name = name;
    this.#labelCheckCount = Math.max(MIN_NUMERIC_LABELS, Math.floor(TOTAL_NUMERIC_LABELS / columnCount));
  }

  /** For each row, an index into `labels.texts`, BLANK_ID or NUMBER_CODE. */
  get codes(): Int8Array | Int32Array {
    return this.#codes.subarray(0, this.size);
  }

  get numbers(): Float64Array {
    return this.#numbers?.subarray(0, this.#numberCount) ?? new Float64Array(0);
  }

  /** Whether the format declares a type other than a number, so that every text, `NA` included, is a label. */
  get hasLiteralLabels(): boolean {
    return this.sourceType !== undefined && !isNumericType(this.sourceType);
  }

  add(cell: Cell, row: number): void {
    this.#addCode(this.#encodeCell(cell, row));
  }

  /** Like `add`, for the cells of `range`, which start in the row `firstRow`. */
  addCells(cells: CellIndex, range: ColumnRange, firstRow: number): void {
    const labelCount = this.#numbers ? 0 : this.#addLabelCells(cells, range, firstRow);
    const { firstCell, stride, count } = range;
    if (labelCount === count) return;
    const rest = { firstCell: firstCell + labelCount * stride, stride, count: count - labelCount };
    this.#addNumericCells(cells, rest, firstRow + labelCount);
  }

  /** Adds cells until the column starts to store numbers. Returns how many it added. */
  #addLabelCells(cells: CellIndex, range: ColumnRange, firstRow: number): number {
    this.#cache ??= new CodeCache();
    const cache = this.#cache;
    const { count } = range;
    cells.hashCells(range);
    if (this.size + count > this.#codes.length) this.#resizeCodes(growCapacity(this.size + count));
    let index = this.#addCachedCells(cells, range, 0, BLANK_ID);
    while (index < count) {
      const cell = range.firstCell + index * range.stride;
      const code = this.#encodeCell(cells.getText(cell), firstRow + index);
      cache.setCode(cells, cell, code);
      this.#addCode(code);
      if (this.#numbers) {
        this.#cache = undefined;
        return index + 1;
      }
      index = this.#addCachedCells(cells, range, index + 1, code);
    }
    return count;
  }

  /** Adds the cells of `range` from `startIndex`, which follow one with `previousCode`. Returns the index of the first cache miss. */
  #addCachedCells(cells: CellIndex, range: ColumnRange, startIndex: number, previousCode: number): number {
    const { firstCell, stride, count } = range;
    const { hashes } = cells;
    const { counts } = this;
    const cache = this.#cache as CodeCache;
    const codes = this.#codes;
    const offset = this.size - startIndex;
    let index = startIndex;
    for (let code = previousCode; index < count; index++) {
      if (hashes[2 * index] === 0) code = cache.getCode(cells, firstCell + index * stride, hashes[2 * index + 1]);
      if (code >= 0) counts[code]++;
      else if (code === CACHE_MISS) break;
      else this.blankCount++;
      codes[offset + index] = code;
    }
    this.size = offset + index;
    return index;
  }

  #addNumericCells(cells: CellIndex, range: ColumnRange, firstRow: number): void {
    const { firstCell, stride, count } = range;
    const numbers = this.#reserveNumbers(count);
    const values = cells.numbers;
    if (cells.parseNumbers(range, this.decimalMark?.charCodeAt(0) ?? -1)) {
      if (this.size + count > this.#codes.length) this.#resizeCodes(growCapacity(this.size + count));
      this.#codes.fill(NUMBER_CODE, this.size, this.size + count);
      numbers.set(values.subarray(0, count), this.#numberCount);
      this.size += count;
      this.#numberCount += count;
      return;
    }
    for (let index = 0; index < count; index++) {
      if (Number.isNaN(values[index])) this.add(cells.getText(firstCell + index * stride), firstRow + index);
      else {
        numbers[this.#numberCount++] = values[index];
        this.#addCode(NUMBER_CODE);
      }
    }
  }

  #addCode(code: number): void {
    if (code >= 0) this.counts[code]++;
    else if (code === BLANK_ID) this.blankCount++;
    if (this.size === this.#codes.length) this.#resizeCodes(growCapacity(this.size));
    this.#codes[this.size++] = code;
  }

  /** Returns the value of each row, given the value of each label. A blank cell is NaN. */
  decodeNumbers(labelValues: readonly number[]): Float64Array {
    const { codes, numbers } = this;
    const values = new Float64Array(codes.length);
    let [row, numberIndex] = [0, 0];
    for (; codes.length - row > numbers.length - numberIndex; row++) {
      const code = codes[row];
      values[row] = (code >= 0 ? labelValues[code] : code === NUMBER_CODE ? numbers[numberIndex++] : Number.NaN) + 0;
    }
    // All remaining rows are stored as numbers.
    values.set(numbers.subarray(numberIndex), row);
    return values;
  }

  /** Returns a column with one row for each label and the counts of this one, so that it parses to the same type. */
  withDistinctLabels(): RawColumn {
    const copy = Object.assign(new RawColumn(this.name), this, { size: this.firstRows.length });
    copy.#codes = new Int32Array(copy.size).map((_, code) => code);
    return copy;
  }

  /** Returns the value of each row, or NaN. Unlike `ColumnParser.parseNumbers`, it ignores units and never throws. */
  estimateNumbers(): Float64Array {
    const { texts } = this.labels;
    const mark = this.decimalMark ?? inferDecimalMark(texts.slice(0, 200)) ?? '.';
    return this.decodeNumbers(texts.map((text) => parseNumber(splitUnit(text)[0], mark) ?? Number.NaN));
  }

  /** Removes the rows at the indexes `rows`, and the labels that occur only there. */
  removeRows(rows: ReadonlySet<number>): void {
    const { codes, numbers, counts, firstRows, labels } = this;
    for (const row of rows) {
      if (codes[row] >= 0) counts[codes[row]]--;
      else if (codes[row] === BLANK_ID) this.blankCount--;
    }
    if (counts.includes(0)) this.labels = Object.assign(new LabelDictionary(), { changed: labels.changed });
    const newCodes = labels.texts.map((text, code) => (counts[code] > 0 ? this.labels.internText(text) : BLANK_ID));
    [this.counts, this.firstRows] = [counts, firstRows].map((list) => list.filter((_, code) => counts[code] > 0));
    [this.size, this.#numberCount] = [0, 0];
    for (let row = 0, numberIndex = 0; row < codes.length; row++) {
      const code = codes[row];
      if (code === NUMBER_CODE) numberIndex++;
      if (rows.has(row)) continue;
      if (code === NUMBER_CODE) numbers[this.#numberCount++] = numbers[numberIndex - 1];
      codes[this.size++] = code >= 0 ? newCodes[code] : code;
    }
  }

  /** Returns this column, or if it stores numbers, a copy in which they are labels. */
  withLabelsOnly(): RawColumn {
    if (this.#numberCount === 0) return this;
    const { name, codes, numbers, labels, firstRows, sourceType } = this;
    const copy = Object.assign(new RawColumn(name), { retainsLabels: true, sourceType });
    for (let row = 0, numberIndex = 0; row < codes.length; row++) {
      const cell = codes[row] === NUMBER_CODE ? numbers[numberIndex++] : (labels.texts[codes[row]] ?? '');
      copy.add(cell, firstRows[codes[row]] ?? row + 1);
    }
    return copy;
  }

  /** Returns the labels as written, with no missing-value markers. This column must store no numbers. */
  toCategorical(): CategoricalColumn {
    const { name, labels, codes, sourceType } = this;
    const wideCodes = codes instanceof Int32Array ? codes : new Int32Array(codes);
    return { kind: 'categorical', name, categories: labels.texts, codes: wideCodes, ...(sourceType && { sourceType }) };
  }

  #encodeCell(cell: Cell, row: number): number {
    if (cell === '') return BLANK_ID;
    if (this.#numbers && (this.parsesText || typeof cell === 'number')) {
      const value = typeof cell === 'number' ? cell : parseSimpleNumber(cell, this.decimalMark);
      if (Number.isFinite(value)) {
        this.#reserveNumbers(1)[this.#numberCount++] = value + 0;
        return NUMBER_CODE;
      }
    }
    if (typeof cell === 'number' && !Number.isSafeInteger(cell)) this.decimalMark = '.';
    // A lookup table is faster for codes and flags, but too large for each of many columns of large values.
    const isCode = typeof cell === 'number' && (this.retainsLabels || cell < 256);
    const code = isCode ? this.labels.internNumber(cell) : this.labels.internText(String(cell));
    if (code === this.firstRows.length) this.#registerLabel(row);
    return code;
  }

  #registerLabel(row: number): void {
    this.counts.push(0);
    const count = this.firstRows.push(row);
    if (count === 128) this.#resizeCodes(this.#codes.length);
    const isCheckDue = count === MAX_NUMERIC_LABELS || (count === this.#labelCheckCount && count < MAX_NUMERIC_LABELS);
    if (!isCheckDue || this.#numbers || this.retainsLabels || this.isNominal) return;
    const { texts } = this.labels;
    if (texts.filter(isNumeric).length < 0.9 * count || texts.some((text) => /^0\d+$|^\d{16,}$/.test(text))) return;
    this.decimalMark ??= inferDecimalMark(texts);
    this.#numbers = new Float64Array(count);
  }

  /** Ensures capacity for `extraCount` more numbers, and returns their buffer. */
  #reserveNumbers(extraCount: number): Float64Array {
    const minLength = this.#numberCount + extraCount;
    if (this.#numbers && minLength <= this.#numbers.length) return this.#numbers;
    const grown = new Float64Array(growCapacity(minLength));
    grown.set(this.numbers);
    if (minLength > MIN_RELEASED_LENGTH) releaseArrays(this.#numbers);
    this.#numbers = grown;
    return grown;
  }

  /** Codes take one byte while there are fewer than 128 labels, which reduces memory for wide one-hot files. */
  #resizeCodes(capacity: number): void {
    const codes = this.firstRows.length < 128 ? new Int8Array(capacity) : new Int32Array(capacity);
    codes.set(this.codes);
    if (capacity > MIN_RELEASED_LENGTH) releaseArrays(this.#codes);
    this.#codes = codes;
  }
}
