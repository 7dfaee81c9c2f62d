// A projection is a list of rows: item codes in descending order, then END. Rows are short, so a loop over one row
// would mispredict its end. These loops run over whole projections instead, without branches.
import { allocate, allocateCodeTable, allocateInts, END, Ints } from '../shared/stack';

const DROPPED = -2;
/** `gatherRows` copies this many codes at once, so it may write past its last row. */
const GATHER_STEP = 8;

// Scratch tables indexed by code. Between projections, `codeCounts` is all zero and `codeMap` all DROPPED.
export let codeCounts = changetype<Ints>(0);
export let frequentCodes = changetype<Ints>(0);
let codeMap = changetype<Ints>(0);

// The results of `retainCodes`.
export let retainedLength = 0;
export let retainedRows = 0;
export let retainedCandidateEnd = 0;
export let retainedCandidateRows = 0;
export let retainedPairs: f64 = 0;

/** Returns the index of `code` in a code table. Every terminator has the entry of END. */
/* @inline */ export function getTableIndex(code: i32): i32 {
  return IS_WEIGHTED ? max(code, END) : code;
}

export function initializeCodeTables(codeCount: i32): void {
  codeCounts = allocateCodeTable(codeCount, 0);
  frequentCodes = allocateInts(codeCount + 1);
  codeMap = allocateCodeTable(codeCount, DROPPED);
  codeMap[END] = END;
}

/** Shell sort. */
function sortAscending(values: Ints, length: i32): void {
  for (let gap = length / 3 + 1; gap > 0; gap = gap > 1 ? (gap + 2) / 3 : 0) {
    for (let next = gap; next < length; next++) {
      const value = values[next];
      let index = next;
      for (; index >= gap && values[index - gap] > value; index -= gap) values[index] = values[index - gap];
      values[index] = value;
    }
  }
}

/** Adds the weights of `rows[start..stop)` to `codeCounts`. Lists the codes that reach `minCount`, and returns their number. */
function addRowWeights(rows: Ints, start: i32, stop: i32, minCount: i32): i32 {
  let frequentCount = 0;
  for (let index = stop - 1, weight = 0; index >= start; index--) {
    const code = rows[index];
    if (code < 0) {
      weight = -code;
      continue;
    }
    const count = codeCounts[code];
    codeCounts[code] = count + weight;
    if (count < minCount && count + weight >= minCount) frequentCodes[frequentCount++] = code;
  }
  return frequentCount;
}

/**
 * Counts the codes and writes those frequent in the candidate rows to `frequentCodes`, sorted. Returns their number.
 */
export function findFrequentCodes(rows: Ints, length: i32, candidateEnd: i32, minCount: i32): i32 {
  const counts = codeCounts;
  const results = frequentCodes;
  let frequentCount = 0;
  if (IS_WEIGHTED) {
    frequentCount = addRowWeights(rows, 0, candidateEnd, minCount);
    if (frequentCount > 0) addRowWeights(rows, candidateEnd, length, 0);
  } else {
    counts[END] = minCount;
    for (let index = 0; index < candidateEnd; index++) {
      const code = rows[index];
      results[frequentCount] = code;
      frequentCount += i32(++counts[code] === minCount);
    }
    if (frequentCount > 0) for (let index = candidateEnd; index < length; index++) counts[rows[index]]++;
  }
  sortAscending(results, frequentCount);
  return frequentCount;
}

export function clearCodeCounts(rows: Ints, length: i32, codeCount: i32): void {
  const counts = codeCounts;
  if (codeCount < length) for (let code = 0; code < codeCount; code++) counts[code] = 0;
  else for (let index = 0; index < length; index++) counts[getTableIndex(rows[index])] = 0;
}

function retainRange(rows: Ints, start: i32, stop: i32): void {
  const codes = codeMap;
  let end = retainedLength;
  for (let index = start; index < stop; index++) {
    const code = codes[getTableIndex(rows[index])];
    rows[end] = IS_WEIGHTED && code === END ? rows[index] : code;
    end += i32(code !== DROPPED);
  }
  let length = retainedLength;
  let rowCount = retainedRows;
  let pairs: i64 = 0;
  for (let index = length, earlierInRow = 0; index < end; index++) {
    const code = rows[index];
    const isEnd = code >>> 31;
    const isRetained = i32(earlierInRow > isEnd) | i32((code | rows[index + 1]) >= 0);
    rows[length] = code;
    length += isRetained;
    rowCount += isRetained & isEnd;
    pairs += earlierInRow & (isEnd - 1);
    earlierInRow = (earlierInRow + 1) & (isEnd - 1);
  }
  retainedLength = length;
  retainedRows = rowCount;
  retainedPairs += f64(pairs);
}

