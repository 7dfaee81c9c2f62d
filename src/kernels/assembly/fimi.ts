// Scans lines of item numbers. The caller lays out the memory and parses any line that this fast path rejects.

/** Items written by the last call. */
export let itemCount: i32 = 0;
/** Baskets completed by the last call. */
export let basketCount: i32 = 0;
/** Item numbers first seen in the last call. */
export let newItemCount: i32 = 0;
/** Totals over all calls. */
export let duplicateCount: i32 = 0;
export let blankLineCount: i32 = 0;
let lastLineId: i32 = 0;

const BYTE_ONES: u64 = u64.MAX_VALUE / 255;

/** Parses the bytes of `digits` as eight decimal digits, with the most significant in the lowest byte. */
function parseEightDigits(digits: u64): u32 {
  const pairs = (digits * 10 + (digits >> 8)) & (u64.MAX_VALUE / 257);
  const quads = (pairs * 100 + (pairs >> 16)) & (u64.MAX_VALUE / 65537);
  return <u32>(quads * 10000 + (quads >> 32));
}

/**
 * Scans whole lines in [`startPtr`, `endPtr`). Returns `endPtr`, or the start of the first line that contains anything
 * other than whitespace and canonical integers below `slotCount`. `table` holds two integers per item number: its item
 * id plus one, and the last line that contained it. Writes item ids to `items`, each basket's end index plus
 * `baseOffset` to `ends`, and the numbers that were assigned ids from `nextId` onwards to `newItems`.
 */
export function scanLines(
  startPtr: usize,
  endPtr: usize,
  table: usize,
  slotCount: u32,
  items: usize,
  ends: usize,
  newItems: usize,
  baseOffset: i32,
  nextId: i32,
): usize {
  let cursor = startPtr;
  let lineStart = startPtr;
  let itemsOut = items;
  let lineItemsStart = items;
  let endsOut = ends;
  let newItemsOut = newItems;
  let lineId = lastLineId + 1;
  let lineDuplicates = 0;
  while (cursor < endPtr) {
    // Eight bytes at a time, so that no branch depends on the length of a number.
    const word = load<u64>(cursor);
    const digits = word ^ (BYTE_ONES * 48);
    const digitBits = ctz((digits | (digits + BYTE_ONES * 118)) & (BYTE_ONES * 128)) & ~7;
    const delimiter = <u32>(word >> digitBits) & 255;
    cursor += <usize>(digitBits >> 3) + 1;
    if (digitBits > 0) {
      const value = parseEightDigits(digits << (64 - digitBits));
      const hasLeadingZero = (digits & 255) === 0 && digitBits > 8;
      if (value >= slotCount || delimiter > 32 || hasLeadingZero) break;
      const slot = table + (value << 3);
      let id = load<i32>(slot);
      if (id === 0) {
        id = ++nextId;
        store<i32>(slot, id);
        store<u32>(newItemsOut, value);
        newItemsOut += 4;
      }
      if (load<i32>(slot, 4) === lineId) {
        lineDuplicates++;
      } else {
        store<i32>(slot, lineId, 4);
        store<i32>(itemsOut, id - 1);
        itemsOut += 4;
      }
    }
    if (delimiter === 32 || delimiter === 9) continue;
    if (delimiter !== 10 && delimiter !== 13) break;
    if (delimiter === 13 && cursor < endPtr && load<u8>(cursor) === 10) cursor++;
    if (itemsOut === lineItemsStart) {
      blankLineCount++;
    } else {
      store<i32>(endsOut, baseOffset + <i32>((itemsOut - items) >> 2));
      endsOut += 4;
    }
    duplicateCount += lineDuplicates;
    lineDuplicates = 0;
    lineStart = cursor;
    lineItemsStart = itemsOut;
    lineId++;
  }
  lastLineId = lineId;
  itemCount = <i32>((lineItemsStart - items) >> 2);
  basketCount = <i32>((endsOut - ends) >> 2);
  newItemCount = <i32>((newItemsOut - newItems) >> 2);
  return lineStart;
}
