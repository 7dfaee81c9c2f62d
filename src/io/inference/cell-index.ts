// Locates and parses the cells of unquoted lines as bytes, without creating a string for each.
import { wasm } from '../../kernels/compiled/cells.js';
import { instantiateKernel, type Kernel, reserveMemory } from '../../kernels/instantiate.js';

/** The exports of `kernels/assembly/cells.ts`, which documents them. */
interface CellsKernel extends Kernel {
  findCells(byteLength: number, delimiterCode: number, startsPtr: number, firstCellsPtr: number): number;
  hashCells(startsPtr: number, firstCell: number, stride: number, count: number, resultsPtr: number): void;
  parseNumbers(
    startsPtr: number,
    firstCell: number,
    stride: number,
    count: number,
    markCode: number,
    valuesPtr: number,
  ): number;
}

/** The cells of one column in consecutive lines, which have `stride` cells each. */
export interface ColumnRange {
  firstCell: number;
  stride: number;
  count: number;
}

/** Whether `byte` starts a UTF-8 character that cannot be white space. */
const isVisibleByte = (byte: number): boolean =>
  (byte > 0x20 && byte < 0x80) || (byte > 0xc2 && byte < 0xe1) || (byte > 0xe3 && byte !== 0xef);

/** The cells of a chunk of lines, numbered across lines. Its buffers are reused for the next chunk. */
export class CellIndex {
  /** The UTF-8 text, with padding that allows a 32-bit read at any offset in it. */
  view = new DataView(new ArrayBuffer(0));
  /** Cell `c` spans the bytes [`starts[c]`, `starts[c + 1] - 1`). */
  starts = new Int32Array(0);
  /** Line `l` has the cells [`firstCells[l]`, `firstCells[l + 1]`). */
  firstCells = new Int32Array(0);
  lineCount = 0;
  /** Two entries for each cell of a range: 1 if it equals the previous cell, or else 0 and its hash. */
  hashes = new Int32Array(0);
  /** For each cell of a range, its value if it is like `-12.5`, and NaN otherwise, as for `007`. Overwrites `hashes`. */
  numbers = new Float64Array(0);
  readonly #kernel = instantiateKernel<CellsKernel>(wasm);
  #bytes = new Uint8Array(0);
  #asciiText?: string;
  readonly #delimiterCode: number;
  readonly #decoder = new TextDecoder('utf-8', { ignoreBOM: true });

  /** `delimiter` must be one ASCII character. */
  constructor(delimiter: string) {
    this.#delimiterCode = delimiter.charCodeAt(0);
  }

  /** Indexes `text`, which has no quotes and ends with LF. */
  loadText(text: string): void {
    if (this.starts.length < text.length + 2) this.#allocateBuffers(16 * Math.ceil(text.length / 12 + 1));
    const { written } = new TextEncoder().encodeInto(text, this.#bytes);
    this.#asciiText = written === text.length ? text : undefined;
    const { starts, firstCells } = this;
    this.lineCount = this.#kernel.findCells(written, this.#delimiterCode, starts.byteOffset, firstCells.byteOffset);
  }

  /** Allocates buffers for a text of `capacity` UTF-16 code units, each of which takes at most 3 bytes. */
  #allocateBuffers(capacity: number): void {
    const buffer = reserveMemory(this.#kernel, 20 * capacity);
    this.#bytes = new Uint8Array(buffer, 0, 4 * capacity);
    this.view = new DataView(buffer);
    this.starts = new Int32Array(buffer, 4 * capacity, capacity);
    this.firstCells = new Int32Array(buffer, 8 * capacity, capacity);
    this.hashes = new Int32Array(buffer, 12 * capacity, 2 * capacity);
    this.numbers = new Float64Array(buffer, 12 * capacity, capacity);
  }

  /** Fills `hashes` for `range`. */
  hashCells({ firstCell, stride, count }: ColumnRange): void {
    this.#kernel.hashCells(this.starts.byteOffset, firstCell, stride, count, this.hashes.byteOffset);
  }

  /** Fills `numbers` for `range`, whose decimal mark has `markCode`. Returns whether no entry is NaN. */
  parseNumbers({ firstCell, stride, count }: ColumnRange, markCode: number): boolean {
    const { starts, numbers } = this;
    return this.#kernel.parseNumbers(starts.byteOffset, firstCell, stride, count, markCode, numbers.byteOffset) === 0;
  }

  getText(cell: number): string {
    const start = this.starts[cell];
    const end = this.starts[cell + 1] - 1;
    return this.#asciiText?.slice(start, end) ?? this.#decoder.decode(this.#bytes.subarray(start, end));
  }

  /** Returns the first `count` cells of `line`, by default all. */
  getRow(line: number, count = this.firstCells[line + 1] - this.firstCells[line]): string[] {
    const row = new Array<string>(count);
    for (let index = 0; index < count; index++) row[index] = this.getText(this.firstCells[line] + index);
    return row;
  }

  equalsBytes(cell: number, expected: Uint8Array): boolean {
    const start = this.starts[cell];
    if (this.starts[cell + 1] - 1 - start !== expected.length) return false;
    for (let index = 0; index < expected.length; index++) {
      if (this.#bytes[start + index] !== expected[index]) return false;
    }
    return true;
  }

  /** Returns true only if one of the cells [`startCell`, `endCell`) is not blank. Some non-ASCII text returns false. */
  hasVisibleText(startCell: number, endCell: number): boolean {
    const bytes = this.#bytes;
    for (let offset = this.starts[startCell]; offset < this.starts[endCell]; offset++) {
      if (bytes[offset] !== this.#delimiterCode && isVisibleByte(bytes[offset])) return true;
    }
    return false;
  }
}
