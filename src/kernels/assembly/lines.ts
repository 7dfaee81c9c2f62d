// Joins the lines of a rule file from pieces of text. A side's text is its parent's text plus one label, and the parent
// was usually written a few lines before, so its text is copied from there. A span is the start and end address of a text.
import { allocate, allocateInts, Ints, offsetInts, releaseStack, stackTop } from './shared/stack';

export { allocate, releaseStack } from './shared/stack';

const PREFIX_SLOT_COUNT = 4096;
const OUTPUT_GROWTH_BYTES = 1 << 16;

let parents = changetype<Ints>(0);
let conditions = changetype<Ints>(0);
/** The span of each condition's text: a separator, then its label. */
let labelSpans = changetype<Ints>(0);
let separatorLength = 0;
/** The nodes of a side whose text is not cached, innermost first. */
let path = changetype<Ints>(0);
/** A direct-mapped cache of the sides in the output. A slot holds a node, and the start and end of its text. */
let prefixSlots = changetype<Ints>(0);

export function setSides(parentsPtr: Ints, conditionsPtr: Ints, nodeCount: i32, spans: Ints, separator: i32): void {
  parents = parentsPtr;
  conditions = conditionsPtr;
  labelSpans = spans;
  separatorLength = separator;
  path = allocateInts(nodeCount);
  prefixSlots = allocateInts(4 * PREFIX_SLOT_COUNT);
}

/** Copies the bytes in [`start`, `end`) to `output`, which ends the stack. Returns the address after them. */
/* @inline */ function appendText(output: usize, start: usize, end: usize): usize {
  const outputEnd = output + (end - start);
  if (outputEnd > stackTop) allocate(u64(outputEnd - stackTop) + OUTPUT_GROWTH_BYTES);
  do {
    const low = v128.load(start);
    const high = v128.load(start, 16);
    v128.store(output, low);
    v128.store(output, high, 16);
    start += 32;
    output += 32;
  } while (start < end);
  return outputEnd;
}

/* @inline */ function getPrefixSlot(node: i32): Ints {
  return offsetInts(prefixSlots, 4 * (node & (PREFIX_SLOT_COUNT - 1)));
}

/* @inline */ function appendSide(start: usize, side: i32): usize {
  let output = start;
  let depth = 0;
  let node = side;
  for (; node !== 0 && getPrefixSlot(node)[0] !== node; node = parents[node]) path[depth++] = node;
  if (node !== 0) output = appendText(output, getPrefixSlot(node)[1], getPrefixSlot(node)[2]);
  for (let skipped = node === 0 ? separatorLength : 0; depth > 0; skipped = 0) {
    node = path[--depth];
    output = appendText(output, labelSpans[2 * conditions[node]] + skipped, labelSpans[2 * conditions[node] + 1]);
    const slot = getPrefixSlot(node);
    slot[0] = node;
    slot[1] = i32(start);
    slot[2] = i32(output);
  }
  return output;
}

/**
 * Writes `rowCount` lines at `start`, the top of the stack, and returns their length. `sides` has `sideCount` columns,
 * each preceded in a line by its span in `openings`. `spans` has `spanCount` columns, which follow the sides.
 */
export function joinLines(
  start: usize,
  rowCount: i32,
  sides: Ints,
  sideCount: i32,
  openings: Ints,
  spans: Ints,
  spanCount: i32,
): usize {
  memory.fill(changetype<usize>(prefixSlots), 0, 16 * PREFIX_SLOT_COUNT);
  let output = start;
  for (let row = 0; row < rowCount; row++) {
    for (let column = 0; column < sideCount; column++) {
      output = appendText(output, openings[2 * column], openings[2 * column + 1]);
      output = appendSide(output, sides[column * rowCount + row]);
    }
    for (let column = 0; column < spanCount; column++) {
      const span = offsetInts(spans, 2 * (column * rowCount + row));
      output = appendText(output, span[0], span[1]);
    }
  }
  releaseStack(start);
  return output - start;
}