/** Filters `rows` in place to `codes`, each mapped to its index there. Drops rows left with fewer than two codes. */
export function retainCodes(rows: Ints, length: i32, candidateEnd: i32, codes: Ints, codeCount: i32): void {
  for (let position = 0; position < codeCount; position++) codeMap[codes[position]] = position;
  retainedLength = retainedRows = 0;
  retainedPairs = 0;
  retainRange(rows, 0, candidateEnd);
  retainedCandidateEnd = retainedLength;
  retainedCandidateRows = retainedRows;
  retainRange(rows, candidateEnd, length);
  for (let position = 0; position < codeCount; position++) codeMap[codes[position]] = DROPPED;
}

/**
 * Returns, grouped by code, the index after each occurrence in the retained rows. A code's group starts where
 * `getNextGroupStart` says, and its end is written to `ends`, which must be all zero.
 */
export function listOccurrences(rows: Ints, counts: Ints, codeCount: i32, ends: Ints): Ints {
  let total = 0;
  if (IS_WEIGHTED) for (let index = 0; index < retainedLength; index++) ends[getTableIndex(rows[index])]++;
  for (let code = 0; code < codeCount; code++) {
    const size = IS_WEIGHTED ? ends[code] : counts[code];
    ends[code] = total;
    total += size;
  }
  ends[END] = total;
  const starts = allocateInts(total + retainedRows);
  for (let index = 0, length = retainedLength; index < length; index++)
    starts[ends[getTableIndex(rows[index])]++] = index + 1;
  return starts;
}

/** Returns the start of the group of occurrences after the one in [`start`, `end`), whose code has `count`. */
/* @inline */ export function getNextGroupStart(start: i32, end: i32, count: i32): i32 {
  return IS_WEIGHTED ? end : start + count;
}

export function findFirstNonCandidate(starts: Ints, start: i32, stop: i32, candidateEnd: i32): i32 {
  let row = stop;
  while (row > start && starts[row - 1] >= candidateEnd) row--;
  return row;
}

export function allocateRows(length: i32): Ints {
  return changetype<Ints>(allocate((u64(length) + GATHER_STEP) * 4));
}

/** Copies the row suffixes at `starts[start..stop)` to `destination`, from index `end`. Returns the new end. */
export function gatherRows(
  rows: usize,
  codeBytes: i32,
  starts: Ints,
  start: i32,
  stop: i32,
  destination: Ints,
  end: i32,
): i32 {
  let target = changetype<usize>(destination) + usize(end) * 4;
  for (let row = start; row < stop; row++) {
    for (
      let source = rows + usize(starts[row]) * codeBytes;
      ;
      source += GATHER_STEP * codeBytes, target += GATHER_STEP * 4
    ) {
      const low = codeBytes === 2 ? v128.load16x4_s(source) : v128.load(source);
      const high = codeBytes === 2 ? v128.load16x4_s(source, 8) : v128.load(source, 16);
      v128.store(target, low);
      v128.store(target, high, 16);
      const endMask = i16x8.bitmask(i16x8.narrow_i32x4_s(low, high));
      if (endMask === 0) continue;
      target += usize(ctz(endMask) + 1) * 4;
      break;
    }
  }
  return i32((target - changetype<usize>(destination)) / 4);
}

/** Moves `starts[start..stop)` back to the first code of each row. Returns the number of codes added. */
export function rewindStarts(rows: usize, codeBytes: i32, starts: Ints, start: i32, stop: i32): i32 {
  let addedCount = 0;
  for (let row = start; row < stop; row++) {
    let index = starts[row];
    // A code's last byte carries its sign.
    while (index > 0 && load<i8>(rows + usize(index) * codeBytes - 1) >= 0) index--;
    addedCount += starts[row] - index;
    starts[row] = index;
  }
  return addedCount;
}
