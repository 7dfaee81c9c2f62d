import type { Cell } from '../inference/records.js';
import { detectBomEncoding } from '../text.js';

/** Rows are numbered from 1, and columns from 0. */
interface MergedRange {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** Returns the zero-based column of a cell reference: 1 for `B7`. */
export function parseColumnIndex(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) > 64; index++)
    column = 26 * column + (reference.charCodeAt(index) & 31);
  return column - 1;
}

/** Returns the merged ranges of a sheet. They follow its rows, so they are read from the end of `xml`. */
function findMergedRanges(xml: Uint8Array): MergedRange[] {
  const decoder = new TextDecoder(detectBomEncoding(xml));
  let tail = '';
  for (let length = 4096; !/sheetData\s*\/?>/.test(tail); length *= 4) {
    tail = decoder.decode(xml.subarray(-length));
    if (length >= xml.length) break;
  }
  const matches = tail.matchAll(/<(?:\w+:)?mergeCell\s+ref\s*=\s*["']([A-Z]+)(\d+):([A-Z]+)(\d+)/g);
  return Array.from(matches, ([, left, top, right, bottom]) => ({
    top: Number(top),
    bottom: Number(bottom),
    left: parseColumnIndex(left),
    right: parseColumnIndex(right),
  }));
}

/** Copies the value of each merged range, which is stored in its first cell, to the cells that it covers. */
export class MergeFiller {
  filledCount = 0;
  readonly #rangesByTop: Map<number, MergedRange[]>;
  /** The ranges that have started, by their first column. */
  readonly #openRanges = new Map<number, MergedRange & { value: Cell }>();
  #width = 0;

  constructor(xml: Uint8Array) {
    this.#rangesByTop = Map.groupBy(findMergedRanges(xml), ({ top }) => top);
  }

  /** Fills the non-blank `row` in place. Call it for the rows in order. */
  fillRow(row: Cell[], rowNumber: number): void {
    if (this.#rangesByTop.size === 0) return;
    // A title, a section heading or a header that spans several columns is not a value of each.
    const hasSeveralValues = row.findIndex((cell) => cell !== '') < row.length - 1;
    const isData = this.#width > 0;
    if (hasSeveralValues) this.#width = Math.max(this.#width, row.length);
    for (const range of this.#rangesByTop.get(rowNumber) ?? []) {
      const value = row[range.left] ?? '';
      const right = isData && hasSeveralValues ? Math.min(range.right, this.#width - 1) : range.left;
      if (value !== '') this.#openRanges.set(range.left, { ...range, right, value });
    }
    for (const { top, bottom, left, right, value } of this.#openRanges.values()) {
      if (rowNumber > bottom) {
        this.#openRanges.delete(left);
        continue;
      }
      while (row.length <= right) row.push('');
      row.fill(value, left, right + 1);
      this.filledCount += right - left + Number(rowNumber > top);
    }
  }
}
