export type Ints = StaticArray<i32>;

/** The row terminator. Tables indexed by code have an extra entry for it. */
export const END = -1;

export let stackTop: usize = 16;

/** Allocates `bytes` on the stack, or traps if memory cannot grow. Reading slightly past the end is always safe. */
export function allocate(bytes: u64): usize {
  const start = stackTop;
  const end = (u64(start) + bytes + 15) & ~15;
  const missingPages = i32(end >> 16) + 2 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages + 16) < 0) unreachable();
  stackTop = usize(end);
  return start;
}

/** Frees everything allocated since `stackTop` was `savedStackTop`. */
export function releaseStack(savedStackTop: usize): void {
  stackTop = savedStackTop;
}

export function allocateInts(length: i32): Ints {
  return changetype<Ints>(allocate(u64(length) * 4));
}

export function offsetInts(ints: Ints, first: i32): Ints {
  return changetype<Ints>(changetype<usize>(ints) + usize(first) * 4);
}

/** Allocates a table indexed by code, with an entry for END, and sets each code's entry to `value`. */
export function allocateCodeTable(codeCount: i32, value: i32): Ints {
  const table = offsetInts(allocateInts(codeCount + 1), 1);
  for (let code = 0; code < codeCount; code++) table[code] = value;
  return table;
}
