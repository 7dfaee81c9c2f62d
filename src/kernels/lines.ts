import { wasm } from './compiled/lines.js';
import { copyToKernel, instantiateKernel, type Kernel } from './instantiate.js';

/** The exports of `assembly/lines.ts`, which documents them. */
interface LinesKernel extends Kernel {
  allocate(bytes: bigint): number;
  releaseStack(address: number): void;
  setSides(parents: number, conditions: number, nodeCount: number, labelSpans: number, separatorLength: number): void;
  joinLines(
    start: number,
    rowCount: number,
    sides: number,
    sideCount: number,
    openings: number,
    spans: number,
    spanCount: number,
  ): number;
}

export interface SideSyntax {
  /** The text of each condition. */
  labels: string[];
  separator: string;
  /** The text that precedes each side column. */
  openings: string[];
}

/** Texts in UTF-8, and the offset at which each ends. */
export interface Texts {
  bytes: Uint8Array;
  ends: Uint32Array;
}

const encoder = new TextEncoder();

export function encodeTexts(texts: string[]): Texts {
  const bytes = new Uint8Array(texts.reduce((sum, text) => sum + 3 * text.length, 0));
  let length = 0;
  const ends = Uint32Array.from(texts, (text) => {
    length += encoder.encodeInto(text, bytes.subarray(length)).written;
    return length;
  });
  return { bytes: bytes.subarray(0, length), ends };
}

/** Joins sides, which are nodes of a prefix tree, and stored text into lines of UTF-8. */
export class LineJoiner {
  readonly #kernel = instantiateKernel<LinesKernel>(wasm);
  readonly #openings: number;

  constructor(tree: { parent: Int32Array; condition: Int32Array }, { labels, separator, openings }: SideSyntax) {
    this.#openings = this.#store(this.storeTexts(encodeTexts(openings)));
    const labelSpans = this.#store(this.storeTexts(encodeTexts(labels.map((label) => separator + label))));
    const [parents, conditions] = [this.#store(tree.parent), this.#store(tree.condition)];
    this.#kernel.setSides(parents, conditions, tree.parent.length, labelSpans, encoder.encode(separator).length);
  }

  /** The address at which the next text is stored. */
  get top(): number {
    return this.#kernel.allocate(0n) >>> 0;
  }

  /** Copies the texts to the kernel, and returns their spans: the start and the end address of each. */
  storeTexts({ bytes, ends }: Texts): Uint32Array {
    const address = this.#store(bytes);
    const spans = new Uint32Array(2 * ends.length);
    for (let index = 0, start = 0; index < ends.length; start = ends[index++]) {
      spans[2 * index] = address + start;
      spans[2 * index + 1] = address + ends[index];
    }
    return spans;
  }

  /** Frees everything that was stored at or after `address`. */
  release(address: number): void {
    this.#kernel.releaseStack(address);
  }

  /** Returns one line per row: its sides, then the stored text of its spans. */
  joinLines(sideColumns: Int32Array[], spanColumns: Uint32Array[]): Uint8Array {
    const [sides, spans] = [this.#store(...sideColumns), this.#store(...spanColumns)];
    const start = this.top;
    const length = this.#kernel.joinLines(
      start,
      sideColumns[0].length,
      sides,
      sideColumns.length,
      this.#openings,
      spans,
      spanColumns.length,
    );
    this.release(sides);
    return new Uint8Array(this.#kernel.memory.buffer, start, length >>> 0).slice();
  }

  /** Copies `arrays` contiguously to the kernel, and returns the address of the first. */
  #store(...arrays: ArrayBufferView[]): number {
    const start = this.#kernel.allocate(BigInt(arrays.reduce((sum, array) => sum + array.byteLength, 0))) >>> 0;
    let address = start;
    for (const array of arrays) {
      copyToKernel(this.#kernel, address, array);
      address += array.byteLength;
    }
    return start;
  }
}
